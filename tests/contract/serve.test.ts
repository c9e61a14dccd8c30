// `kochab serve`, `kochab inbox` and `kochab teammates`, as real processes.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { Agent } from "../../runtime/protocol/agents.ts";
import { setTarget, targetState } from "../../runtime/sandbox/store.ts";
import { saveAgent } from "../../runtime/storage/agents.ts";
import { answerInbox, inboxItems } from "../../runtime/teammates/inbox.ts";
import { savedRoutines, setNextTime } from "../../runtime/teammates/routines.ts";
import { savedRun, sendMessage } from "../../runtime/teammates/runs.ts";
import { isSchedulerRunning } from "../../runtime/teammates/scheduler-lock.ts";
import { savedTeammates, targetKeyOf } from "../../runtime/teammates/store.ts";
import { ACP_FIXTURE } from "../support/outside-agent.ts";
import { expectEnded, PATIENT, TREE_SCRIPT, treeIds } from "../support/processes.ts";
import { runCli } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";
import { CONTAINER, canRunTargets, startTargets } from "../support/targets.ts";
import { teammateRig } from "../support/teammates.ts";

// Each test starts many processes, which is slow on Windows.
vi.setConfig({ testTimeout: 90_000 });

const shell = (command) => ({ name: SHELL, args: { command } });
const COUNT = 'require("fs").appendFileSync("count", process.argv[2] ?? "x");';
const results = ({ messages }) => messages.flatMap(({ role, text }) => (role === "tool" ? text : []));

async function office(options = {}) {
  const rig = await teammateRig({ ...options, files: { "count.cjs": COUNT, ...options.files } });
  const { scratch } = rig;
  /** Gives the function that kills it, with SIGKILL. */
  function serve(args = [], env = {}) {
    const stop = new AbortController();
    const ended = runCli(scratch, ["serve", ...args], { kill: stop.signal, env });
    const kill = () => {
      stop.abort();
      return ended;
    };
    onTestFinished(kill);
    return kill;
  }
  const read = (name) =>
    existsSync(join(scratch.workspace, name)) ? readFileSync(join(scratch.workspace, name), "utf8") : "";
  return {
    ...rig,
    serve,
    read,
    useOutsideAgent: (kind, ...args) =>
      saveAgent(
        rig.db,
        Agent.parse({ id: rig.ada.agent, name: "Ada", runtime: { kind, command: process.execPath, args } }),
      ),
    cli: (...args) => runCli(scratch, args),
    tell: (text) => sendMessage(rig.db, rig.ada.id, text),
  };
}

it("runs a routine from a file on time, with a key that commands never see, and alone in its data folder", async () => {
  const script = [{ calls: [shell("node env.cjs")] }, { text: "全部通过" }];
  const files = { "env.cjs": 'console.log("key:", process.env.KOCHAB_API_KEY)' };
  const { server, scratch, db, serve, cli, reaches } = await office({ script, files, apiKey: "sk-secret" });
  const definition = {
    name: "ada",
    job: "看好测试",
    workspace: ".",
    agent: { model: { url: server.url, id: "m" }, approval: "full" },
    routines: [{ prompt: "Run the tests.", schedule: { time: "09:00", weekdays: ["mon"], timeZone: "Asia/Tokyo" } }],
  };
  scratch.write({ "ada.json": Buffer.from(`\uFEFF${JSON.stringify(definition)}\r\n`, "utf16le") });
  expect((await cli("teammates", "apply", "ada.json")).stdout).toContain("mon at 09:00 (Asia/Tokyo), next");

  const kill = serve(["--key-for", server.url], { KOCHAB_API_KEY: "sk-secret" });
  await expect.poll(() => isSchedulerRunning(db), PATIENT).toBe(true);
  expect(await cli("serve")).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("already runs") });
  const dueAt = Date.now() + 300;
  setNextTime(db, savedRoutines(db)[0].id, dueAt);
  expect((await reaches(1, "done")).startedAt).toBeGreaterThanOrEqual(dueAt);
  expect(server.requests[0].system).toContain("看好测试");
  expect(server.requests[0].messages[0].text).toMatch(/^\[Routine, \w{3} [\d-]{10} \d\d:\d\d\] Run the tests\.$/);
  expect(results(server.requests[1])).toEqual(["key: undefined"]);

  expect((await cli("teammates")).stdout).toBe("ada: idle, 1 unread");
  // Applying it again keeps the routine's history.
  expect((await cli("teammates", "apply", "ada.json")).stdout).toMatch(/done\n +全部通过/);
  await kill();
  expect(isSchedulerRunning(db)).toBe(false);
});

