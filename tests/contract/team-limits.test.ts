import { copyFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { call, HANG, outsider, roundOf, runOf, say, teamRig, write } from "../support/team-rig.ts";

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
