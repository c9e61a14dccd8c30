import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { sourceLines } from "../../scripts/bench/material.ts";
import { after, call, roundOf, runOf, say, teamRig, write } from "../support/team-rig.ts";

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