it("refuses a bad file or command with its cause, and changes nothing", async () => {
  const { scratch, db, ada, cli } = await office();
  const routines = [{ prompt: "Go", schedule: { time: "09:00", timeZone: "Mars/Olympus" } }];
  scratch.write({ "bad.json": JSON.stringify({ name: "Ada", job: "New", workspace: ".", routines, budget: 5 }) });
  const { stderr, exitCode } = await cli("teammates", "apply", "bad.json");
  expect([exitCode, stderr]).toEqual([1, expect.stringMatching(/"budget".*time zone/s)]);
  expect(savedTeammates(db)).toEqual([ada]);
  expect((await cli("teammates", "tell", "Bo", "Hi")).stderr).toContain("No teammate is called “Bo”");
  expect((await cli("inbox", "7", "allow")).stderr).toContain("no longer waits");
  expect((await runCli(scratch, ["serve"], { env: { KOCHAB_API_KEY: "k" } })).stderr).toContain("--key-for");
});

it("keeps an approval across a kill, then runs what was shown once, between its neighbours", async () => {
  const write = (path) => ({ name: "write", args: { path, content: "1" } });
  const calls = [write("a.txt"), shell("node count.cjs"), write("b.txt")];
  const { server, serve, cli, read, nextItem, reaches } = await office({ script: [{ calls }, { text: "Counted." }] });
  expect((await cli("teammates", "tell", "ada", "Count")).stderr).toContain("Nothing runs teammates");
  const kill = serve();
  await nextItem();
  const listing = "1: Ada asks to use SHELL.\n  | node count.cjs\n  kochab inbox 1 allow|always|deny";
  expect((await cli("inbox")).stdout).toBe(listing.replace("SHELL", SHELL));
  expect((await kill()).stderr).toContain("Ada asks");

  const killAgain = serve();
  expect((await cli("inbox", "1", "yes")).stderr).toContain("allow, always, deny");
  expect(read("count")).toBe("");
  const answers = await Promise.all([cli("inbox", "1", "allow"), cli("inbox", "1", "allow")]);
  expect(answers.map(({ exitCode }) => exitCode).sort()).toEqual([0, 1]);
  expect(await reaches(1, "done")).toMatchObject({ result: "Counted.", crashes: 0 });
  expect([read("a.txt"), read("count"), read("b.txt")]).toEqual(["1", "x", "1"]);
  expect(server.requests.map(({ messages }) => messages.map(({ role }) => role).join())).toEqual([
    "user",
    "user,assistant,tool,tool,tool",
  ]);
  expect((await killAgain()).stderr).not.toContain("Ada asks");
});

it("asks again where the approved change is no longer what would happen, and keeps a denial and a choice", async () => {
  const edit = { name: "edit", args: { path: "a.txt", oldText: "old", newText: "new" } };
  const choice = { name: "ask_choice", args: { question: "Which?", options: ["Red", "Blue"] } };
  const script = [{ calls: [edit] }, { calls: [choice] }, { text: "Blue." }];
  const rig = await office({ script, files: { "a.txt": "old\n" }, approval: "ask" });
  const { server, scratch, serve, cli, tell, read, nextItem, reaches } = rig;
  async function answerWhileDown(id, ...words) {
    const kill = serve();
    const item = await nextItem(id - 1);
    await kill();
    await cli("inbox", String(id), ...words);
    return item.matter;
  }
  tell("Edit");
  await answerWhileDown(1, "allow");
  scratch.write({ "a.txt": "mine\nold\n" });
  expect((await answerWhileDown(2, "deny", "Leave", "it")).request.diff).toContain("mine");
  expect(await answerWhileDown(3, "2")).toMatchObject({ options: ["Red", "Blue"] });
  serve();
  await reaches(1, "done");
  expect(read("a.txt")).toBe("mine\nold\n");
  expect(results(server.requests[2])).toEqual([expect.stringMatching(/^Denied.*Leave it/), "The user chose: Blue"]);
});

