import { applyPatch, parsePatch } from "diff";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { sharedEnds } from "../../runtime/tools/files/shared-ends.ts";
import { unifiedDiff } from "../../runtime/tools/files/unified-diff.ts";

const text = fc
  .array(fc.constantFrom("a", "b", "\n", "\n", "x\n".repeat(600)), { maxLength: 12 })
  .map((parts) => parts.join(""));
const pair = fc.tuple(text, text, text, text).map(([head, old, now, tail]) => [head + old + tail, head + now + tail]);

test("a diff turns the old text into the new, at the lines that it names", async () => {
  const property = fc.asyncProperty(pair, async ([before, after]) => {
    const diff = await unifiedDiff("a", before, after);
    fc.pre(diff !== null);
    expect(applyPatch(before, diff)).toBe(after);
    for (const { oldStart, oldLines, lines } of parsePatch(diff)[0].hunks) {
      const shown = lines.filter((line) => /^[ -]/.test(line)).map((line) => line.slice(1));
      expect(before.split("\n").slice(oldStart - 1, oldStart - 1 + oldLines)).toEqual(shown);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a change deep in a file has three lines on each side", async () => {
  const before = Array.from({ length: 5000 }, (_, index) => `line ${index + 1}\n`).join("");
  expect((await unifiedDiff("a", before, before.replace("line 2500\n", "line 2500!\n"))).split("\n").slice(2)).toEqual([
    ...["@@ -2497,7 +2497,7 @@", " line 2497", " line 2498", " line 2499", "-line 2500", "+line 2500!"],
    ...[" line 2501", " line 2502", " line 2503", ""],
  ]);
});

test("shared ends are as long as they can be, and do not overlap", async () => {
  const runOf = (a, b) => [...a, "end"].findIndex((char, index) => char !== b[index]);
  const property = fc.property(pair, ([a, b]) => {
    const prefix = runOf(a, b);
    const suffix = runOf([...a.slice(prefix)].reverse(), [...b.slice(prefix)].reverse());
    expect(sharedEnds(a, b)).toEqual([prefix, suffix]);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
