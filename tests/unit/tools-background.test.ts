import { statSync } from "node:fs";
import { expect, test } from "vitest";
import { estimateTokens } from "../../runtime/context/tokens.ts";
import { Job } from "../../runtime/protocol/shells.ts";
import { expectEnded, isRunning, PATIENT, TREE_SCRIPT, treeIds } from "../support/processes.ts";
import { SHELL } from "../support/shell.ts";
import { toolsWorkspace } from "../support/tools-workspace.ts";

const SERVER = `
const server = require("http").createServer((request, response) => {
  if (request.url === "/flood") for (let i = 1; i <= 60_000; i++) console.log(i, "x".repeat(100));
  console.log("请求", request.url);
  response.end("hello", () => request.url === "/quit" && process.exit(3));
});
server.listen(0, "127.0.0.1", () => console.log("ready at http://127.0.0.1:" + server.address().port));`;

async function startServer(command = "node server.cjs") {
  const tools = toolsWorkspace({ "server.cjs": SERVER });
  const result = await tools.run(SHELL, { command, background: true });
  const [{ id }] = tools.jobs.list();
  await expect.poll(() => tools.jobs.tail(id), PATIENT).toContain("ready");
  const [url] = tools.jobs.tail(id).match(/http:\S+/);
  return { tools, result, id, get: async (path) => (await fetch(url + path)).text() };
}

test("a server outlives its call, can be read and searched, and is stopped by the model", async () => {
  const { tools, result, id, get } = await startServer();
  expect(result).toEqual({
    text: expect.stringMatching(/^ready at \S+\n\[Running.*run: kill @output\/1\]$/),
    details: { savedAs: "@output/1" },
  });
  expect(Job.parse(tools.jobs.list()[0])).toMatchObject({ command: "node server.cjs", status: "running" });

  expect(await get("/page")).toBe("hello");
  await expect.poll(() => tools.jobs.tail(id), PATIENT).toContain("请求 /page");
  expect(await tools.text("grep", { pattern: "请求", path: "@output/1" })).toBe("@output/1:2:请求 /page");

  expect(await tools.describe(SHELL, { command: "kill @output/1" })).toEqual({ kind: "read" });
  expect(await tools.text(SHELL, { command: "kill @output/1" })).toBe("Stopped.");
  await expect(get("/")).rejects.toThrow("fetch failed");
  expect(await tools.text("read", { path: "@output/1" })).toMatch(/^ready.*\n请求 \/page\n\[Stopped\]$/);
  expect(await tools.text(SHELL, { command: "kill @output/1" })).toBe("@output/1 is not running.");
  expect(tools.jobChanges).toEqual([["running"], ["stopped"]]);
});

test("a later exit reaches the list and the log, also where the model added its own &", async () => {
  const { tools, get } = await startServer("node server.cjs &");
  await get("/quit").catch(() => {});
  await expect.poll(() => tools.jobs.list(), PATIENT).toMatchObject([{ status: "exited", exitCode: 3 }]);
  expect(await tools.text("read", { path: "@output/1" })).toMatch(/\[Exit code 3\]$/);
});

test("a command that fails at once answers as any other does", async () => {
  const tools = toolsWorkspace({ "fail.cjs": "console.log('port in use'); process.exitCode = 1" });
  expect(await tools.run(SHELL, { command: "node fail.cjs", background: true })).toEqual({
    text: "port in use\n[Exit code 1]",
    isError: true,
  });
});

test("a long start is shortened to the budget", async () => {
  const tools = toolsWorkspace({
    "a.cjs": "for (let i = 1; i <= 3000; i++) console.log('module', i); setTimeout(() => {}, 60_000)",
  });
  const text = await tools.text(SHELL, { command: "node a.cjs", background: true }, { maxTokens: 500 });
  expect(text).toMatch(/^module 1\n.*Shortened.*kill @output\/1\]$/s);
  expect(estimateTokens(text)).toBeLessThanOrEqual(500);
  expect(await tools.text("grep", { pattern: "^module 150$", path: "@output/1" })).toBe("@output/1:150:module 150");
});

test("the log keeps its newest lines within 4 MB", async () => {
  const { tools, id, get } = await startServer();
  await get("/flood");
  await expect.poll(() => tools.jobs.tail(id), PATIENT).toContain("/flood");
  expect(statSync(tools.outputs.fileOf("@output/1")).size).toBeLessThanOrEqual(4 * 2 ** 20);
  expect(await tools.text("read", { path: "@output/1", limit: 2 })).toMatch(/^\[Earlier output.*\n\d+ x{100}\n/);
  expect(await tools.text("grep", { pattern: "^60000 ", path: "@output/1" })).toContain(":60000 x");
});

test("Stop ends the job that is starting and no other, and stopAll ends whole trees", async () => {
  const tools = toolsWorkspace({ "tree.cjs": TREE_SCRIPT, "idle.cjs": "setTimeout(() => {}, 60_000)" });
  const turn = new AbortController();
  await tools.run(SHELL, { command: "node tree.cjs", background: true }, { signal: turn.signal });
  const ids = await treeIds(tools.workspace);
  const second = tools.text(SHELL, { command: "node idle.cjs", background: true }, { signal: turn.signal });
  turn.abort();
  expect(await second).toBe("[Stopped by the user]");
  expect(tools.jobs.list().map(({ status }) => status)).toEqual(["running", "stopped"]);
  expect(ids.filter(isRunning)).toHaveLength(2);

  await tools.jobs.stopAll();
  await expectEnded(ids);
});

test("a sixth job is refused before anyone is asked, with the way to make room", async () => {
  const tools = toolsWorkspace({ "a.cjs": "console.log('up'); setTimeout(() => {}, 60_000)" });
  const args = { command: "node a.cjs", background: true };
  await Promise.all(Array.from({ length: 5 }, () => tools.run(SHELL, args)));
  await expect(tools.describe(SHELL, args)).rejects.toThrow("kill @output/2 (node a.cjs)");
  await tools.run(SHELL, { command: "kill @output/2" });
  expect(await tools.describe(SHELL, args)).toMatchObject({ kind: "other", reason: "command" });
});
