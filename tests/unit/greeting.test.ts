import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { isBareGreeting } from "../../runtime/context/greeting.ts";

const GREETINGS = [
  "hi",
  "Hello there!",
  "hey 👋",
  "Hi 👋🏽",
  "  HEYYY :)\n",
  "Good morning, Kochab.",
  "hello?",
  "ｈｉ",
  "你好呀",
  "您好！",
  "早上好～",
  "哈喽，在吗？",
  "hi 你好",
];
const TASKS = [
  "fix the test",
  "src/a.ts",
  "/compact",
  "ls",
  "what does this project do?",
  "@README.md",
  "`hi`",
  "帮我看看代码",
  "继续",
  "42",
];

describe("isBareGreeting", () => {
  it.each(GREETINGS)("accepts %j", (text) => {
    expect(isBareGreeting(text)).toBe(true);
  });

  it.each([
    ...TASKS,
    ...["", " ", "👋", "there", "好", "history", "hello world", "say hi", "你好吗这个项目"],
    ...["hello.ts", "hi.all", "./hello", "/hi", "!hello", "~hello", ".hello", "hi ~/", "hello()"],
  ])("refuses %j", (text) => {
    expect(isBareGreeting(text)).toBe(false);
  });

  it("refuses any greeting that comes with a task", async () => {
    const pick = (choices) => fc.constantFrom(...choices);
    await fc.assert(
      fc.property(pick(GREETINGS), pick(["", " ", ", ", "\n", "，"]), pick(TASKS), (greeting, gap, task) => {
        expect(isBareGreeting(greeting + gap + task)).toBe(false);
        expect(isBareGreeting(task + gap + greeting)).toBe(false);
      }),
      { seed: 6, numRuns: 500 },
    );
  });
});
