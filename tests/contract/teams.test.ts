import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { sourceLines } from "../../scripts/bench/material.ts";
import { type HeadlessWindow, openHeadlessWindow } from "../support/headless-window.ts";
import { type RigOptions, windowRig } from "../support/rig.ts";
import type { Reply } from "../support/scripted-server/index.ts";
import { seedTeam, type TeamSeed, whoAsks } from "../support/teams.ts";

type Line = Reply | (() => Promise<Reply>);

const say = (text: string): Reply => ({ text });
const call = (name: string, args: object): Reply => ({ calls: [{ name, args }] });
const write = (path: string, content: string) => call("write", { path, content });
const outsider = (code: string): TeamSeed["agents"][string] => ({
  runtime: { kind: "command", command: process.execPath, args: ["-e", `console.log("ok"); ${code}`] },
});
const HANG: Reply = { text: "Working", end: "hang" };

/** Each agent says its own lines in order. */
async function teamRig(lines: Record<string, Line[]>, seed: Partial<TeamSeed> = {}, options: RigOptions = {}) {
  const rig = await windowRig({
    ...options,
    script(request) {
      const line = lines[whoAsks(request)]?.shift() ?? { error: { status: 400, body: "Out of lines" } };
      return typeof line === "function" ? line() : line;
    },
  });
  const agents = { ...Object.fromEntries(Object.keys(lines).map((name) => [name, {}])), ...seed.agents };
  const team = seedTeam(rig.scratch.dataFolder, { ...seed, agents });
  await rig.window.configure({ team: team.id, agent: team.conductor });
  return {
    ...rig,
    asked: (name: string) => rig.server.requests.filter((request) => whoAsks(request) === name),
    read: (path: string) => readFileSync(join(rig.scratch.workspace, path), "utf8"),
  };
}

const roundOf = (window: HeadlessWindow) => window.state.rounds.at(-1);
const runOf = (window: HeadlessWindow, name: string) => roundOf(window)?.runs.findLast(({ agent }) => agent === name);
const after = (event: () => Promise<unknown>, reply: Reply) => () => event().then(() => reply);

test("a conductor gives tasks, hears the results and concludes; the changes rewind", async () => {
  const both = () => vi.waitUntil(() => asked("Ann").length > 0 && asked("审查员").length > 0, 20_000);
  const { window, server, scratch, asked, read } = await teamRig(
    {
      Lead: [say("@Ann write a.txt\n@审查员 write b.txt"), say("Both are written.")],
      Ann: [after(both, write("a.txt", "a")), say(`Wrote it. ${sourceLines(1, 200).join("\n")}`)],
      审查员: [after(both, write("b.txt", "b")), say("写好了。请 @Ann 检查。")],
    },
    { agents: { Ann: { description: "Writes files" } } },
    { contextWindow: 8192 },
  );
  await window.send({ text: "Make two files" });

  const [first, second] = asked("Lead");
  expect(first?.system).toContain("- Ann: Writes files");
  expect(second?.system).toBe(first?.system);
  expect(second?.messages.at(-1)?.text).toMatch(/Ann, done.*@output\/1.*Changed: a.txt.*写好了.*It suggests Ann/s);
  expect(second?.promptTokens).toBeLessThan(3000);
  expect(asked("Ann")[0]?.messages).toMatchObject([{ text: "write a.txt" }]);
  expect(server.requests.flatMap(({ tools }) => tools.map(({ name }) => name))).not.toContain("handoff");
  expect(window.items.map(({ kind }) => kind)).toEqual(["user", "text", "text"]);
  expect(runOf(window, "Ann")).toMatchObject({ after: window.items[1]?.id, clashes: [] });

  const spent = server.requests.reduce((sum, { promptTokens, outputTokens }) => sum + promptTokens + outputTokens, 0);
  expect(roundOf(window)?.runs.reduce((sum, { tokens }) => sum + (tokens ?? 0), 0)).toBe(spent);
  expect(window.state.stats?.totals.total).toBe(spent);
  expect((await window.usageHistory({ by: "project" }))[0]?.totals.total).toBe(spent);

  const [artifact] = await window.listArtifacts();
  expect(artifact).toMatchObject({ path: roundOf(window)?.artifact, title: "Make two files" });
  expect(read(artifact?.path ?? "")).toBe("Both are written.\n");
  await window.watchRun({ runId: runOf(window, "Ann")?.id ?? "" });
  expect(window.state.watchedRun?.items.map(({ kind }) => kind)).toEqual(["user", "tool", "text"]);

  const turnId = window.items[0]?.id ?? "";
  expect(window.state.changes[0]?.files.map(({ path }) => path).sort()).toEqual(["a.txt", "b.txt"]);
  await window.rewind({ turnId, files: true, conversation: true, onConflict: "ask" });
  expect(["a.txt", "b.txt"].filter((path) => existsSync(join(scratch.workspace, path)))).toEqual([]);
  expect(window.state.rounds).toEqual([]);
});

