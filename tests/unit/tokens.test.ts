import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { clipToTokens, estimateTokens } from "../../runtime/context/tokens.ts";
import { countTokens } from "../support/scripted-server/tokens.ts";

const seeded = { seed: 200, numRuns: 300 };
const anyText = fc.oneof(
  fc.string({ unit: "binary", maxLength: 200, size: "max" }),
  fc.string({ unit: fc.constantFrom(..."aet T1 \n.-你😀"), maxLength: 400, size: "max" }),
);

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const lines = (line) => Array.from({ length: 100 }, (_, index) => line(index)).join("\n");
const hash = (index, encoding) => createHash("sha512").update(String(index)).digest(encoding);

function thinkingIn(language) {
  const folder = "scripts/bench/digest-traces/tuning";
  return readdirSync(new URL(`../../${folder}`, import.meta.url))
    .filter((name) => name.startsWith(language))
    .map((name) => read(`${folder}/${name}`))
    .join("\n");
}

describe("estimateTokens", () => {
  // None of these texts took part in the fit.
  it.each([
    ["English prose", 0.15, thinkingIn("en")],
    ["source code", 0.15, read("runtime/context/digest-ranking.ts")],
    ["JSON", 0.15, read("package.json")],
    ["a log", 0.15, lines((n) => `12:${n % 60}:07.${n * 7} worker[${n * 131}] sent ${n * 9973} bytes in ${n / 8} s`)],
    ["Windows paths", 0.25, lines((n) => `C:\\Users\\dev\\project\\src\\features\\item-${n}\\index.tsx`)],
    ["base64", 0.15, lines((n) => hash(n, "base64"))],
    ["hex", 0.15, lines((n) => hash(n, "hex"))],
    ["Chinese", 0.25, thinkingIn("zh").replace(/[ -~]/g, "")],
    ["Japanese", 0.25, "設定ファイルが見つからないため、サーバーを起動できませんでした。パスを確認してください。"],
    ["Russian", 0.25, "Сервер не запустился, потому что файл настроек не найден. Проверьте путь и повторите попытку."],
    ["emoji", 0.25, "🎉 🚀 🐛 🔧 📦 🧪 🙈 🌍 🍕 🎯"],
  ])("is near o200k on %s", (_, tolerance, text) => {
    expect(Math.abs(estimateTokens(text) / countTokens(text) - 1)).toBeLessThan(tolerance);
  });

  it("is 0 only for no text", () => {
    expect(estimateTokens("")).toBe(0);
    expect(estimateTokens("\n")).toBe(1);
  });

  it.each(["ae", "\r\n", "=", "\0", "哈", " "])("does not take a long run of %j for free", (unit) => {
    expect(estimateTokens(unit.repeat(1000))).toBeGreaterThan(countTokens(unit.repeat(1000)) / 2);
  });

  it("adds up over concatenation, to within the seam", async () => {
    await fc.assert(
      fc.property(anyText, anyText, (a, b) => {
        expect(Math.abs(estimateTokens(a + b) - estimateTokens(a) - estimateTokens(b))).toBeLessThanOrEqual(4);
      }),
      seeded,
    );
  });
});

describe("clipToTokens", () => {
  it("spends the budget on both ends, by tokens", () => {
    const clipped = clipToTokens("plain words ".repeat(500) + "汉字".repeat(500), 100);
    const [head, tail] = clipped.split("[…]");
    expect(estimateTokens(clipped)).toBeGreaterThanOrEqual(99);
    expect(Math.abs(estimateTokens(head) - estimateTokens(tail))).toBeLessThanOrEqual(3);
  });

  it("is empty where not even the marker fits", () => {
    expect(clipToTokens("several words of text", 1)).toBe("");
  });

  it("keeps what fits, and otherwise a well-formed head and tail within the budget", async () => {
    await fc.assert(
      fc.property(anyText, fc.integer({ min: 3, max: 150 }), (text, maxTokens) => {
        const clipped = clipToTokens(text, maxTokens);
        expect(clipped === text).toBe(estimateTokens(text) <= maxTokens);
        fc.pre(clipped !== text);
        const [head, tail] = clipped.split("[…]");
        expect(estimateTokens(clipped)).toBeLessThanOrEqual(maxTokens);
        expect(clipped.isWellFormed()).toBe(true);
        expect(text.startsWith(head) && text.slice(head.length).endsWith(tail)).toBe(true);
      }),
      seeded,
    );
  });
});
