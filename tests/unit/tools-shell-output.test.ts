import { Readable } from "node:stream";
import * as fc from "fast-check";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { estimateTokens } from "../../runtime/context/tokens.ts";
import { SavedOutputs } from "../../runtime/tools/saved-outputs.ts";
import { CommandOutput } from "../../runtime/tools/shell/command-output.ts";
import { toolsWorkspace } from "../support/tools-workspace.ts";

async function shorten(chunks, maxTokens = 500, outputs = toolsWorkspace().outputs) {
  const output = new CommandOutput(outputs, () => {});
  await output.consume(Readable.from(chunks.map((chunk) => Buffer.from(chunk))));
  return output.finish([], maxTokens);
}

/** A different word for each number, so that lines do not differ in their digits alone. */
const word = (number) => [...String(number)].map((digit) => "bcdghjkmpq"[digit]).join("");

const NOISE = {
  "counts of none": (index) => `module ${word(index)}: 0 errors, no failures`,
  "tests of errors": (index) => `test error handling ${word(index)} ... ok`,
  "ticked tests": (index) => `  ✓ throws TypeError: ${word(index)} FAILED (3 ms)`,
  "file names": (index) => `compiling src/errors/${word(index)}.ts`,
  "a recurring error": (index) => `12:00:${index} ERROR retrying connection ${index}`,
  Chinese: (index) =>
    index % 2 ? `模块 ${word(index)}：0 个错误，失败 0` : `测试 ${word(index)} 登录失败时的错误处理 … 通过`,
};
const FAILURES = [
  "FAIL src/cart.test.ts > adds tax",
  "not ok 1501 - adds tax",
  "src/cart.ts(3,1): error TS2322: wrong type",
  "AssertionError: expected status ok",
  "test cart::adds_tax ... FAILED",
  "cp: cart.ts: Permission denied",
  "错误：找不到模块 cart",
  "测试 购物车 … 失败",
];

describe.each(Object.entries(NOISE))("among 3,000 lines of %s", (_, noise) => {
  test.each(FAILURES)("%s survives with the line after it", async (failure) => {
    const lines = Array.from({ length: 3000 }, (_, index) => noise(index));
    lines.splice(1500, 2, failure, "  at cart.ts:42");
    const { text } = await shorten([lines.join("\n")]);
    expect(text).toContain(`${failure}\n  at cart.ts:42\n`);
    expect(text.startsWith(`${lines[0]}\n`)).toBe(true);
    expect(text).toContain(`${lines.at(-1)}\n[Shortened from 3000 lines.`);
    expect(estimateTokens(text)).toBeLessThanOrEqual(500);
  });
});

test("the gaps give the line numbers of the saved output, which is whole", async () => {
  const tools = toolsWorkspace();
  const lines = Array.from({ length: 60_000 }, (_, index) => `line ${index + 1}\n`);
  const { text, savedAs } = await shorten(
    [lines.slice(0, 40_000).join(""), lines.slice(40_000).join("")],
    500,
    tools.outputs,
  );
  const [, before, from, to, after] = text.match(/line (\d+)\n\[… lines (\d+)-(\d+)\]\nline (\d+)/).map(Number);
  expect([from, to]).toEqual([before + 1, after - 1]);
  expect(text).toContain(`${savedAs} for all of it`);
  expect(await tools.text("read", { path: savedAs, offset: 50_000, limit: 1 })).toMatch(/^line 50000\n.* of 60000\./);
});

test("repeats collapse only where the output is too long", async () => {
  expect((await shorten(["a\na\na\n"])).text).toBe("a\na\na");
  expect((await shorten([`start\n${"waiting\n".repeat(5000)}done\n`])).text).toMatch(
    /^start\nwaiting\n\[The same line 4999 more times\]\ndone\n\[Shortened/,
  );
});

test("colours and redraws go and characters stay whole, however the bytes are split", async () => {
  const { outputs } = toolsWorkspace();
  const bytes = Buffer.concat([
    Buffer.from("\x1b[31m红色 😀\x1b[0m\r\n10%\r50%\r\x1b[K100%\r\n"),
    iconv.encode("系统找不到指定的文件。\r\n", "gbk"),
    Buffer.from("\tend"),
  ]);
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.nat(bytes.length)), async (cuts) => {
      const starts = [0, ...cuts.sort((a, b) => a - b)];
      const chunks = starts.map((start, index) => bytes.subarray(start, starts[index + 1]));
      expect((await shorten(chunks, 500, outputs)).text).toBe("红色 😀\n100%\n系统找不到指定的文件。\n\tend");
    }),
    { seed: 3, numRuns: 50 },
  );
});

test("saving stops at the stated limit, and the end is still shown", async () => {
  const megabyte = "x".repeat(2 ** 20);
  const { text } = await shorten([...Array(40).fill(megabyte), "\nthe end\n"]);
  expect(text).toMatch(/the end\n.*@output\/1 for the first 3[0-2] MB/);
  expect(estimateTokens(text)).toBeLessThanOrEqual(500);
});

test("the result survives a folder that cannot be written", async () => {
  const outputs = new SavedOutputs(toolsWorkspace().put("file", ""));
  expect((await shorten(["a b c\n".repeat(5000), "done"], 500, outputs)).text).toMatch(/done\n.*could not be saved/);
});
