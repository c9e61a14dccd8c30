import { createTwoFilesPatch } from "diff";
import * as fc from "fast-check";
import i18next from "i18next";
import { describe, expect, test } from "vitest";
import { describeProblem, PROBLEM_MESSAGES } from "../../runtime/protocol/problems.ts";
import { revealInvisible } from "../../src/features/approval/reveal-invisible.ts";
import { problemText } from "../../src/features/problems/problem-text.ts";
import {
  folderName,
  formatCost,
  formatCount,
  formatElapsed,
  formatLatency,
  formatPercent,
  formatSpeed,
  formatWindow,
  markEstimate,
} from "../../src/i18n/format.ts";
import "../../src/i18n/index.ts";
import { diffLines } from "../../src/ui/diff-lines.ts";

// Whatever this computer speaks.
await i18next.changeLanguage("en");

describe("figures", () => {
  test("a missing figure is told from zero", () => {
    for (const write of [formatCount, formatSpeed, formatPercent, formatCost, formatLatency]) {
      expect(write(null)).toBe("—");
      expect(write(0)).toMatch(/0/);
    }
  });

  test("a missing figure is never marked as an estimate", () => {
    expect([1234, null].map((value) => markEstimate(formatCount(value)))).toEqual(["≈1,234", "—"]);
  });

  test("a small cost is not rounded to nothing", () => {
    expect([0.00042, 12.345].map(formatCost)).toEqual(["$0.00042", "$12.35"]);
  });

  test("windows read as model cards write them", () => {
    const windows = [4096, 32_000, 32_768, 128_000, 131_072, 1_000_000, 1_048_576];
    expect(windows.map(formatWindow)).toEqual(["4k", "32k", "32k", "128k", "128k", "1M", "1M"]);
  });

  test("times and folders", () => {
    expect([420, 1250].map(formatLatency)).toEqual(["420ms", "1.3s"]);
    expect([59_900, 125_000].map(formatElapsed)).toEqual(["59s", "2m 5s"]);
    expect(["C:\\code\\shop\\", "/srv/商店", "/"].map(folderName)).toEqual(["shop", "商店", "/"]);
  });
});

test("every problem reads as on the command line, whatever its parameters hold", () => {
  for (const [code, message] of Object.entries(PROBLEM_MESSAGES)) {
    const names = [...message.matchAll(/\{\{(\w+)\}\}/g)].map(([, name]) => name);
    const params = Object.fromEntries(names.map((name) => [name, `<b>${name}</b> $& $t(app.name) {{lng}}`]));
    expect(problemText(i18next.t, { code, params })).toBe(describeProblem({ code, params }));
  }
});

test("an approval spells out what could disguise a command, and nothing else", () => {
  expect(revealInvisible("ls \u202e\u200b\x1b[2K\rrm")).toBe("ls ⟨U+202E⟩⟨U+200B⟩⟨U+001B⟩[2K⟨U+000D⟩rm");
  expect(revealInvisible("echo 你好\r\n\tcat 🙂")).toBe("echo 你好\r\n\tcat 🙂");
});

test("each line of a diff is the line of that number in its file", async () => {
  const file = fc.array(fc.constantFrom("a", "b", "c", "", "-- x", "++ y", "@@ -1 +1 @@"), {
    maxLength: 30,
    size: "max",
  });
  await fc.assert(
    fc.property(file, file, (before, after) => {
      const [oldText, newText] = [before, after].map((lines) => lines.map((line) => `${line}\n`).join(""));
      const lines = diffLines(createTwoFilesPatch("f", "f", oldText, newText, undefined, undefined, { context: 1 }));
      const count = (kind) => lines.filter((line) => line.kind === kind).length;
      for (const { kind, text, number } of lines.filter(({ kind }) => kind !== "gap")) {
        expect(text).toBe((kind === "removed" ? before : after)[number - 1]);
      }
      expect(count("added") - count("removed")).toBe(after.length - before.length);
    }),
    { seed: 1 },
  );
});
