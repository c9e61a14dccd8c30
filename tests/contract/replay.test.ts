import { describe, expect, test } from "vitest";
import { Endpoint } from "../../runtime/protocol/models.ts";
import { ModeId } from "../../runtime/protocol/modes.ts";
import { type RigOptions, serverAndProject, windowRig } from "../support/rig.ts";
import { readCall, SETUPS } from "../support/scripted-server/setups.ts";
import type { RecordedRequest, Reply } from "../support/scripted-server/types.ts";
import { lastTurn } from "../support/transcript-lines.ts";

const models = ["m", "other"];
const files = {
  "a.txt": Array.from({ length: 150 }, (_, line) => `line ${line} of the first file`).join("\n"),
  "b.txt": "beta",
};
const THOUGHT = "The cause is a stale cache, so I decided to clear it in loadUser.";
const ANSWER = { thinking: THOUGHT, text: "Done." };
const TOOL_TURN: Reply[] = [
  { thinking: "Read both.", text: "Reading.", calls: [readCall("a.txt"), readCall("b.txt")] },
  ANSWER,
];
const demanding = { flavour: "openai", endpoint: { reasoningFormat: "deepseek" } } as const;

/** Each refuses with 400 a history that breaks its rules. */
const SERVERS: Record<string, RigOptions> = {
  deepseek: { ...demanding, rules: ["deepseek"] },
  kimi: { ...demanding, rules: ["kimi"] },
  "a strict template": { ...SETUPS["openai-chat"], rules: ["strict-template"] },
  responses: SETUPS["openai-responses"],
  claude: { ...SETUPS.anthropic, rules: ["bound-thinking"] },
  gemini: SETUPS.google,
  ollama: SETUPS.ollama,
};

async function conversation(options: RigOptions, mode: ModeId = "codex") {
  const settings = { mode, reasoning: "medium", approval: "ask" } as const;
  const endpoint = { contextWindow: 16_384, ...options.endpoint };
  const rig = await windowRig({ models, files, script: () => ANSWER, ...options, endpoint, settings });
  const { server, window } = rig;
  const refusals = () => server.requests.filter(({ status }) => status !== 200).map(({ body }) => body);
  const turn = async (step: string, replies = TOOL_TURN, to = server) => {
    to.reply(...replies);
    await window.send({ text: `Go on after ${step}` });
    expect(window.state.problem, step).toBeNull();
    expect(lastTurn(window), step).toContain("text: Done.");
  };
  const stopAt = async (reply: Reply, moment: () => unknown) => {
    server.reply(reply);
    const sent = window.send({ text: "This will be stopped" });
    await window.until(moment);
    await Promise.all([window.stop(), sent]);
  };
  return { ...rig, refusals, turn, stopAt };
}

const thoughtsIn = ({ messages }: RecordedRequest) => messages.filter(({ thinking }) => thinking === THOUGHT);

describe.each(Object.entries(SERVERS))("%s", (_, options) => {
  test.each(ModeId.options)("refuses no request in %s mode, whatever happened to the history", async (mode) => {
    const { server, window, refusals, turn, stopAt } = await conversation(options, mode);
    await turn("the start");
    await turn("a turn with tools", [{ text: "Done." }]);
    const second = server.requests.at(-1) ?? expect.unreachable();
    expect(thoughtsIn(second)).toHaveLength(mode === "ghost" || mode === "quantum" ? 0 : 1);
    const digested = second.messages.filter(({ text }) => text.includes("stale cache")).map(({ role }) => role);
    expect(digested).toEqual(mode === "quantum" ? ["user"] : []);

    const key = window.items.find((item) => item.kind === "tool")?.result?.key ?? "";
    await window.setResultState({ key, state: "folded" });
    await turn("a fold");
    expect(server.requests.at(-1)?.messages.at(-3)?.thinking, "the tool loop keeps its thinking").toBe("Read both.");

    await stopAt({ thinking: "Half a thought", end: "hang" }, () => lastTurn(window).join().includes("Half a thought"));
    const write = { name: "write", args: { path: "c.txt", content: "" } };
    await stopAt({ thinking: "Write it.", calls: [write, readCall("b.txt")] }, () => window.state.approval);
    await turn("two Stops", [ANSWER]);

    await window.configure({ mode: mode === "ghost" ? "codex" : "ghost" });
    await turn("a change of mode", [ANSWER]);
    await window.configure({ mode, model: { url: server.url, id: "other" } });
    await turn("a change of model", [
      ...TOOL_TURN.slice(0, 1),
      { text: files["a.txt"].repeat(4), calls: [readCall("b.txt")] },
    ]);
    await window.compact();
    expect(window.state.stats?.summaries).toBe(1);
    await turn("a summary", [ANSWER]);
    expect(refusals()).toEqual([]);
  });

  test("refuses no request after repaired replies, a nudge, or a fold in the middle of a turn", async () => {
    const big = Object.fromEntries(
      [1, 2, 3, 4, 5].map((n) => [`${n}.txt`, files["a.txt"].replaceAll("first", `${n}th`)]),
    );
    const { window, refusals, turn } = await conversation({
      ...options,
      files: { ...files, ...big },
      endpoint: { ...options.endpoint, contextWindow: 8192 },
    });
    await turn("the start", [
      { thinking: "As text.", text: '<tool_call>{"name":"read","arguments":{"path":"b.txt"}}</tool_call>' },
      { thinking: "Only thinking." },
      {
        thinking: "In tags too.",
        text: "<think>More.</think>Reading.",
        calls: [{ name: "Read", args: { file_path: "b.txt" } }],
      },
      ...Object.keys(big).map((name) => ({ thinking: `Now ${name}.`, calls: [readCall(name)] })),
    ]);
    expect(lastTurn(window)).toEqual(expect.arrayContaining(["nudge: noAnswer", "folded"]));
    expect(refusals()).toEqual([]);
  });
});

test("one session passes from every server to every other, also in the middle of a tool loop", async () => {
  const { window, turn } = await conversation({});
  const servers = [];
  for (const options of Object.values(SERVERS)) {
    const { server } = await serverAndProject({ ...options, contextWindow: 200_000 });
    await window.saveEndpoint({
      endpoint: Endpoint.parse({ url: server.url, prefill: false, ...options.endpoint }),
      key: null,
    });
    servers.push(server);
  }
  for (const server of [...servers, ...servers]) {
    await window.configure({ model: { url: server.url, id: "m" } });
    if (window.items.length > 0) {
      server.reply(ANSWER);
      await window.retry();
      expect(lastTurn(window).at(-1)).toBe("text: Done.");
    }
    server.reply({ thinking: "Read it.", calls: [readCall("b.txt")] }, { error: { status: 418 } });
    await window.send({ text: "Read b.txt" });
  }
  await turn("all of them", [ANSWER], servers.at(-1));
  expect(new Set(servers.flatMap(({ requests }) => requests.map(({ status }) => status)))).toEqual(new Set([200, 418]));
});

test.each(["deepseek", "kimi"] as const)(
  "an undeclared host with %s's rule refuses once, and the turn goes on",
  async (rule) => {
    const { refusals, turn } = await conversation({ flavour: "openai", rules: [rule] }, "ghost");
    for (const step of ["the start", "one turn", "two turns"]) await turn(step);
    expect(refusals()).toHaveLength(1);
  },
);