test("a server with one slot takes one member at a time", async () => {
  const lines = { Lead: [say("@Ann one\n@Bob two"), say("Done.")], Ann: [say("1")], Bob: [say("2")] };
  const { window } = await teamRig(lines, {}, { flavour: "llamacpp" });
  await window.send({ text: "Go" });
  expect(runOf(window, "Bob")).toMatchObject({
    state: "done",
    waits: [{ reason: "server", to: runOf(window, "Ann")?.endedAt }],
  });
});

test("approvals come one at a time with the member's name, and only silence is a hang", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const { window, asked, read } = await teamRig(
    {
      Lead: [say("@Ann a\n@Bob b\n@Cy c"), say("Done.")],
      Ann: [write("Ann.txt", "a"), say("ok")],
      Bob: [write("Bob.txt", "b"), say("ok")],
      Cy: [HANG],
    },
    { agents: { Ann: { approval: "ask" }, Bob: { approval: "ask" } } },
  );
  const sent = window.send({ text: "Go" });
  await window.until(() => ["Ann", "Bob"].every((name) => runOf(window, name)?.waits[0]?.reason === "approval"));
  await window.watchRun({ runId: runOf(window, "Cy")?.id ?? "" });
  await window.until(() => window.state.watchedRun?.items.length === 2);
  vi.advanceTimersByTime(601_000);
  for (const _ of ["Ann", "Bob"]) {
    const { id = "", member, subject } = window.state.approval ?? {};
    expect(subject).toBe(`${member}.txt`);
    await window.answerApproval({ id, decision: "allow" });
    await window.until(() => window.state.approval?.id !== id);
  }
  await sent;
  expect(read("Ann.txt") + read("Bob.txt")).toBe("ab");
  expect(asked("Lead")[1]?.messages.at(-1)?.text).toMatch(/Cy, failed: c]\nIt showed no sign of work/);
});

test("a command and a file tool that change one file are reported, and rewind to before both", async () => {
  const script = `import fs from "node:fs";
    fs.writeFileSync("x.txt", "Ann");
    setInterval(() => fs.existsSync("y.txt") && process.exit(), 20);`;
  const changed = () => vi.waitUntil(() => read("x.txt") === "Ann", 20_000);
  const { window, asked, read } = await teamRig(
    {
      Lead: [say("@Ann a\n@Bob b"), say("Done.")],
      Ann: [call(process.platform === "win32" ? "powershell" : "bash", { command: "node slow.mjs" }), say("ok")],
      Bob: [
        call("read", { path: "x.txt" }),
        after(changed, write("x.txt", "Bob")),
        call("read", { path: "x.txt" }),
        write("x.txt", "Bob"),
        write("y.txt", "y"),
        say("ok"),
      ],
    },
    { agents: { Lead: { approval: "full" }, Ann: { approval: "full" } } },
    { files: { "x.txt": "old", "slow.mjs": script }, settings: { approval: "full" } },
  );
  await window.send({ text: "Go" });
  expect(runOf(window, "Ann")?.clashes).toContainEqual({ path: "x.txt", agent: "Bob" });
  expect(asked("Lead")[1]?.messages.at(-1)?.text).toContain("have it checked: x.txt (Ann)");
  await window.rewind({ turnId: window.items[0]?.id ?? "", files: true, conversation: false, onConflict: "overwrite" });
  expect(read("x.txt")).toBe("old");
});

