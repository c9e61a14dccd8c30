import { expect, it, onTestFinished } from "vitest";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { runCli, windowRig } from "../support/rig.ts";
import { SETUPS } from "../support/scripted-server/setups.ts";

const FILE = "const answer = 42;\n".repeat(40);
const turn = [
  { thinking: "The file should tell. ".repeat(20), calls: [{ name: "read", args: { path: "a.ts" } }] },
  { thinking: "It does.", text: "It is 42." },
];

async function afterOneTurn(options = {}) {
  const rig = await windowRig({
    flavour: "llamacpp",
    files: { "a.ts": FILE, "AGENTS.md": "Use tabs." },
    script: [...turn],
    ...options,
  });
  await rig.window.send({ text: "What is the answer?" });
  return rig;
}

const tokensOf = (parts) => parts.reduce((sum, { tokens }) => sum + tokens, 0);

it("shows the server's own count in the ring, and the same figures after a restart", async () => {
  const { server, scratch, window } = await afterOneTurn({
    endpoint: { prices: { input: 2, output: 10, cacheRead: 1, cacheWrite: 0 } },
  });
  const [first, last] = server.requests;
  const input = first.promptTokens + last.promptTokens - last.cachedTokens;
  const output = first.outputTokens + last.outputTokens;
  expect(window.state.context).toMatchObject({
    used: last.promptTokens + last.outputTokens,
    estimated: false,
    limit: 32_768,
  });
  expect(window.state.stats).toMatchObject({
    totals: {
      input,
      output,
      cacheRead: last.cachedTokens,
      cacheWrite: null,
      total: input + output + last.cachedTokens,
    },
    messages: 2,
    toolCalls: 1,
  });
  expect(window.state.stats.totals.cost).toBeCloseTo((input * 2 + output * 10 + last.cachedTokens) / 1e6, 9);

  await window.close();
  const reopened = await openHeadlessWindow(scratch, window.memory);
  onTestFinished(() => reopened.close());
  await reopened.until(() => reopened.state.context);
  expect([reopened.state.context, reopened.state.stats, reopened.items]).toEqual([
    window.state.context,
    window.state.stats,
    window.items,
  ]);
});

it("labels the figures as estimates while a reply streams, and where no usage comes", async () => {
  const { window } = await windowRig({ script: [{ text: "word ".repeat(200), chunkDelayMs: 20, usage: false }] });
  const sending = window.send({ text: "Talk" });
  await window.until(() => window.state.run?.outputTokens > 0);
  expect([window.state.run.estimated, window.state.context.estimated]).toEqual([true, true]);
  const { run, context } = window.state;
  await window.until(() => window.state.run.outputTokens > run.outputTokens);
  expect(window.state.context.used - context.used).toBe(window.state.run.outputTokens - run.outputTokens);
  await sending;

  expect(window.state.context.estimated).toBe(true);
  expect(window.state.stats.totals).toMatchObject({
    requests: 1,
    input: null,
    output: null,
    total: null,
    hitRate: null,
    cost: null,
  });
  expect(window.events.filter(({ type }) => type === "delta").length).toBeGreaterThan(0);
  expect(window.items.at(-1)).toMatchObject({ text: "word ".repeat(200), role: "answer" });
  expect(JSON.stringify(window.events).match(/word/g).length, "no text is sent twice").toBeLessThanOrEqual(200);
});

it("inspects exactly what the next request sends", async () => {
  const { server, window } = await afterOneTurn({ settings: { mode: "quantum" } });
  const { parts, saved } = await window.inspect();
  expect(tokensOf(parts)).toBe(window.state.context.used);
  server.reply({ text: "Yes." });
  await window.send({ text: "Sure?" });

  const sent = server.requests.at(-1);
  const of = (...sources) => parts.filter(({ source }) => sources.includes(source)).map(({ text }) => text);
  expect(of("system", "instructions").join("")).toBe(sent.system);
  expect(of("instructions")[0]).toContain("Use tabs.");
  expect(of("tool")).toEqual(sent.body.tools.map((tool) => JSON.stringify(tool)));
  expect(of("result")).toEqual([sent.messages[2].text]);
  expect(of("digest")).toEqual([sent.body.messages.at(-1).content[0].text]);
  expect(of("thinking")).toEqual([]);
  expect(saved.thinking).toBeGreaterThan(50);
  expect(Math.abs(tokensOf(parts) / sent.promptTokens - 1)).toBeLessThan(0.05);
});

