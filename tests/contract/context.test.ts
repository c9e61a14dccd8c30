import { readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { windowRig } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";

const source = (name, lines) =>
  Array.from({ length: lines }, (_, n) => `export const ${name}${n} = compute(${n}, "${name}");`).join("\n");
const read = (path) => ({ calls: [{ name: "read", args: { path } }] });
const prose = (words) =>
  Array.from({ length: words / 10 }, (_, n) => `Change ${n} keeps the parser simple and quick.`).join(" ");
const asksForSummary = (request) => request.messages.at(-1).text.includes("Pause the work");
const textIn = (request) => request.messages.map(({ text }) => text).join("\n");
const kinds = (window, kind) => window.items.filter((item) => item.kind === kind);
const small = { flavour: "llamacpp", contextWindow: 8192 };

/** Whether a request is the one before it, byte for byte, and then more. */
function appends(before, after) {
  const { messages, max_tokens, ...frame } = before.body;
  const { messages: later, max_tokens: _, ...laterFrame } = after.body;
  return (
    JSON.stringify(frame) === JSON.stringify(laterFrame) &&
    JSON.stringify(later).startsWith(JSON.stringify(messages).slice(0, -1))
  );
}

it("only appends to the last request, across turns, nudges and a restart", async () => {
  const script = [
    { thinking: "Look.", ...read("a.ts") },
    { calls: [{ name: "write", args: { path: "b.ts", content: "new" } }] },
    { text: "Now I will check the file:" },
    { thinking: "Done.", text: "Written." },
    read("b.ts"),
    { text: "It is there." },
  ];
  const { server, scratch, window } = await windowRig({
    files: { "a.ts": source("a", 20), "AGENTS.md": "Be brief." },
    script,
  });
  await window.send({ text: "Write b.ts" });
  await window.close();
  const reopened = await openHeadlessWindow(scratch, window.memory);
  onTestFinished(() => reopened.close());
  await reopened.send({ text: "Check it" });

  expect(server.requests.slice(1).map((request, index) => appends(server.requests[index], request))).toEqual(
    Array(5).fill(true),
  );
  expect((await reopened.inspect()).requests.map(({ cacheBreak }) => cacheBreak)).toEqual(Array(6).fill(null));
});

it("does not send an unchanged file twice, unless the first copy is folded", async () => {
  const script = [read("a.ts"), read("a.ts"), { text: "Same." }, { text: "Yes." }];
  const { server, window } = await windowRig({ files: { "a.ts": source("a", 40) }, script });
  const copies = () => textIn(server.requests.at(-1)).split("const a39 ").length - 1;
  await window.send({ text: "Read it twice" });
  expect([copies(), server.requests[2].messages.at(-1).text]).toEqual([1, "[Unchanged since you read it above.]"]);

  await window.setResultState({ key: kinds(window, "tool")[0].result.key, state: "folded" });
  await window.send({ text: "Sure?" });
  expect(copies()).toBe(1);
  expect(server.requests[3].messages[2].text).toBe("[Folded: read a.ts. Read it again if you need it.]");
});

describe("folding", () => {
  it("lets an 8k window read a larger file to its end, with no model call", async () => {
    const seen = new Set();
    const { server, window } = await windowRig({
      ...small,
      files: { "big.ts": source("big", 900) },
      script: (request) => {
        const { role, text } = request.messages.at(-1);
        for (const [line] of text.matchAll(/const big\d+/g)) seen.add(line);
        const offset = role === "user" ? 1 : Number(/offset=(\d+)/.exec(text)?.[1]);
        return offset ? { calls: [{ name: "read", args: { path: "big.ts", offset } }] } : { text: "Read." };
      },
    });
    await window.send({ text: "Read big.ts" });

    expect(seen.size).toBe(900);
    expect(window.items.at(-1).kind === "folded" ? window.items.at(-2) : window.items.at(-1)).toMatchObject({
      text: "Read.",
    });
    expect(server.requests.filter((request) => request.status !== 200 || asksForSummary(request))).toEqual([]);
    expect(Math.min(...server.requests.map(({ maxTokens }) => maxTokens))).toBeGreaterThan(1000);
    expect(kinds(window, "folded").length).toBeLessThan(server.requests.length / 2 + 1);
  });

  it("keeps a pinned result, and saves a command's output where the stub says", async () => {
    const files = Object.fromEntries(["a", "b", "c", "d"].map((name) => [`${name}.ts`, source(name, 120)]));
    const print = { calls: [{ name: SHELL, args: { command: "node -p \"'needle-7 '.repeat(100)\"" } }] };
    const { server, window } = await windowRig({
      ...small,
      files,
      settings: { approval: "full" },
      script: [read("a.ts"), print, { text: "Ok." }],
    });
    await window.send({ text: "Start" });
    await window.setResultState({ key: kinds(window, "tool")[0].result.key, state: "pinned" });
    server.reply(read("b.ts"), read("c.ts"), read("d.ts"), read("@output/1"), { text: "Ok." });
    await window.send({ text: "Go on" });

    const [folded, fetched] = server.requests.slice(-2);
    expect(textIn(folded)).toContain("const a119");
    expect(textIn(folded)).not.toContain("needle-7 needle-7");
    expect(textIn(folded)).toContain("Saved as @output/1");
    expect(fetched.messages.at(-1).text).toContain("needle-7 needle-7");
  });

  it("fits many large results of one reply into the window", async () => {
    const names = Array.from({ length: 12 }, (_, n) => `f${n}.ts`);
    const files = Object.fromEntries(names.map((name) => [name, source("x", 400)]));
    const script = [{ calls: names.flatMap((name) => read(name).calls) }, { text: "Seen." }];
    const { server, window } = await windowRig({ ...small, files, script });
    await window.send({ text: "Read them all" });
    expect(server.requests.map(({ status }) => status)).toEqual([200, 200]);
  });
});

describe("summaries", () => {
  /** Long answers, which folding cannot shorten. */
  async function talk(turns, summary, options = {}) {
    const rig = await windowRig({
      ...small,
      script: (request) => (asksForSummary(request) ? summary : { text: prose(900) }),
      ...options,
    });
    rig.server.reply(
      { calls: [{ name: "write", args: { path: "notes/plan.md", content: "x" } }] },
      { text: "The port is 7719." },
    );
    await rig.window.send({ text: "Never touch db/. Write the plan." });
    for (let turn = 1; turn <= turns; turn++) await rig.window.send({ text: `Question ${turn}` });
    return rig;
  }

  it("are asked on the cached prefix, and keep the first prompt, the changed files and a way to the rest", async () => {
    const { server, window } = await talk(30, { text: "We talked." });
    const summaries = server.requests.filter(asksForSummary);
    expect(summaries.length).toBeGreaterThan(2);
    expect(summaries.length).toBeLessThan(10);
    for (const { promptTokens, cachedTokens } of summaries) expect(promptTokens - cachedTokens).toBeLessThan(120);
    expect(server.requests.filter(({ status }) => status !== 200)).toEqual([]);
    expect(textIn(server.requests.at(-1))).toMatch(/We talked\..*Never touch db\/\..*notes\/plan\.md/s);
    expect(kinds(window, "user")).toHaveLength(31);
    expect(window.state.stats.totals.requests).toBe(server.requests.length);

    await window.compact();
    server.reply({ calls: [{ name: "grep", args: { pattern: "port is", path: "@output" } }] }, { text: "7719" });
    await window.send({ text: "Which port?" });
    expect(kinds(window, "tool").at(-1).output).toContain("The port is 7719.");
  });

  it("work in mid-turn, and keep the turn's request whole", async () => {
    const request = `Write twelve files. ${prose(300)}End of the request.`;
    let written = 0;
    const write = () => ({ calls: [{ name: "write", args: { path: `f${written++}.md`, content: prose(800) } }] });
    const { server, window } = await windowRig({
      ...small,
      script: (each) =>
        asksForSummary(each) ? { text: "Some are written." } : written < 12 ? write() : { text: "All done." },
    });
    await window.send({ text: request });

    expect(window.items.at(-1)).toMatchObject({ text: "All done." });
    expect(kinds(window, "summary").length).toBeGreaterThan(0);
    expect(server.requests.every((each) => each.status === 200 && textIn(each).includes(request))).toBe(true);
  });

  it.each([
    ["returns nothing", { thinking: "Hmm." }],
    ["fails", { error: { status: 400, body: { error: "no" } } }],
  ])("leave the history as it was when the request %s", async (_, reply) => {
    const { server, window } = await talk(4, reply);
    const before = (await window.inspect()).parts.map(({ text }) => text);
    await expect(window.compact()).rejects.toThrow("Nothing was lost");

    expect(window.state.problem.code).toBe("compactionFailed");
    expect((await window.inspect()).parts.map(({ text }) => text)).toEqual(before);
    expect(server.requests.filter(asksForSummary).length).toBeLessThanOrEqual(2);
  });

  it("leave the history as it was when stopped", async () => {
    const { server, window } = await talk(4, { text: "Half a summ", end: "hang" });
    const compacting = window.compact();
    const request = await server.nextRequest();
    await window.until(() => window.state.run?.phase === "compacting");
    await window.stop();
    await Promise.all([compacting, request.closed]);

    expect(window.state).toMatchObject({ problem: null, run: null });
    expect(readFileSync(window.state.sessionFile, "utf8")).not.toContain('"type":"compaction"');
  });

  it("bring a session from a large window into a small one", async () => {
    const { server, window } = await talk(14, { text: "We talked." }, { contextWindow: 32_768 });
    const { endpoint } = (await window.listServers()).servers[0];
    await window.saveEndpoint({ endpoint: { ...endpoint, contextWindow: 4096 }, key: null });
    const earlier = server.requests.length;
    expect(await window.send({ text: "And now?" })).toEqual({ kept: true });

    expect(
      server.requests.slice(earlier).map(({ promptTokens, maxTokens }) => promptTokens + maxTokens <= 4096),
    ).toEqual([true, true]);
    expect(textIn(server.requests.at(-1))).toContain("Never touch db/");
  });
});

it("refuses a prompt that cannot fit at once, with both sizes", async () => {
  const { server, window } = await windowRig(small);
  expect(await window.send({ text: prose(9000) })).toEqual({ kept: false });
  expect(window.state.problem).toEqual({
    code: "promptTooLarge",
    params: { tokens: expect.toSatisfy((n) => n > 9000), limit: 8192 },
  });
  expect([server.requests, window.items]).toEqual([[], []]);
});

describe("pre-fill", () => {
  const isPrefill = (request) => request.maxTokens === 2;
  const script = (request) => (isPrefill(request) ? { text: "Ok" } : { thinking: prose(200), text: prose(300) });

  async function afterOneTurn(mode, options = {}) {
    const rig = await windowRig({
      flavour: "llamacpp",
      script,
      settings: { mode },
      endpoint: { prefill: null },
      ...options,
    });
    await rig.window.send({ text: "Explain it" });
    return rig;
  }

  it.each(["ghost", "quantum"])("leaves the server only the new prompt to read after %s", async (mode) => {
    const { server, window } = await afterOneTurn(mode);
    await window.until(() => window.state.stats.prefill.requests === 1 && !window.state.prefilling);
    await window.send({ text: "And then?" });

    const [, warming, next] = server.requests;
    expect(warming.messages.at(-1).role).toBe("user");
    expect(next.promptTokens - next.cachedTokens).toBeLessThan(15);
    expect(window.state.stats.totals.requests).toBe(2);
  });

  it.each([
    ["where history only grew", "codex", {}],
    [
      "on a priced server",
      "ghost",
      { endpoint: { prefill: null, prices: { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 } } },
    ],
  ])("is not sent %s", async (_, mode, options) => {
    const { server, window } = await afterOneTurn(mode, options);
    expect(window.state.prefilling).toBe(false);
    await window.send({ text: "And then?" });
    expect(server.requests.slice(0, 2).map(isPrefill)).toEqual([false, false]);
  });

  it("gives way to a prompt", async () => {
    const slow = (request) => (isPrefill(request) ? { text: "Ok", firstByteDelayMs: 20_000 } : script(request));
    const { server, window } = await afterOneTurn("ghost", { script: slow });
    const warming = await server.nextRequest();
    await window.send({ text: "And then?" });
    expect([isPrefill(warming), warming.closedEarly]).toEqual([true, true]);
  });
});

describe("a request that does not fit", () => {
  it("blames the project's instructions where they are the cause, and still answers a greeting", async () => {
    const { window } = await windowRig({ ...small, files: { "AGENTS.md": prose(9000) }, script: [{ text: "Hello." }] });
    await window.send({ text: "Fix the test" });
    expect(window.state.problem.code).toBe("instructionsTooLarge");
    await window.send({ text: "hi" });
    expect(window.items.at(-1).text).toBe("Hello.");
  });

  it("is not assumed from a refusal of a small prompt, which bars no later one", async () => {
    const full = { error: { status: 500, body: { error: { message: "Context size has been exceeded." } } } };
    const { window } = await windowRig({ flavour: "llamacpp", script: [full, { text: "Done." }] });
    await window.send({ text: "Fix the test" });
    expect(window.state.problem).toMatchObject({
      code: "serverError",
      params: { detail: expect.stringContaining("Context size") },
    });
    await window.send({ text: "Fix the test" });
    expect(window.items.at(-1).text).toBe("Done.");
  });
});

it("keeps the first real request through summaries, though a greeting came before it", async () => {
  const script = (request) => ({ text: asksForSummary(request) ? "We talked." : prose(900) });
  const { server, window } = await windowRig({ ...small, script });
  for (const text of ["hi", "Never touch db/."]) await window.send({ text });
  for (let turn = 0; turn < 16; turn++) await window.send({ text: `Question ${turn}. ${prose(100)}` });
  expect(kinds(window, "summary").length).toBeGreaterThan(1);
  expect(textIn(server.requests.at(-1))).toContain("Never touch db/.");
});

it("folds a bulky read as Ghost ends a turn, but not once the model has come back for it", async () => {
  const turn = [{ thinking: "Look.", ...read("a.ts") }, { text: "Seen." }];
  const files = { "a.ts": source("a", 500) };
  const { server, window } = await windowRig({
    files,
    settings: { mode: "ghost" },
    script: [...turn, ...turn, ...turn],
  });
  for (const text of ["One", "Two", "Three"]) await window.send({ text });
  expect(kinds(window, "tool").map(({ result }) => result.state)).toEqual(["folded", "whole", "whole"]);
  expect(server.requests.at(-1).messages.at(-1).text).toBe("[Unchanged since you read it above.]");
});
