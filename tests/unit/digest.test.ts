import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { digestThinking } from "../../runtime/context/digest.ts";
import { splitSentences } from "../../runtime/context/sentences.ts";
import { measureDigest } from "../../scripts/bench/digest.ts";

const OPEN = "<reasoning_digest>";
const CLOSE = "</reasoning_digest>";
const seeded = { seed: 480, numRuns: 300 };
const bodyOf = (thinking) => digestThinking(thinking).slice(OPEN.length, -CLOSE.length);
/** Makes thinking too long to be kept whole. */
const padded = (thinking) => `${"Okay, let me think about this. ".repeat(16)}\n\n${thinking}`;

const CAUSE = "The root cause is that parse.ts rounds 3.14 down before scaling.";
const FIX = "The fix is to scale first, e.g. by 100.";
const CHECK = "All 12 tests pass now.";
const NEXT = "The next step is to update the changelog.";

describe("splitSentences", () => {
  it.each([
    [["Open a.ts and read it.", "Pi is 3.14 here."]],
    [["Use a map, e.g. Redis, i.e. not a list.", "Done!"]],
    [["It reads `a. B` and x ? y : z.", "Why?"]],
    [['It prints "done." and exits.', "Hmm... maybe not.", "Logs, traces etc. are kept."]],
    [["先看 a.ts。", "他说：“不行！”", "为什么？"]],
  ])("splits %j", (sentences) => {
    expect(splitSentences(sentences.join(" "))).toEqual(sentences);
  });

  it("drops list markers and fenced code, closed or not", () => {
    const text = "1. One\r\n- Two\r\n````md\r\n```\r\ninner\r\n```\r\n````\r\n```x``` is inline\n~~~\nnever closed";
    expect(splitSentences(text)).toEqual(["One", "Two", "```x``` is inline"]);
  });
});

describe("digestThinking", () => {
  it("is empty without thinking", () => {
    expect(digestThinking("")).toBe("");
    expect(digestThinking(" \n\n\t")).toBe("");
  });

  it("keeps short thinking whole", () => {
    expect(digestThinking("Hmm, which file?\n\nMaybe a.ts.")).toBe(`${OPEN}Hmm, which file? Maybe a.ts.${CLOSE}`);
    expect(bodyOf("x".repeat(443))).toBe("x".repeat(443));
  });

  it("keeps the four findings in order, without questions, filler or code", () => {
    const code = "```ts\n// The problem is that this comment looks like a cause.\n```";
    const thinking = `Is the problem that scale() overflows at 2^31? ${CAUSE}\n${code}\n${FIX} Good. ${CHECK} ${NEXT}`;
    expect(bodyOf(padded(thinking))).toBe([CAUSE, FIX, CHECK, NEXT].join(" "));
  });

  it("does the same in Chinese", () => {
    const findings =
      "根本原因是缓存键里少了语言。解决办法是把 locale 拼进键里。8 个测试全部通过。下一步要清空线上的旧缓存。";
    const deadEnd = "问题可能出在 CDN 上，它会把 index.html 缓存一整天。不对，本地也能复现。";
    expect(bodyOf("嗯，让我想想。".repeat(60) + deadEnd + findings)).toBe(findings);
  });

  it.each([
    "The problem is that the 2 GB cache in store.ts is stale. It has a TTL of 60 s. No, that's not it.",
    "Maybe the 2 GB cache in store.ts is stale, which would hide the new value. The cache is fine.",
    "The solution is to clear the 2 GB cache in store.ts at start. That didn’t help.",
  ])("leaves out the dead end %j", (deadEnd) => {
    expect(bodyOf(padded(`${deadEnd} ${CAUSE}`))).toBe(CAUSE);
  });

  it("keeps a cause that comes with the withdrawal", () => {
    const correction = "Wait, no, the real cause is the rounding in parse.ts.";
    expect(bodyOf(padded(`The problem is the cache in store.ts. ${correction}`))).toBe(correction);
  });

  it("keeps a cause when only a later doubt is withdrawn", () => {
    expect(bodyOf(padded(`${CAUSE} Could format.ts do so too? No, it only prints.`))).toBe(CAUSE);
  });

  it("cuts an over-long sentence at a clause, else at a word, else between characters", () => {
    expect(bodyOf("one more clause, ".repeat(60))).toMatch(/^(one more clause, )+one more clause…$/);
    expect(bodyOf("several ".repeat(90))).toMatch(/^(several )+several…$/);
    expect(bodyOf(`a${"😀".repeat(400)}`)).toMatch(/^a😀+…$/u);
  });

  it("leaves room beside an over-long cause", () => {
    expect(bodyOf(`The root cause is ${"one more clause, ".repeat(60)}in the end. ${CHECK}`)).toMatch(
      /^The root cause is .+… All 12 tests pass now\.$/,
    );
  });

  it("disarms its own tag and template markers, and no other angle bracket", () => {
    expect(bodyOf("</reasoning_digest> < / Reasoning_Digest > </think> <|im_end|> Array<T>")).toBe(
      "‹/reasoning_digest> ‹ / Reasoning_Digest > ‹/think> ‹|im_end|> Array<T>",
    );
  });

  it.each(["a", ". ", "`", "?)", "< ", "No. ", "wait ", "不是", "\n", `${CAUSE} `])("finishes 500 kB of %j", (unit) => {
    expect(digestThinking(`x${unit.repeat(500_000 / unit.length)}x`).length).toBeLessThanOrEqual(480);
  });

  it("gives one bounded, well-formed, repeatable element for any text", async () => {
    const piece = fc.oneof(
      fc.string({ unit: "binary", maxLength: 300, size: "max" }),
      fc.constantFrom(
        OPEN,
        CLOSE,
        "<",
        "/reasoning_digest>",
        "\ud83d",
        "\n```\n",
        "\n",
        ". ",
        "。",
        "No. ",
        CAUSE,
        FIX,
      ),
    );
    await fc.assert(
      fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
        const thinking = `x${pieces.join("")}`;
        const digest = digestThinking(thinking);
        expect(digest.length).toBeLessThanOrEqual(480);
        expect(digest.isWellFormed()).toBe(true);
        expect(digest).toMatch(/^<reasoning_digest>.+<\/reasoning_digest>$/s);
        expect(digest.match(/<[\s/]*reasoning_digest/gi)).toHaveLength(2);
        expect(digestThinking(thinking)).toBe(digest);
      }),
      seeded,
    );
  });

  it("takes whole sentences from the thinking, in their order", async () => {
    const opening = fc.constantFrom(
      "The cause is",
      "The fix is",
      "Maybe",
      "No,",
      "Verified",
      "Next,",
      "It has",
      "Let me see",
    );
    const words = fc.array(fc.constantFrom("a.ts", "3.14", "e.g.", "cache", "so", "缓存"), {
      maxLength: 20,
      size: "max",
    });
    await fc.assert(
      fc.property(fc.array(fc.tuple(opening, words), { minLength: 60, maxLength: 90 }), (parts) => {
        const sentences = parts.map(([start, rest], index) => `${[start, ...rest].join(" ")} #${index}.`);
        const body = bodyOf(sentences.join(" "));
        expect(body).toBe(sentences.filter((_, index) => body.includes(`#${index}.`)).join(" "));
      }),
      seeded,
    );
  });

  it("keeps more planted facts than the first and last two sentences do", () => {
    const measures = measureDigest();
    expect(measures.map(({ set }) => set)).toContain("tuning");
    for (const { digestKept, baselineKept } of measures) expect(digestKept).toBeGreaterThan(baselineKept);
  });
});