test("one run can be stopped and retried while another goes on, and so can the round", async () => {
  const { window, asked } = await teamRig({
    Lead: [say("@Ann a\n@Bob b"), say("Done.")],
    Ann: [HANG, say("A")],
    Bob: [HANG, say("B")],
  });
  const sent = window.send({ text: "Go" });
  await vi.waitUntil(() => asked("Ann").length + asked("Bob").length === 2, 20_000);
  await window.until(() => runOf(window, "Ann"));
  const runId = runOf(window, "Ann")?.id ?? "";
  await window.stopRun({ runId });
  await window.until(() => runOf(window, "Ann")?.state === "stopped");
  await window.retryRun({ runId });
  await window.until(() => runOf(window, "Ann")?.state === "done");
  await expect(window.retryRun({ runId })).rejects.toThrow("Only an unfinished run");
  await window.stop();
  await sent;
  expect([roundOf(window)?.state, window.state.run]).toEqual(["stopped", null]);
  await window.retry();
  expect(roundOf(window)?.state).toBe("concluded");
  expect([asked("Ann").length, asked("Bob").length]).toEqual([2, 2]);
  expect(asked("Lead")[1]?.messages.at(-1)?.text).toMatch(/Ann, done: a]\nA.*Bob, done: b]\nB/s);
});

test("a restart keeps finished results, and Retry runs only the rest", async () => {
  const lines = { Lead: [say("@Ann a\n@Bob b"), say("Done.")], Ann: [say("A")], Bob: [HANG, say("B")] };
  const { window, scratch, asked } = await teamRig(lines);
  const sent = window.send({ text: "Go" });
  await window.until(() => runOf(window, "Ann")?.state === "done");
  await vi.waitUntil(() => asked("Bob").length === 1, 20_000);
  // The file as a crash would leave it.
  const sessionFile = `${window.memory.sessionFile}.copy.jsonl`;
  copyFileSync(window.memory.sessionFile ?? "", sessionFile);
  await Promise.all([window.stop(), sent]);

  const reopened = await openHeadlessWindow(scratch, { ...window.memory, sessionFile });
  onTestFinished(() => reopened.close());
  expect(roundOf(reopened)).toMatchObject({
    state: "interrupted",
    runs: [{}, { result: "A" }, { state: "interrupted" }],
  });
  await reopened.retry();
  expect(roundOf(reopened)?.state).toBe("concluded");
  expect(asked("Ann")).toHaveLength(1);
  expect(asked("Lead")[1]?.messages.at(-1)?.text).toMatch(/Ann, done: a]\nA.*Bob, done: b]\nB/s);
});

test("a token budget stops a member in mid-run, and the summary costs no request", async () => {
  const listings = Array.from({ length: 30 }, (_, at) => call("find", { pattern: `${at}` }));
  const { window, asked, read } = await teamRig(
    { Lead: [say("@Ann look around")], Ann: listings },
    { maxTokens: 3000 },
  );
  await window.send({ text: "Go" });
  expect(roundOf(window)).toMatchObject({ state: "halted", guard: "tokens" });
  expect(read(roundOf(window)?.artifact ?? "")).toContain("**Ann** (stopped): look around");
  expect(asked("Lead")).toHaveLength(1);
  expect(asked("Ann").length).toBeLessThan(6);
});

test("the budget holds for a conductor that does the work itself", async () => {
  const listings = Array.from({ length: 30 }, (_, at) => call("find", { pattern: `${at}` }));
  const { window, asked } = await teamRig({ Lead: listings, Ann: [] }, { maxTokens: 3000 });
  await window.send({ text: "Go" });
  expect(roundOf(window)).toMatchObject({ state: "halted", guard: "tokens" });
  expect(asked("Lead").length).toBeLessThan(6);
});