it("names the cause of each cache break, and prices what the user switches off", async () => {
  const { server, window } = await afterOneTurn();
  const again = async () => {
    server.reply({ text: "Yes." });
    await window.send({ text: "Sure?" });
    return server.requests.at(-1);
  };
  const { tools, parts } = await window.inspect();

  await window.setResultState({ key: parts.find(({ result }) => result).result.key, state: "folded" });
  const withGrep = await again();
  await window.configure({ disabledTools: ["grep"] });
  const withoutGrep = await again();
  await window.configure({ disabledTools: [] });
  expect((await again()).tools).toEqual(withGrep.tools);
  await window.configure({ systemPrompt: "Be terse." });
  expect((await again()).system).toMatch(/^Be terse\./);

  const price = tools.find(({ name }) => name === "grep").tokens;
  expect(Math.abs(withGrep.promptTokens - withoutGrep.promptTokens - price)).toBeLessThan(price / 3);
  expect((await window.inspect()).requests.map(({ cacheBreak }) => cacheBreak)).toEqual([
    null,
    null,
    "fold",
    "tools",
    "tools",
    "system",
  ]);
});

it("keeps a ledger by day, model and project, and exports names as text", async () => {
  const model = '=cmd|"x",模型';
  const { window, scratch } = await afterOneTurn({ models: [model] });
  const { totals } = window.state.stats;
  const today = new Date().toLocaleDateString("sv");
  for (const [by, key] of [
    ["day", today],
    ["model", model],
    ["project", scratch.workspace],
  ]) {
    expect(await window.usageHistory({ by })).toMatchObject([{ key, totals }]);
  }
  const lines = (await window.usageCsv()).trimEnd().split("\r\n");
  expect(lines).toHaveLength(3);
  expect(lines[0]).toBe("\uFEFFtime,project,session,model,purpose,input,output,reasoning,cacheRead,cacheWrite,cost");
  expect(lines[1]).toMatch(/,"'=cmd\|""x"",模型","reply",\d+,\d+,,0,,$/);
});

it("does not count a last reply's thinking once Ghost has removed it", async () => {
  const thinking = Array.from({ length: 300 }, (_, n) => `Case ${n} holds.`).join(" ");
  const script = [{ thinking, text: "Yes." }, { text: "Yes." }];
  const { server, window } = await windowRig({ settings: { mode: "ghost" }, script });
  await window.send({ text: "Does it hold?" });
  const { used, estimated } = window.state.context;
  await window.send({ text: "Sure?" });
  expect(estimated).toBe(true);
  expect(Math.abs(used - server.requests[1].promptTokens)).toBeLessThan(20);
});

it("says how many requests are missing from its totals", async () => {
  const { window } = await afterOneTurn({ script: [turn[0], { ...turn[1], usage: false }] });
  const expected = { requests: 2, unreported: 1 };
  expect([window.state.stats.totals, (await window.usageHistory({ by: "day" }))[0].totals]).toMatchObject([
    expected,
    expected,
  ]);
});

it("keeps a row, with unknown figures, for a request whose process is killed", async () => {
  const kill = new AbortController();
  const { server, scratch, window } = await windowRig({ script: () => kill.abort() ?? { end: "hang" } });
  await runCli(scratch, ["run", "--url", server.url, "--model", "m", "Go"], { kill: kill.signal });
  const [{ totals }] = await window.usageHistory({ by: "day" });
  expect(totals).toMatchObject({ requests: 1, unreported: 1, total: null });
});

it("counts a request that broke off and was repeated, and none that was refused", async () => {
  const script = [{ error: { status: 500 } }, { streamError: "Overloaded" }, { text: "Done." }];
  const { server, window } = await windowRig({ ...SETUPS.anthropic, script });
  await window.send({ text: "Go" });
  const [{ totals }] = await window.usageHistory({ by: "day" });
  const [, broken, whole] = server.requests;
  expect(totals.requests).toBe(2);
  expect(totals.input + totals.cacheRead + totals.cacheWrite).toBe(broken.promptTokens + whole.promptTokens);
  expect(window.state.stats.totals).toEqual(totals);
});