it("replaces a file that the model read before the kill", async () => {
  const script = [
    { calls: [{ name: "read", args: { path: "a.txt" } }] },
    { calls: [{ name: "write", args: { path: "a.txt", content: "new" } }] },
    { text: "Done." },
  ];
  const { db, serve, tell, read, nextItem, reaches } = await office({
    script,
    files: { "a.txt": "old" },
    approval: "ask",
  });
  tell("Rewrite");
  const kill = serve();
  const { id } = await nextItem();
  await kill();
  answerInbox(db, { id, decision: "allow" });
  serve();
  await reaches(1, "done");
  expect(read("a.txt")).toBe("new");
});

it("never runs the call of a run that was stopped while no worker ran", async () => {
  const script = [{ calls: [shell("node count.cjs")] }, { text: "Fine." }];
  const { server, serve, cli, tell, read, nextItem, reaches } = await office({ script });
  tell("Count");
  const kill = serve();
  await nextItem();
  await kill();
  await cli("inbox", "1", "allow");
  await cli("teammates", "stop", "Ada");
  tell("Never mind");
  serve();
  await reaches(2, "done");
  const texts = server.requests[1].messages.map(({ text }) => text);
  expect([texts[2], texts.at(-1), read("count")]).toEqual([expect.stringContaining("was ended"), "Never mind", ""]);
});

it("ends a command with the scheduler, tells the model of its unknown outcome, and asks before a repeat", async () => {
  const command = shell("node deploy.cjs");
  const files = { "deploy.cjs": `if (!process.argv[2]) ${COUNT}${TREE_SCRIPT}` };
  const script = [{ calls: [command, shell("node count.cjs y")] }, { calls: [command] }, { text: "Left it." }];
  const { server, scratch, db, serve, tell, read, nextItem, reaches } = await office({
    script,
    files,
    approval: "full",
  });
  tell("Deploy");
  const kill = serve();
  const ids = await treeIds(scratch.workspace);
  await kill();
  await expectEnded(ids);

  serve();
  const { id, matter } = await nextItem();
  expect(matter.request).toMatchObject({ reason: "repeat", subject: "node deploy.cjs" });
  expect(results(server.requests[1])).toEqual([
    expect.stringContaining("outcome is unknown"),
    expect.stringContaining("did not run"),
  ]);
  answerInbox(db, { id, decision: "deny" });
  await reaches(1, "done");
  expect(read("count")).toBe("x");
});

it("starts an outside agent again only with leave, since it does not know what it was doing", async () => {
  const files = { "agent.cjs": `if (!process.argv[2]) ${COUNT}${TREE_SCRIPT}` };
  const { scratch, db, serve, tell, read, nextItem, reaches, useOutsideAgent } = await office({ files });
  useOutsideAgent("command", "agent.cjs");
  tell("Deploy");
  let kill = serve();
  const ids = await treeIds(scratch.workspace);
  await kill();
  await expectEnded(ids);

  kill = serve();
  const { id, matter } = await nextItem();
  expect([matter.request, read("count")]).toMatchObject([{ reason: "repeat", subject: "Deploy" }, "x"]);
  await kill();
  scratch.write({ "agent.cjs": "process.stdin.pipe(process.stdout)" });
  answerInbox(db, { id, decision: "allow" });
  serve();
  expect((await reaches(1, "done")).result).toMatch(/Deploy[\s\S]*outcome is unknown/);
});