test("a conductor that fails on the results is given them once more, and no member runs again", async () => {
  const refusal = { error: { status: 400, body: "No" } };
  const { window, asked } = await teamRig({ Lead: [say("@Ann a"), refusal, say("Done.")], Ann: [say("Result A")] });
  await window.send({ text: "Go" });
  expect(roundOf(window)?.state).toBe("failed");
  await window.retry();
  expect(roundOf(window)?.conclusion).toBe("Done.");
  expect(JSON.stringify(asked("Lead").at(-1)?.messages).match(/Result A/g)).toHaveLength(1);
});

test("a conclusion that cannot be saved is reported, and stays in the conversation", async () => {
  const lines = { Lead: [say("@Ann a"), say("Done.")], Ann: [say("A")] };
  const { window } = await teamRig(lines, {}, { files: { ".kochab": "a file" } });
  await window.send({ text: "Go" });
  expect(window.items.slice(-2)).toMatchObject([{ text: "Done." }, { problem: { code: "artifactNotSaved" } }]);
  expect(await window.listArtifacts()).toEqual([]);
});

test("the user can address a member, and the conductor learns of it later", async () => {
  const { window, asked } = await teamRig({ Lead: [say("She said 4.")], "Ann Lee": [say("4")] });
  await window.send({ text: "@ann lee what is 2+2?" });
  expect(roundOf(window)).toMatchObject({ state: "concluded", runs: [{ result: "4", after: window.items[0]?.id }] });
  await window.send({ text: "What did she say?" });
  expect(asked("Lead")[0]?.messages.at(-1)?.text).toMatch(/Ann Lee, done.*\n4.*What did she say/s);
  expect(await window.listArtifacts()).toEqual([]);
});

test("in a group a task is handed on with no more permission and no cycle, and a choice waits", async () => {
  const { window, asked } = await teamRig(
    {
      Ann: [call("handoff", { agent: "@bob", task: "write it" }), say("Bob has it."), say("Blue.")],
      Bob: [
        call("handoff", { agent: "Ann", task: "you do it" }),
        call("ask_choice", { question: "Colour?", options: ["red"] }),
        call("ask_choice", { question: "Colour?", options: ["red", "blue"] }),
        write("c.txt", "blue"),
        say("It is blue."),
      ],
    },
    { conductor: null, agents: { Ann: { approval: "ask" }, Bob: { approval: "full" } } },
    { settings: { approval: "full" } },
  );
  expect(await window.send({ text: "Anyone?" })).toEqual({ kept: false });
  expect(window.state.problem).toEqual({ code: "mentionNeeded", params: { names: "@Ann, @Bob" } });

  const sent = window.send({ text: "@Ann pick a colour" });
  await window.until(() => window.state.choice);
  expect(window.state.choice).toMatchObject({ asker: "Bob", options: ["red", "blue"] });
  await window.answerChoice({ id: window.state.choice?.id ?? "", option: 1 });
  await window.until(() => window.state.approval);
  await window.answerApproval({ id: window.state.approval?.id ?? "", decision: "allow" });
  await sent;
  const results = asked("Bob")
    .at(-1)
    ?.messages.filter(({ role }) => role === "tool");
  expect(results?.map(({ text }) => text).join("\n")).toMatch(/handoff.*2 to 6.*chose: blue.*Created c.txt/s);
  await window.send({ text: "@Ann which was it?" });
  expect(asked("Ann").at(-1)?.messages[0]?.text).toMatch(/It is blue.*which was it/s);
});

test("a team that cannot work is refused", async () => {
  const { window } = await teamRig({ Lead: [], Ann: [] });
  const team = { name: "New", conductor: "Lead", members: ["Ann"], parallel: 3, maxTokens: null, maxCost: null };
  const refusal = async (changes: object) => (await window.saveTeam({ ...team, ...changes }))?.code;
  expect(await refusal({ name: "crew" })).toBe("teamNameTaken");
  expect(await refusal({ name: "Ｃｒｅｗ" })).toBe("teamNameTaken");
  expect(await refusal({ members: ["Ann", "Lead"] })).toBe("teamRepeatsAgent");
  expect(await refusal({ members: ["Nobody"] })).toBe("teamAgentGone");
  expect(await refusal({ conductor: null })).toBe("groupSize");
  expect(await refusal({})).toBeUndefined();
  await window.removeTeam({ id: "crew" });
  expect([(await window.listTeams()).length, window.state.settings.team]).toEqual([1, null]);
});

