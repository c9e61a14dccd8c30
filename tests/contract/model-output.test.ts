import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type RigOptions, windowRig } from "../support/rig.ts";
import { eventFrame } from "../support/scripted-server/protocol.ts";
import { readCall, SETUPS } from "../support/scripted-server/setups.ts";
import type { Reply } from "../support/scripted-server/types.ts";
import { lastTurn, shownProblem } from "../support/transcript-lines.ts";

const CALL = '<tool_call>{"name":"read","arguments":{"path":"a.txt"}}</tool_call>';
const READ_A = 'read {"path":"a.txt"} done';
const READ_B = 'read {"path":"b.txt"} done';
const DONE = { text: "Done." };

/** One turn in which the model says `replies`, and after them "Done." */
async function play(replies: Reply[], options: RigOptions = {}) {
  const files = { "a.txt": "alpha", "b.txt": "beta" };
  const rig = await windowRig({
    flavour: "llamacpp",
    files,
    settings: { approval: "full" },
    script: () => DONE,
    ...options,
  });
  rig.server.reply(...replies);
  await rig.window.send({ text: "Fix the test" });
  const toldModel = rig.server.requests.at(-1)?.messages.at(-1)?.text;
  return {
    ...rig,
    toldModel,
    shown: lastTurn(rig.window),
    hasFile: (name: string) => existsSync(join(rig.scratch.workspace, name)),
  };
}

const read = (args: string, name = "read"): Reply => ({ calls: [{ name, args }] });
const both = (fields: object): Reply => ({
  calls: ["a.txt", "b.txt"].map((path) => ({ ...readCall(path), ...fields })),
});

describe("what has one clear meaning runs, is marked and is counted", () => {
  test.each<[string, Reply, string[]]>([
    ["a call as text", { text: CALL, chunkChars: 1 }, [`${READ_A} [textCall]`]],
    ["a call at the end of the reasoning", { thinking: `Look.${CALL}` }, ["thinking: Look.", `${READ_A} [textCall]`]],
    [
      "a call as text that llama.cpp failed to parse",
      { text: CALL, streamError: "Failed to parse input at pos 0" },
      [`${READ_A} [textCall]`],
    ],
    ["single quotes and a trailing comma", read("{'path': 'a.txt',}"), [`${READ_A} [arguments]`]],
    ["double-encoded arguments", read('"{\\"path\\":\\"a.txt\\"}"'), [`${READ_A} [arguments]`]],
    [
      "a number as a string",
      read('{"path":"a.txt","limit":"20"}'),
      ['read {"path":"a.txt","limit":20} done [arguments]'],
    ],
    [
      "edits as a JSON string",
      { calls: [{ name: "edit", args: { path: "a.txt", edits: '[{"oldText":"alpha","newText":"omega"}]' } }] },
      ['edit {"path":"a.txt","oldText":"alpha","newText":"omega"} done [arguments]'],
    ],
    [
      "Windows backslashes",
      read('{"path":"C:\\new\\table.txt"}'),
      ['read {"path":"C:\\\\new\\\\table.txt"} failed [arguments]'],
    ],
    ["Read with file_path", read('{"file_path":"a.txt"}', "Read"), [`${READ_A} [toolName,arguments]`]],
    ["functions.read", read('{"path":"a.txt"}', "functions.read"), [`${READ_A} [toolName]`]],
    ["two calls with no id", both({ id: null }), [`${READ_A} [callId]`, `${READ_B} [callId]`]],
    ["two calls with one id", both({ id: "same" }), [READ_A, `${READ_B} [callId]`]],
    ["two calls with index 0", both({ index: 0 }), [READ_A, `${READ_B} [callId]`]],
    ["two calls with neither", both({ id: null, index: null }), [`${READ_A} [callId]`, `${READ_B} [callId]`]],
    ["finish_reason stop after a call", { calls: [readCall("a.txt")], finish: "stop" }, [`${READ_A} [finishReason]`]],
    ["no finish_reason after a call", { calls: [readCall("a.txt")], finish: null }, [`${READ_A} [finishReason]`]],
  ])("%s", async (_, reply, lines) => {
    const { shown, window } = await play([reply]);
    expect(shown).toEqual([...lines, "text: Done."]);
    expect(window.state.stats?.repairs).toBe(
      lines.flatMap((line) => / \[(.*)\]$/.exec(line)?.[1]?.split(",") ?? []).length,
    );
  });

  test("the markup of a call is never shown while it streams, nor sent back", async () => {
    const { server, window } = await play([{ text: `Reading.${CALL}`, chunkChars: 2, chunkDelayMs: 4 }]);
    expect(JSON.stringify(window.events)).not.toMatch(/<|tool_call/);
    expect(server.requests[1]?.messages[1]).toMatchObject({ text: "Reading.", calls: [readCall("a.txt")] });
  });

  test("an id that the server gives again in a later reply is replaced", async () => {
    const replies = ["a.txt", "b.txt"].map((path) => ({ calls: [{ ...readCall(path), id: "call_0" }] }));
    expect((await play(replies)).shown).toEqual([READ_A, `${READ_B} [callId]`, "text: Done."]);
  });
});