it("keeps an outside agent's approval across a kill, for the one call that was shown", async () => {
  const { db, serve, tell, nextItem, reaches, useOutsideAgent } = await office();
  useOutsideAgent("acp", ACP_FIXTURE, "--goes-on");
  const ask = (toolCallId) => ({ ask: { toolCallId, kind: "execute", title: "Run", rawInput: { command: "deploy" } } });
  tell(JSON.stringify([ask("a"), { say: "Once." }, ask("b"), { say: "Twice." }]));
  const kill = serve();
  const first = await nextItem();
  await kill();
  answerInbox(db, { id: first.id, decision: "allow" });
  serve();
  const { id, matter } = await nextItem(first.id);
  expect(matter.request).toMatchObject({ id: "b", reason: "command", subject: "deploy" });
  answerInbox(db, { id, decision: "deny" });
  expect((await reaches(1, "done")).result).toBe("Once.");
});

it.runIf(canRunTargets)("works in a container of its own, unasked, whose files outlast each worker", async () => {
  const targets = await startTargets();
  onTestFinished(targets.close);
  const count = { calls: [shell("echo x >> count; wc -l < count")] };
  // A host that is not listed is never looked up.
  const fetch = { calls: [shell("for name in a b a; do wget -qO- http://$name.example.test/; done")] };
  const { server, scratch, db, ada, serve, tell, read, reaches, useOutsideAgent } = await office({
    script: [count, { text: "1" }, count, fetch, { text: "2" }],
  });
  const cli = (...args) => runCli(scratch, ["teammates", ...args], { env: targets.env });
  scratch.write({
    "ada.json": JSON.stringify({ name: "Ada", job: "Count", workspace: ".", agent: "Ada", target: CONTAINER }),
  });
  expect((await cli("apply", "ada.json")).stdout).toContain("Target: podman");
  tell("Count");
  tell("Count again");
  const kill = serve([], targets.env);
  await reaches(1, "done");
  await reaches(2, "done");
  expect([results(server.requests[3]), read("count")]).toEqual([["1", "2"], ""]);

  expect((await runCli(scratch, ["inbox"])).stdout).toMatch(/a\.example\.test\n.*inbox 1 allow\|deny[\s\S]*b\.example/);
  expect((await kill()).stderr.match(/kept from a host/g)).toHaveLength(1);
  await runCli(scratch, ["inbox", "1", "allow"]);
  await runCli(scratch, ["inbox", "2", "deny"]);
  expect([targetState(db, targetKeyOf(ada.id)), inboxItems(db)]).toMatchObject([
    { target: { allowedHosts: ["a.example.test"] }, refusals: [] },
    [],
  ]);

  useOutsideAgent("command", "count.cjs");
  tell("Count outside");
  serve([], targets.env);
  expect([(await reaches(3, "failed")).problem.code, read("count")]).toEqual(["targetOutsideAgent", ""]);

  setTarget(db, targetKeyOf(ada.id), { ...CONTAINER, host: "down" });
  tell("Count later");
  await expect
    .poll(() => savedRun(db, 4), PATIENT)
    .toMatchObject({ retries: 1, problem: { code: "targetUnreachable" } });
  await cli("stop", "Ada");

  expect((await cli("remove", "Ada")).stderr).toContain("--with-container");
  expect((await cli("remove", "Ada", "--with-container")).exitCode).toBe(0);
  expect(await targets.podman("ps", "--all", "--quiet")).toBe("");
});

it("gives up on a worker that keeps dying, and says so once", async () => {
  const { scratch, db, serve, tell, reaches } = await office();
  scratch.write({
    "../pi/extensions/die.js":
      "export default (pi) => pi.on('agent_start', () => process.kill(process.pid, 'SIGKILL'));",
  });
  tell("Go");
  serve();
  expect((await reaches(1, "failed")).problem).toEqual({ code: "teammateCrashed", params: { times: 3 } });
  expect(inboxItems(db)).toHaveLength(1);
});
