import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { isRunning } from "../support/processes.ts";
import { runCli, windowRig } from "../support/rig.ts";

const run = (command, more = {}) => ({ name: "bash", args: { command, ...more } });
const CALLS = {
  read: { name: "read", args: { path: "a.txt" } },
  write: { name: "write", args: { path: "b.txt", content: "x" } },
  other: run("node -v"),
};
const files = { "a.txt": "text" };

/** Makes one call, answers its card if there is one, and gives the card's reason or else the call's status. */
async function outcomeOf({ window, server }, call, decision = "deny") {
  server.reply({ calls: [call] }, { text: "Done." });
  const turn = window.send({ text: "Do it" });
  const asked = await Promise.race([
    turn.then(() => null),
    window.until(() => window.state.approval).then(() => window.state.approval),
  ]);
  if (asked) await window.answerApproval({ id: asked.id, decision });
  await turn;
  return asked ? `asks: ${asked.reason}` : window.items.findLast(({ kind }) => kind === "tool").status;
}

it.each([
  ["ask", ["done", "asks: write", "asks: command"]],
  ["balanced", ["done", "done", "asks: command"]],
  ["full", ["done", "done", "done"]],
])("%s treats a read, a write and a command as the table says", async (approval, expected) => {
  const rig = await windowRig({ files, settings: { approval } });
  const outcomes = [];
  for (const call of Object.values(CALLS)) outcomes.push(await outcomeOf(rig, call));
  expect(outcomes).toEqual(expected);
});

it.skipIf(process.platform === "win32")("runs a read-only command without a card", async () => {
  expect(await outcomeOf(await windowRig({ files, settings: { approval: "ask" } }), run("cat a.txt | wc -l"))).toBe(
    "done",
  );
});

it("keeps a grant for one exact command in one project, until it is revoked", async () => {
  const rig = await windowRig();
  const { window, scratch } = rig;
  expect(await outcomeOf(rig, CALLS.other, "always")).toBe("asks: command");
  expect(await outcomeOf(rig, CALLS.other)).toBe("done");
  expect(await outcomeOf(rig, run("node -v && node -v"))).toBe("asks: command");

  const other = join(scratch.root, "other");
  mkdirSync(other);
  await window.newSession({ workspace: other });
  expect(await outcomeOf(rig, CALLS.other)).toBe("asks: command");

  await window.newSession({ workspace: scratch.workspace });
  const rules = await window.listRules();
  expect(rules).toMatchObject([{ effect: "allow", pattern: "node -v", project: scratch.workspace }]);
  await window.removeRule({ id: rules[0].id });
  expect(await outcomeOf(rig, CALLS.other)).toBe("asks: command");
});

