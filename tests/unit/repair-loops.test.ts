import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { announcesAction, judgeCalls } from "../../runtime/providers/repair/loops.ts";
import { RepetitionWatch } from "../../runtime/providers/repair/repetition.ts";

const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

describe("RepetitionWatch", () => {
  /** How many characters pass before the alarm. */
  function alarmAt(text, chunk = 4) {
    const watch = new RepetitionWatch();
    for (let at = 0; at < text.length; at += chunk) if (watch.push(text.slice(at, at + chunk))) return at + chunk;
    return undefined;
  }

  test.each([
    ["!", 4096],
    ["\n", 4096],
    ["Wait, let me check that again. ", 4096],
    ["我需要再想一想。", 4096],
    [lines(30, (n) => `Step ${n} is to look at the file once more.`), 8192],
    [lines(70, (n) => `Step ${n} is to look at the file once more.`), 16_384],
    ["0, ", 16_384],
  ])("stops endless unit %#", (unit, limit) => expect(alarmAt(unit.repeat(20_000 / unit.length + 1))).toBe(limit));

  test.each([
    ["a table", lines(400, (n) => `| row ${n} | yes | no | - |`)],
    ["rulers", lines(100, (n) => `${"=".repeat(120)}\nPart ${n}`)],
    ["similar lines", lines(500, (n) => `  expect(add(${n}, 1)).toBe(${n + 1});`)],
    ["300 zeros", lines(300, () => "                0,")],
    ["a grid of zeros", lines(50, () => `[${"0, ".repeat(50)}],`)],
    ["a block written three times", lines(60, (n) => `const value${n} = compute(${n});`).repeat(3)],
  ])("lets %s pass", (_, text) => expect(alarmAt(text)).toBeUndefined());

  test("stops any short unit after any start, in any chunks", () => {
    const unit = fc.string({ minLength: 1, maxLength: 700, size: "max" }).map((text) => `a${text}`);
    const check = fc.property(fc.nat(300), unit, fc.integer({ min: 1, max: 3000 }), (count, unit, chunk) => {
      const start = lines(count, (n) => `line ${n}`);
      const at = alarmAt(start + unit.repeat(9000 / unit.length + 1), chunk);
      expect(at).toBeGreaterThan(start.length);
      expect(at).toBeLessThanOrEqual(start.length + 5120 + chunk);
    });
    return fc.assert(check, { seed: 7 });
  });
});

describe("judgeCalls", () => {
  const step = (letter) => ({ name: "bash", args: { command: letter }, result: "same" });
  /** One letter for the verdict after each batch. */
  function verdicts(batches) {
    const steps = [];
    return batches.map((batch) => {
      steps.push(...[...batch].map(step));
      return { fine: ".", nudge: "N", stop: "S" }[judgeCalls(steps, batch.length)];
    });
  }

  test.each([
    ["a a a a a a", "..N..S"],
    ["x a a a b a a", "...N..."],
    ["a b a b a b a b a b a b", ".....N.....S"],
    ["abc abc abc abc abc abc", "..N..S"],
    ["aa aa aa", ".NS"],
    ["b ab ab ab ab ab ab", "...N..S"],
    ["t 1 t 2 t 3 t 4 t 5 t 6 t", "............."],
    ["rt 1 rt 2 rt 3 rt 4 rt 5 rt", "..........."],
  ])("%s", (batches, expected) => expect(verdicts(batches.split(" ")).join("")).toBe(expected));

  test("polling whose result changes goes on", () => {
    const steps = Array.from({ length: 12 }, (_, n) => ({ ...step("status"), result: `${n}%` }));
    expect(steps.map((_, n) => judgeCalls(steps.slice(0, n + 1)))).toEqual(Array(12).fill("fine"));
  });

  test("other spacing does not hide a loop", () => {
    expect(judgeCalls(["a = 1", "a  = 1", "  a=1"].map(step))).toBe("nudge");
  });

  test("the order of keys does not hide a loop", () => {
    const steps = [
      { a: 1, b: 2 },
      { b: 2, a: 1 },
      { a: 1, b: 2 },
    ].map((args) => ({ name: "read", args, result: "" }));
    expect(judgeCalls(steps)).toBe("nudge");
  });
});

describe("announcesAction", () => {
  test.each([
    "Now I will edit the file:",
    "The bug is in a.ts. Let me fix it.",
    "I’ll start by reading package.json...\n",
    "To confirm this, I need to run the tests.",
    "**Next, let's check if the build passes:**",
    "We need to update the schema:",
    "I'll use grep to find it.",
    "现在我来修改这个文件：",
    "找到问题了。让我先查看一下配置。",
    "接下来我将运行测试。",
  ])("%j announces", (text) => expect(announcesAction(text)).toBe(true));

  test.each([
    "",
    "Done. Let me know if anything fails.",
    "Next, you can run the tests.",
    "I edited the file and ran the tests.",
    "Let me check the file.\n\nIt is fine.",
    "If that fails, I will update the config.",
    "I'll run the migration once you confirm.",
    "Shall I edit the file?",
    "To fix this properly, we need to update the schema.",
    "Understood, I'll use tabs.",
    "OK, I'll take that into account.",
    "Hi! Let's build something great!",
    "总之，我们需要修改配置。",
    "I will not delete it.",
    "I'll leave the rest as it is.",
    "Now I will edit the file:\n```ts\nconst a = 1;\n```",
    "我已经修改了文件。",
    "如果需要，我会继续修改。",
    "接下来你可以运行测试。",
  ])("%j does not", (text) => expect(announcesAction(text)).toBe(false));
});
