import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { windowRig } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";

const FIRST = "The root cause is that add() subtracts.";
const SECOND = "So the fix is a plus sign.";
const firstTurn = [
  { thinking: FIRST, text: "Reading it.", calls: [{ name: "read", args: { path: "add.js" } }] },
  { thinking: SECOND, text: "Use a plus sign." },
];
const secondTurn = [{ thinking: "Look once more.", calls: [{ name: "ls", args: {} }] }, { text: "Yes." }];

async function twoTurns(mode) {
  const rig = await windowRig({
    files: { "add.js": "a - b" },
    settings: { mode },
    script: [...firstTurn, ...secondTurn],
  });
  await rig.window.send({ text: "Why does it fail?" });
  await rig.window.send({ text: "Sure?" });
  return rig;
}

const thinkingIn = (request) => request.messages.flatMap(({ thinking }) => thinking ?? []);

describe.each([
  ["codex", [FIRST, SECOND], "kept"],
  ["benchmark", [FIRST, SECOND], "kept"],
  ["ultra", [FIRST, SECOND], "kept"],
  ["quantum", [], "compressed"],
  ["ghost", [], "removed"],
])("%s", (mode, finished, fate) => {
  it("treats finished thinking as its row says, and leaves all else intact", async () => {
    const { server, window } = await twoTurns(mode);
    const [, inLoop, nextTurn, inNextLoop] = server.requests;

    expect(thinkingIn(inLoop)).toEqual([FIRST]);
    expect(thinkingIn(nextTurn)).toEqual(finished);
    expect(thinkingIn(inNextLoop)).toEqual([...finished, "Look once more."]);
    const digest = mode === "quantum" ? `<reasoning_digest>${FIRST} ${SECOND}</reasoning_digest>` : undefined;
    expect(nextTurn.messages.slice(0, -1).map(({ text }) => text)).toEqual([
      "Why does it fail?",
      "Reading it.",
      "a - b",
      "Use a plus sign.",
    ]);
    expect(nextTurn.body.messages.at(-1).content.map(({ text }) => text)).toEqual(
      digest ? [digest, "Sure?"] : ["Sure?"],
    );

    expect(window.items.filter(({ kind }) => kind === "thinking").map((item) => item.fate)).toEqual([fate, fate, fate]);
    expect(window.items.find(({ kind }) => kind === "digest")?.text).toBe(digest);
    expect(readFileSync(window.state.sessionFile, "utf8")).toContain(FIRST);
  });
});

it("gives the thinking back when the mode is left, and never changes the level", async () => {
  const { server, window } = await twoTurns("ghost");
  await window.configure({ reasoning: "low" });
  await window.configure({ mode: "benchmark" });
  server.reply({ text: "Measured." });
  await window.send({ text: "Go on" });

  const request = server.requests.at(-1);
  expect(thinkingIn(request)).toEqual([FIRST, SECOND, "Look once more."]);
  expect(request.system).toContain("baseline");
  expect(request.body.reasoning_effort).toBe("low");
});

it("opens a session with an unknown mode in Codex, with its other settings", async () => {
  const { scratch, window } = await twoTurns("ghost");
  await window.configure({ reasoning: "high" });
  await window.close();
  const { sessionFile } = window.state;
  writeFileSync(sessionFile, readFileSync(sessionFile, "utf8").replaceAll('"mode":"ghost"', '"mode":"warp"'));

  const reopened = await openHeadlessWindow(scratch, window.memory);
  onTestFinished(() => reopened.close());
  expect(reopened.state.settings).toMatchObject({ mode: "codex", reasoning: "high" });
});

it("offers Agent seven tools and Chat none", async () => {
  const { server, window } = await windowRig({ script: () => ({ text: "Yes." }) });
  await window.send({ text: "One" });
  await window.configure({ chat: true });
  await window.send({ text: "Two" });

  expect(server.requests[0].tools.map(({ name }) => name)).toEqual([
    "read",
    "edit",
    "write",
    "grep",
    "find",
    "ls",
    SHELL,
  ]);
  expect(server.requests[1].body.tools).toBeUndefined();
});

describe("the light route", () => {
  it.each(["hi", "你好！"])("answers %s without tools, and only as the first message", async (text) => {
    const { server, window } = await windowRig({
      files: { "AGENTS.md": "Use tabs." },
      script: () => ({ text: "Hello." }),
    });
    await window.send({ text });
    await window.send({ text });

    const [light, full] = server.requests;
    expect(light.tools).toEqual([]);
    expect(light.promptTokens).toBeLessThan(50);
    expect(full.tools).toHaveLength(7);
    expect(full.system).toContain("Use tabs.");
  });

  it("keeps the full agent for a greeting with a task", async () => {
    const { server, window } = await windowRig({ script: [{ text: "Done." }] });
    await window.send({ text: "hi, fix the test" });
    expect(server.requests[0].tools).toHaveLength(7);
  });
});