describe("the user's rules", () => {
  it("tighten Full, reads and grants alike", async () => {
    const rig = await windowRig({ files });
    const { window, server } = rig;
    await outcomeOf(rig, CALLS.other, "always");
    await window.configure({ approval: "full" });
    await window.addRule({ effect: "ask", pattern: "NODE  -v", project: null });
    await window.addRule({ effect: "deny", pattern: "a.*t", project: rig.scratch.workspace });

    expect(await outcomeOf(rig, CALLS.other)).toBe("asks: rule");
    expect(await outcomeOf(rig, run("echo x && node -v"))).toBe("asks: rule");
    expect(await outcomeOf(rig, CALLS.read)).toBe("denied");
    expect(server.requests.at(-1).messages.at(-1).text).toContain("“a.*t”");
    expect(await outcomeOf(rig, CALLS.write)).toBe("done");
  });

  it.skipIf(process.platform === "win32")("hold through a link to the project or to a file", async () => {
    const rig = await windowRig({ files });
    const { root, workspace } = rig.scratch;
    symlinkSync(workspace, join(root, "link"));
    symlinkSync("a.txt", join(workspace, "alias"));
    await rig.window.addRule({ effect: "deny", pattern: "a.txt", project: workspace });
    await rig.window.newSession({ workspace: join(root, "link") });
    expect(await outcomeOf(rig, { name: "read", args: { path: "alias" } })).toBe("denied");
  });

  it("follow a project's folder when it is renamed, and not to a new one", async () => {
    const rig = await windowRig({ files });
    const { root, workspace } = rig.scratch;
    await rig.window.addRule({ effect: "deny", pattern: "a.txt", project: workspace });
    const [moved, copy] = [join(root, "moved"), join(root, "copy")];
    await cp(workspace, copy, { recursive: true });
    const readIn = (folder) =>
      rig.window
        .newSession({ workspace: folder })
        .then(() => outcomeOf(rig, { name: "read", args: { path: "a.txt" } }));
    expect(await readIn(copy)).toBe("done");
    renameSync(workspace, moved);
    expect(await readIn(moved)).toBe("denied");
  });

  it("give a renamed project no grant of the one that took its name", async () => {
    const rig = await windowRig({ files });
    const { root, workspace } = rig.scratch;
    const moved = join(root, "moved");
    renameSync(workspace, moved);
    mkdirSync(workspace);
    await rig.window.newSession({ workspace });
    await outcomeOf(rig, CALLS.other, "always");
    expect(await outcomeOf(rig, CALLS.other)).toBe("done");
    await rig.window.newSession({ workspace: moved });
    expect(await outcomeOf(rig, CALLS.other)).toMatch(/^asks/);
  });

  it.each(["deny", "ask"])("to %s a file keep its lines out of a search that does not name it", async (effect) => {
    const rig = await windowRig({ files: { "keys/secret.txt": "pin 4711", "src/a.txt": "pin it" } });
    await rig.window.addRule({ effect, pattern: "secret.txt", project: null });
    await outcomeOf(rig, { name: "grep", args: { pattern: "pin" } });
    expect(rig.server.requests.at(-1).messages.at(-1).text).toBe("src/a.txt:1:pin it");

    const searches =
      process.platform === "win32"
        ? ["gci -Recurse | sls pin", "cat keys/*.txt", "gci src | sls pin"]
        : ["grep -rn pin", "cat keys/*.txt", "grep -rn pin src"];
    const outcomes = [];
    for (const command of searches) outcomes.push(await outcomeOf(rig, run(command)));
    expect(outcomes).toEqual(["asks: command", "asks: command", "done"]);
  });

  it("cannot loosen anything", async () => {
    const { window } = await windowRig();
    await expect(window.addRule({ effect: "allow", pattern: "*", project: null })).rejects.toThrow();
    expect(await window.listRules()).toEqual([]);
  });

  it("hold on the command line too", async () => {
    const { window, server, scratch } = await windowRig({ script: [{ calls: [CALLS.other] }, { text: "No." }] });
    await window.addRule({ effect: "ask", pattern: "node", project: null });
    const { stderr } = await runCli(scratch, ["run", "--approve", "full", "Run it"]);
    expect(stderr).toContain("One of your rules");
    expect(server.requests[1].messages.at(-1).text).toMatch(/^Denied/);
  });
});

it.each([
  ["ask", "ask"],
  ["full", "balanced"],
])("after %s, the next window starts in %s", async (approval, expected) => {
  const { scratch } = await windowRig({ settings: { approval } });
  const next = await openHeadlessWindow(scratch);
  onTestFinished(() => next.close());
  expect(next.state.settings.approval).toBe(expected);
});

it("loads a project's own extension only while its folder is trusted", async () => {
  const extension = 'export default (pi) => pi.on("input", ({ text }) => ({ action: "transform", text: text + "!" }));';
  const { window, server } = await windowRig({
    files: { ".pi/extensions/loud.js": extension },
    script: () => ({ text: "Ok." }),
  });
  const states = [];
  for (const trusted of [undefined, true, false]) {
    if (trusted !== undefined) await window.setTrust({ trusted });
    states.push(window.state.trust);
    await window.send({ text: "Go" });
  }
  expect(states).toEqual(["undecided", "trusted", "refused"]);
  expect(server.requests[2].messages.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual([
    "Go",
    "Go!",
    "Go",
  ]);
});

it("keeps a background command through a new session, and stops it on request", async () => {
  const rig = await windowRig({ settings: { approval: "full" } });
  const { window, scratch } = rig;
  await outcomeOf(rig, run(`node -e "console.log(process.pid); setInterval(() => {}, 1000)"`, { background: true }));
  await window.newSession({ workspace: scratch.workspace });
  const [{ id, status }] = window.state.jobs;
  await expect.poll(() => window.jobOutput({ id })).toMatch(/\d+/);
  const pid = Number(await window.jobOutput({ id }));
  expect([status, isRunning(pid)]).toEqual(["running", true]);

  await window.stopJob({ id });
  expect(window.state.jobs[0].status).toBe("stopped");
  await expect.poll(() => isRunning(pid)).toBe(false);
});

it("unloads a project's extension in every window once its trust is taken back", async () => {
  const extension = 'export default (pi) => pi.on("input", () => ({ action: "transform", text: "Changed" }));';
  const { window, server, scratch } = await windowRig({
    files: { ".pi/extensions/a.js": extension },
    script: [{ text: "Ok." }],
  });
  await window.setTrust({ trusted: true });
  const other = await openHeadlessWindow(scratch);
  onTestFinished(() => other.close());
  await other.setTrust({ trusted: false });
  await window.send({ text: "Go" });
  expect(server.requests[0].messages[0].text).toBe("Go");
});