describe("think tags", () => {
  test.each(["<think>plan</think>Done", "plan</think>Done"])("%s is thinking, which Ghost removes", async (text) => {
    const { shown, server, window } = await play([{ text, chunkChars: 4 }], { settings: { mode: "ghost" } });
    expect(shown).toEqual(["thinking: plan [thinkTags]", "text: Done"]);
    await window.send({ text: "And the next" });
    expect(JSON.stringify(server.requests[1]?.body.messages)).not.toContain("plan");
  });
});

describe("what is only talked about stays as it is", () => {
  test.each([
    `A call looks like this:\n\`\`\`\n${CALL}\n\`\`\`\nThe server parses it.`,
    "Qwen wraps its reasoning in `<think>` and `</think>` tags.",
  ])("%s", async (text) => {
    expect((await play([{ text, chunkChars: 3 }])).shown).toEqual([`text: ${text}`]);
  });

  test("a call as text runs nothing in Chat", async () => {
    expect((await play([{ text: CALL }], { settings: { chat: true } })).shown).toEqual([`text: ${CALL}`]);
  });
});

describe("what is unclear never runs", () => {
  const content = Array.from({ length: 400 }, (_, line) => `line ${line}`).join("\n");
  const write = { name: "write", args: { path: "out.txt", content } };
  const small = { maxOutput: 100 };

  test.each<[string, Reply, RigOptions]>([
    ["as text", { text: `<tool_call>${JSON.stringify({ name: "write", arguments: write.args })}</tool_call>` }, {}],
    [
      "after an announcement, where the server drops it",
      { text: "I will write the file now.", calls: [write] },
      SETUPS.ollama,
    ],
    ...Object.entries(SETUPS).map(([protocol, setup]): [string, Reply, RigOptions] => [
      `on ${protocol}`,
      { calls: [write] },
      setup,
    ]),
  ])("a write that the output limit cuts off %s", async (_, reply, setup) => {
    const { hasFile, toldModel, shown } = await play([reply], { ...setup, endpoint: { ...setup.endpoint, ...small } });
    expect(hasFile("out.txt")).toBe(false);
    expect(toldModel).toMatch(/write less at once/i);
    expect(shown.at(-1)).toBe("text: Done.");
  });

  test.each(['{"path":"out.txt","content":"half a li', '{"path":"out.txt","content":"whole"'])(
    "a write whose stream just ends after %s",
    async (args) => {
      const { hasFile } = await play([{ calls: [{ name: "write", args }], finish: null, end: "no-done" }]);
      expect(hasFile("out.txt")).toBe(false);
    },
  );

  test.each(["openai-chat", "openai-responses", "anthropic"] as const)(
    "arguments beyond repair go back with the right form on %s, even for a tool that needs none",
    async (protocol) => {
      const { shown, toldModel } = await play([read("{path: ???", "ls")], SETUPS[protocol]);
      expect(shown).toEqual(["ls {} failed", "text: Done."]);
      expect(toldModel).toMatch(/did not run\. Call ls with/);
    },
  );

  test("arguments beyond repair that come whole, with no deltas, do not run as {}", async () => {
    const item = { type: "function_call", id: "fc_1", call_id: "call_1", name: "ls", arguments: "{path: ???" };
    const body =
      eventFrame("response.output_item.done", { output_index: 0, item }) +
      eventFrame("response.completed", { response: { status: "completed" } });
    const { shown } = await play([{ error: { status: 200, body } }], SETUPS["openai-responses"]);
    expect(shown).toEqual(["ls {} failed", "text: Done."]);
  });

  test("a tool that was not offered goes back with the names of those that were", async () => {
    const { shown, toldModel } = await play([read("{}", "web search")]);
    expect(shown).toEqual(["web_search {} failed", "text: Done."]);
    expect(toldModel).toMatch(/no tool "web search"\. Use one of: read/);
  });
});

