import { readFileSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { expectEnded, TREE_SCRIPT, treeIds } from "../support/processes.ts";
import { runCli, serverAndProject } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";

const source = (rate) => Buffer.from(iconv.encode(`// 计算订单的税额\r\nconsole.log(100 * ${rate});\r\n`, "gbk"));

it("kochab run reads, edits, searches and runs commands in a folder with spaces and Chinese", async () => {
  const path = "源 代码/tax.cjs";
  const calls = [
    { name: "read", args: { path } },
    { name: "edit", args: { path, oldText: "100 * 2", newText: "100 * 3" } },
    { name: "grep", args: { pattern: "税额" } },
    { name: SHELL, args: { command: `node "${path}"` } },
    { name: SHELL, args: { command: "node tree.cjs", background: true } },
  ];
  const { server, scratch } = await serverAndProject({
    files: { [`我的 项目/${path}`]: source(2), "我的 项目/tree.cjs": `console.log("up");${TREE_SCRIPT}` },
  });
  const project = join(scratch.workspace, "我的 项目");
  server.reply(...calls.map((call) => ({ calls: [call] })), { text: "完成。" });

  const options = ["--url", server.url, "--model", "m", "--approve", "full", "--cwd", project];
  expect(await runCli(scratch, ["run", ...options, "把税率改成 3"])).toMatchObject({ exitCode: 0, stdout: "完成。" });
  expect(server.requests.slice(1).map(({ messages }) => messages.at(-1).text)).toEqual([
    "// 计算订单的税额\nconsole.log(100 * 2);",
    `Changed ${path}.`,
    `${path}:1:// 计算订单的税额`,
    "300",
    expect.stringContaining("[Running."),
  ]);
  expect(readFileSync(join(project, path))).toEqual(source(3));
  await expectEnded(await treeIds(project));
}, 60_000);
