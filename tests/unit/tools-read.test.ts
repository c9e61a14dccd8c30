import { execFileSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { estimateTokens } from "../../runtime/context/tokens.ts";
import { toolsWorkspace } from "../support/tools-workspace.ts";

const FOOTER = /\n\[Lines (\d+)-(\d+) of (\d+)\. Continue with offset=(\d+)\.\]$/;

test("following the footers gives every line once, with each page inside its budget", async () => {
  const tools = toolsWorkspace();
  const line = fc.oneof(fc.lorem(), fc.constantFrom("", "\t}", "// 读取配置文件并返回结果", "😀"));
  await fc.assert(
    fc.asyncProperty(
      fc.array(line, { minLength: 1, maxLength: 600, size: "max" }),
      fc.constantFrom("\n", "\r\n"),
      fc.boolean(),
      fc.integer({ min: 500, max: 1500 }),
      async (body, end, isEnded, maxTokens) => {
        const lines = [...body, "last"];
        tools.put("a.txt", lines.join(end) + (isEnded ? end : ""));
        const seen = [];
        for (let offset = 1; offset; ) {
          const page = await tools.text("read", { path: "a.txt", offset }, { maxTokens });
          expect(estimateTokens(page)).toBeLessThanOrEqual(maxTokens);
          seen.push(...page.replace(FOOTER, "").split("\n"));
          const footer = page.match(FOOTER)?.slice(1).map(Number);
          if (footer) expect(footer).toEqual([offset, seen.length, lines.length, seen.length + 1]);
          offset = footer?.[3];
        }
        expect(seen).toEqual(lines);
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test("offset and limit choose lines, and a page as long as its limit does not urge the model on", async () => {
  const tools = toolsWorkspace({ "a.txt": "1\n2\n3\n4\n", empty: "", marked: "\uFEFF" });
  expect(await tools.text("read", { path: "a.txt", offset: 2, limit: 2 })).toBe("2\n3\n[Lines 2-3 of 4.]");
  expect(await tools.text("read", { path: "a.txt", offset: 0, limit: 99 })).toBe("1\n2\n3\n4");
  await expect(tools.run("read", { path: "a.txt", offset: 5 })).rejects.toThrow("ends at line 4");
  expect(await tools.text("read", { path: "empty" })).toBe("[Empty file]");
  expect(await tools.text("read", { path: "marked" })).toBe("[Empty file]");
});

test.each(["word ", " "])("a 10 MB line of %j is marked as cut, and the rest stays reachable", async (filler) => {
  const half = filler.repeat(5_000_000 / filler.length);
  const tools = toolsWorkspace({ "a.js": `first\n${half}needle${half}\nlast\n` });
  const read = (offset) => tools.text("read", { path: "a.js", offset, limit: 2 }, { maxTokens: 500 });
  expect(await read(1)).toBe("first\n[Lines 1-1 of 3. Continue with offset=2.]");
  expect(await read(2)).toMatch(
    /\n\[Line 2 is cut after \d+ characters.*\n\[Lines 2-2 of 3\. Continue with offset=3\.\]$/,
  );
  expect(await read(3)).toBe("last");
  expect(await tools.text("grep", { pattern: "needle" })).toMatch(/^a\.js:2:….{100}needle.{194}…$/);
});

test("a 2 GB log is paged without being counted, and cannot be edited", async () => {
  const tools = toolsWorkspace();
  const lines = Array.from({ length: 200_000 }, (_, index) => `请求 ${index + 1} 完成\n`);
  truncateSync(tools.put("big.log", lines.join("")), 2 ** 31);
  expect(await tools.text("read", { path: "big.log", offset: 150_000, limit: 1 })).toBe(
    "请求 150000 完成\n[Lines 150000-150000 of many.]",
  );
  await expect(tools.run("edit", { path: "big.log", oldText: "a", newText: "b" })).rejects.toThrow("too large");
});

test.each([
  ["image/png", "89504e470d0a1a0a0000000d49484452"],
  ["image/jpeg", "ffd8ffe000104a464946"],
  ["image/gif", "47494638396101000100"],
  ["image/webp", "524946461a00000057454250565038"],
])("%s is known by its content", async (mimeType, hex) => {
  const bytes = Buffer.from(hex, "hex");
  const { image } = await toolsWorkspace({ picture: bytes }).run("read", { path: "picture" });
  expect(image).toEqual({ mimeType, data: bytes.toString("base64") });
});

test("what is not text is named for what it is", async () => {
  const tools = toolsWorkspace({ "a.bin": Buffer.from([1, 0, 2]), "src/a": "" });
  truncateSync(tools.put("big.png", Buffer.from("89504e470d0a1a0a", "hex")), 2 ** 23);
  await expect(tools.run("read", { path: "a.bin" })).rejects.toThrow("a.bin is a binary file (3 bytes)");
  await expect(tools.run("grep", { path: "a.bin", pattern: "a" })).rejects.toThrow("a.bin is a binary file");
  await expect(tools.run("read", { path: "big.png" })).rejects.toThrow("too large to show (8 MB)");
  await expect(tools.run("read", { path: "src" })).rejects.toThrow("is a folder");
});

test.skipIf(process.platform === "win32")("a named pipe is refused instead of waited on", async () => {
  const tools = toolsWorkspace();
  execFileSync("mkfifo", [join(tools.workspace, "pipe")]);
  await expect(tools.run("read", { path: "pipe" })).rejects.toThrow("not a regular file");
  await expect(tools.run("grep", { path: "pipe", pattern: "a" })).rejects.toThrow("not a regular file");
});

test.each([
  ["报告 2024.md", "Did you mean 报告2024.md?"],
  ["src/utils/parser.js", "Did you mean src/util/parser.ts?"],
  ["src/util/parser", "Did you mean src/util/parser.ts?"],
  ["parser.ts", "Did you mean src/util/parser.ts?"],
  ["../invented/parser.ts", "Did you mean src/util/parser.ts?"],
  ["unrelated.go", "Use find or ls"],
])("the missing %s gets: %s", async (path, advice) => {
  const tools = toolsWorkspace({ "报告2024.md": "", "src/util/parser.ts": "" });
  await expect(tools.run("read", { path })).rejects.toThrow(`${path.replace("..", "")} does not exist. ${advice}`);
});

test.each([
  ["read", { path: "nowhere/x" }, "Use find or ls"],
  ["find", { pattern: "*", path: "nowhere/x" }, "Leave out path"],
  ["grep", { pattern: "a", path: "nowhere/x" }, "Leave out path"],
  ["ls", { path: "nowhere/x" }, "Leave out path"],
])("%s on an invented path names a step that can work", async (tool, args, advice) => {
  await expect(toolsWorkspace({ "a.txt": "a" }).run(tool, args)).rejects.toThrow(advice);
});