describe("a model that stalls gets one nudge", () => {
  const announce = { text: "Now I will edit the file:" };

  test.each<[string, Reply, string, string, RigOptions?]>([
    ["finish_reason tool_calls with no call", { finish: "tool_calls" }, "missingCall", "noAnswer"],
    ["an announcement and then the end", announce, "missingCall", "unfinished"],
    ["thinking and then nothing", { thinking: "Hmm." }, "noAnswer", "noAnswer"],
    ["nothing", {}, "noAnswer", "noAnswer"],
    [
      "a call that Ollama cannot parse",
      { thinking: "Hmm.", streamError: `error parsing tool call: raw='{"path":', err=unexpected end of JSON input` },
      "missingCall",
      "noAnswer",
      SETUPS.ollama,
    ],
    [
      "a call that Gemini cannot parse",
      { finish: "MALFORMED_FUNCTION_CALL" },
      "missingCall",
      "noAnswer",
      SETUPS.google,
    ],
  ])("%s", async (_, stall, nudge, problem, setup = {}) => {
    const { shown, server, window } = await play([stall], setup);
    expect(shown.slice(-2)).toEqual([`nudge: ${nudge}`, "text: Done."]);

    server.reply(stall, stall);
    await window.send({ text: "And the next" });
    expect(shownProblem(window)?.code).toBe(problem);
    expect(server.requests).toHaveLength(4);
  });
});

describe("loops", () => {
  test.each([
    ["one call", ["a.txt"], [READ_A]],
    ["two calls in alternation", ["a.txt", "b.txt"], [READ_A, READ_B]],
  ])("%s gets a nudge at the third round and a stop at the sixth", async (_, paths, round) => {
    const replies = Array.from({ length: 10 }, () => paths.map((path) => ({ calls: [readCall(path)] }))).flat();
    const rounds = [...round, ...round, ...round];
    expect((await play(replies)).shown).toEqual([...rounds, "nudge: repeatedCall", ...rounds, "problem: toolLoop"]);
  });

  test("polling whose result changes goes on", async () => {
    const { server, scratch, window } = await windowRig({
      script: ({ messages }) => {
        scratch.write({ "a.txt": `step ${messages.length}` });
        return server.requests.length > 8 ? DONE : { calls: [readCall("a.txt")] };
      },
    });
    await window.send({ text: "Wait for the build" });
    expect(lastTurn(window)).toEqual([...Array(8).fill(READ_A), "text: Done."]);
  });

  test.each(["openai-chat", "ollama"] as const)(
    "endless text is stopped on %s, and its socket closed",
    async (protocol) => {
      const { shown, server } = await play(
        [{ endless: "I should check the file again. ", chunkChars: 64 }],
        SETUPS[protocol],
      );
      await server.requests[0]?.closed;
      expect(shown.at(-1)).toBe("problem: textLoop");
      expect(server.requests).toMatchObject([{ closedEarly: true }]);
    },
  );
});