test("a member knows which task of a sentence is its own, and a recap of the work starts no more", async () => {
  const recap = "All done, thanks to @Bob.\n- **@Ann** fixed a.ts\n- @Bob: 已完成测试";
  const { window, asked } = await teamRig({
    Lead: [say("I will have @Ann fix a.ts while @Bob tests b.ts."), say(recap)],
    Ann: [say("A")],
    Bob: [say("B")],
  });
  await window.send({ text: "Go" });
  expect(roundOf(window)).toMatchObject({ state: "concluded", conclusion: recap });
  expect(asked("Bob")).toMatchObject([{ system: expect.stringContaining("You are Bob") }]);
});

test("what the user saves while an outside member works is never taken back unasked", async () => {
  const wait = `fs.writeFileSync("own.txt", "Out"); setInterval(() => fs.existsSync("end") && process.exit(), 20)`;
  const saved = Promise.withResolvers<Reply>();
  const edit = (path: string) => call("edit", { path, oldText: "old", newText: "Ann" });
  const { window, scratch, read } = await teamRig(
    { Lead: [say("@Out a\n@Ann b"), say("Done.")], Ann: [() => saved.promise, edit("hers.txt"), say("ok")] },
    { agents: { Out: outsider(wait) } },
    { files: { "both.txt": "old", "hers.txt": "old", "mine.txt": "old" } },
  );
  const at = (path: string) => join(scratch.workspace, path);
  const sent = window.send({ text: "Go" });
  await vi.waitUntil(() => existsSync(at("own.txt")), 20_000);
  for (const path of ["both.txt", "mine.txt"]) writeFileSync(at(path), "old, and mine");
  saved.resolve(edit("both.txt"));
  await window.until(() => runOf(window, "Ann")?.state === "done");
  writeFileSync(at("end"), "");
  await sent;

  const turnId = window.items[0]?.id ?? "";
  for (const path of ["both.txt", "mine.txt", "hers.txt"])
    await window.revertChange({ turnId, path, onConflict: "ask" });
  expect(["both.txt", "mine.txt", "hers.txt"].map(read)).toEqual(["Ann, and mine", "old, and mine", "old"]);
});

test("with no tools for the conversation, no member has any", async () => {
  const { window, asked } = await teamRig(
    { Lead: [say("@Ann a\n@Out b"), say("Done.")], Ann: [say("A")] },
    { agents: { Out: outsider("") } },
  );
  await window.configure({ chat: true });
  await window.send({ text: "Go" });
  expect(asked("Ann")).toMatchObject([{ tools: [] }]);
  expect(runOf(window, "Out")?.problem?.code).toBe("runtimeHasTools");
});

test("search finds a member's result, and a fork keeps its transcript when the original is erased", async () => {
  const { window } = await teamRig({ Lead: [say("@Ann a"), say("Done.")], Ann: [say("A quokka.")] });
  await window.listProjects();
  await window.send({ text: "Go" });
  const [runId, file] = [runOf(window, "Ann")?.id ?? "", window.state.sessionFile ?? ""];
  await expect
    .poll(() => window.searchSessions({ query: "quokka" }), { timeout: 15_000 })
    .toMatchObject([{ kind: "text", itemId: `run:${runId}` }]);

  await window.fork({ turnId: window.items[0]?.id ?? "" });
  await window.deleteSession({ file });
  await window.emptyTrash();
  await window.watchRun({ runId });
  await window.until(() => window.state.watchedRun);
  expect(window.state.watchedRun?.items).toMatchObject([{ text: "a" }, { text: "A quokka." }]);
});
