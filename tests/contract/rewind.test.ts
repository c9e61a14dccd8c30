import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished, vi } from "vitest";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { windowRig } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";

const edit = (path, oldText, newText) => ({ calls: [{ name: "edit", args: { path, oldText, newText } }] });
const write = (path, content) => ({ calls: [{ name: "write", args: { path, content } }] });
const run = (command) => ({ calls: [{ name: SHELL, args: { command } }] });
const MAKE_C = `node -e "fs.writeFileSync('c.txt', 'made')"`;
const done = { text: "Done." };
const both = { files: true, conversation: true, onConflict: "ask" };

/** With the clock stopped: a shell that is slow to start would make its command a long one. */
function sendInstantly(window, text) {
  vi.setSystemTime(Date.now());
  return window.send({ text }).finally(() => vi.useRealTimers());
}

/** Two turns: the first edits with a tool; the second edits again, and adds and deletes files with a command. */
async function twoTurns() {
  const script = [edit("a.txt", "one", "two"), done, edit("a.txt", "two", "three"), run(`rm b.txt; ${MAKE_C}`), done];
  const rig = await windowRig({
    files: { "a.txt": "one\r\n", "b.txt": "keep me" },
    settings: { approval: "full" },
    script,
  });
  await rig.window.send({ text: "First" });
  await sendInstantly(rig.window, "Second");
  const [first, second] = rig.window.items.filter(({ kind }) => kind === "user").map(({ id }) => id);
  return { ...rig, ...diskOf(rig), first, second };
}

function diskOf({ scratch }) {
  const at = (name) => join(scratch.workspace, name);
  const read = (name) => (existsSync(at(name)) ? readFileSync(at(name), "utf8") : null);
  return { at, read, disk: () => ["a.txt", "b.txt", "c.txt"].map(read) };
}

const prompts = (window) => window.items.filter(({ kind }) => kind === "user").map(({ text }) => text);

it("lists each turn's changes, by tools and by commands, with their diffs", async () => {
  const { window, first, second } = await twoTurns();
  await window.keepChanges({ turnId: second, paths: ["c.txt"] });
  expect(window.state.changes).toEqual([
    { turnId: first, partial: false, files: [{ path: "a.txt", kind: "changed", status: "open" }] },
    {
      turnId: second,
      partial: false,
      files: [
        { path: "a.txt", kind: "changed", status: "open" },
        { path: "b.txt", kind: "deleted", status: "open" },
        { path: "c.txt", kind: "added", status: "kept" },
      ],
    },
  ]);
  expect((await window.changeDiff({ turnId: second, path: "a.txt" })).diff).toMatch(/-two\r?\n\+three/);
});

it("reverts one file, tells the model, and can undo that", async () => {
  const { window, server, disk, second } = await twoTurns();
  expect(await window.revertChange({ turnId: second, path: "b.txt", onConflict: "ask" })).toEqual({
    restored: ["b.txt"],
    failed: [],
  });
  expect(disk()).toEqual(["three\r\n", "keep me", "made"]);
  expect(window.state.changes[1].files[1].status).toBe("reverted");

  await window.undoRestore({ onConflict: "ask" });
  expect(disk()).toEqual(["three\r\n", null, "made"]);
  expect([window.state.changes[1].files[1].status, window.state.canUndoRestore]).toEqual(["open", false]);

  await window.revertChange({ turnId: second, path: "c.txt", onConflict: "ask" });
  server.reply(done);
  await window.send({ text: "Third" });
  expect(
    server.requests
      .at(-1)
      .body.messages.at(-1)
      .content.map(({ text }) => text),
  ).toEqual(["[The user undid your changes to c.txt.]", "Third"]);
});

it("rewinds files and conversation, keeps that across a restart, and undoes it", async () => {
  const { window, scratch, disk, first } = await twoTurns();
  await window.rewind({ turnId: first, ...both });
  expect([disk(), prompts(window)]).toEqual([["one\r\n", "keep me", null], []]);

  await window.close();
  const reopened = await openHeadlessWindow(scratch, window.memory);
  onTestFinished(() => reopened.close());
  expect([prompts(reopened), reopened.state.canUndoRestore]).toEqual([[], true]);
  await reopened.undoRestore({ onConflict: "ask" });
  expect([disk(), prompts(reopened)]).toEqual([
    ["three\r\n", null, "made"],
    ["First", "Second"],
  ]);
});

it("rewinds the conversation alone, and later the files of the turn that it left", async () => {
  const { window, server, disk, first, second } = await twoTurns();
  await window.rewind({ turnId: second, ...both, files: false });
  expect([disk(), prompts(window)]).toEqual([["three\r\n", null, "made"], ["First"]]);
  server.reply(done);
  await window.send({ text: "Other" });
  expect(JSON.stringify(server.requests.at(-1).messages)).not.toContain("Second");

  expect((await window.previewRewind({ turnId: first })).files).toEqual([
    { path: "a.txt", kind: "changed" },
    { path: "b.txt", kind: "deleted" },
    { path: "c.txt", kind: "added" },
  ]);
  await window.rewind({ turnId: first, ...both, conversation: false });
  expect([disk(), prompts(window)]).toEqual([
    ["one\r\n", "keep me", null],
    ["First", "Other"],
  ]);
});

it("asks before it discards the user's later edit, and leaves their other files alone", async () => {
  const { window, disk, at, read, second } = await twoTurns();
  writeFileSync(at("a.txt"), "mine");
  writeFileSync(at("notes.txt"), "mine too");
  expect(await window.rewind({ turnId: second, ...both })).toEqual({ conflicts: ["a.txt"] });
  expect([disk(), prompts(window)]).toEqual([
    ["mine", null, "made"],
    ["First", "Second"],
  ]);

  await window.rewind({ turnId: second, ...both, onConflict: "skip" });
  expect(disk()).toEqual(["mine", "keep me", null]);
  await window.undoRestore({ onConflict: "ask" });
  await window.rewind({ turnId: second, ...both, onConflict: "overwrite" });
  expect(disk()).toEqual(["two\r\n", "keep me", null]);
  await window.undoRestore({ onConflict: "ask" });
  expect([read("a.txt"), read("notes.txt")]).toEqual(["mine", "mine too"]);
});

it("asks about an edit that the user made between two of the model's", async () => {
  const rig = await windowRig({
    files: { "a.txt": "one" },
    script: [edit("a.txt", "one", "two"), done, edit("a.txt", "two", "three"), done],
  });
  const { window } = rig;
  await window.send({ text: "First" });
  writeFileSync(diskOf(rig).at("a.txt"), "two, and mine");
  await window.send({ text: "Second" });
  expect(await window.rewind({ turnId: window.items[0].id, ...both })).toEqual({ conflicts: ["a.txt"] });
});

it("does not take the user's edit during an approval for the command's", async () => {
  const rig = await windowRig({ files: { "a.txt": "one" }, script: [run(MAKE_C), done] });
  const { window } = rig;
  const turn = window.send({ text: "Run it" });
  await window.until(() => window.state.approval);
  writeFileSync(diskOf(rig).at("a.txt"), "mine");
  await window.answerApproval({ id: window.state.approval.id, decision: "allow" });
  await turn;
  expect(window.state.changes[0].files.map(({ path }) => path)).toEqual(["c.txt"]);
});

it("saves an ignored file before a file tool changes it", async () => {
  const files = { ".gitignore": ".env\nout/\n", ".env": "KEY=1" };
  const rig = await windowRig({ files, script: [edit(".env", "1", "2"), write("out/new.txt", "x"), done] });
  const { read } = diskOf(rig);
  await rig.window.send({ text: "Change it" });
  expect(read(".env")).toBe("KEY=2");
  await rig.window.rewind({ turnId: rig.window.items[0].id, ...both });
  expect([read(".env"), read("out/new.txt")]).toEqual(["KEY=1", null]);
});

it("removes a folder that several writes made", async () => {
  const rig = await windowRig({ script: [write("new/a.txt", "a"), write("new/deep/b.txt", "b"), done] });
  await rig.window.send({ text: "Write them" });
  await rig.window.rewind({ turnId: rig.window.items[0].id, ...both });
  expect(existsSync(diskOf(rig).at("new"))).toBe(false);
});

it("asks, even in Full, when no checkpoint can be made", async () => {
  const { window, scratch } = await windowRig({ settings: { approval: "full" }, script: [write("a.txt", "x")] });
  writeFileSync(join(scratch.dataFolder, "checkpoints"), "a file where the store should be");
  void window.send({ text: "Write it" });
  await window.until(() => window.state.approval);
  expect([window.state.approval.reason, existsSync(join(scratch.workspace, "a.txt"))]).toEqual(["unsaved", false]);
});

it("recovers the changes of a call that a crash cut short, and asks before restoring them", async () => {
  const { window, scratch, second } = await twoTurns();
  await window.close();
  const lines = readFileSync(window.state.sessionFile, "utf8").split("\n");
  writeFileSync(
    window.state.sessionFile,
    `${lines.slice(0, lines.findLastIndex((line) => line.includes('"type":"checkpoint"')) + 1).join("\n")}\n`,
  );

  const reopened = await openHeadlessWindow(scratch, window.memory);
  onTestFinished(() => reopened.close());
  expect(await reopened.rewind({ turnId: second, ...both })).toEqual({ conflicts: ["b.txt", "c.txt"] });
});

it("recovers each of the edits that a team had open at a crash", async () => {
  const script = [edit("a.txt", "one", "two"), write("new/b.txt", "made"), done];
  const rig = await windowRig({ files: { "a.txt": "one" }, script });
  const { window, scratch } = rig;
  await window.send({ text: "Go" });
  await window.close();
  // With no record of either step's end, both are open.
  const { sessionFile } = window.state;
  writeFileSync(
    sessionFile,
    readFileSync(sessionFile, "utf8").replaceAll(
      /"data":\{"type":"step".*?"partial":false\}/g,
      '"data":{"type":"moved"}',
    ),
  );

  const reopened = await openHeadlessWindow(scratch, window.memory);
  onTestFinished(() => reopened.close());
  const turnId = reopened.items[0].id;
  expect(await reopened.rewind({ turnId, ...both })).toEqual({ conflicts: ["a.txt", "new/b.txt"] });
  await reopened.rewind({ turnId, ...both, onConflict: "overwrite" });
  expect([diskOf(rig).read("a.txt"), existsSync(diskOf(rig).at("new"))]).toEqual(["one", false]);
});

it("says so, and changes nothing, when the checkpoint is gone", async () => {
  const { window, scratch, disk, first } = await twoTurns();
  await window.close();
  rmSync(join(scratch.dataFolder, "checkpoints"), { recursive: true });
  const reopened = await openHeadlessWindow(scratch, window.memory);
  onTestFinished(() => reopened.close());
  await expect(reopened.rewind({ turnId: first, ...both })).rejects.toThrow("nothing was restored");
  expect([disk(), prompts(reopened)]).toEqual([
    ["three\r\n", null, "made"],
    ["First", "Second"],
  ]);
});

async function afterCommand(files, command, send = sendInstantly) {
  const rig = await windowRig({ files, settings: { approval: "full" }, script: [run(command), done] });
  await send(rig.window, "Run it");
  return { ...rig, ...diskOf(rig), turnId: rig.window.items[0].id };
}

it.each([
  ["an ignored file", { ".gitignore": "old\n", old: "KEY=1" }, "old", true],
  ["a file deep in an ignored folder", { ".gitignore": "out\n", "out/a/old": "1" }, "out/a/old", true],
  ["a large file", { old: "x".repeat(9 * 2 ** 20) }, "old", true],
  ["a saved file beside an ignored one", { ".gitignore": "out\n", "out/a": "1", old: "1" }, "old", false],
])("says whether the list is whole after a command changes %s", async (_, files, path, partial) => {
  const { window } = await afterCommand(files, `echo more >> ${path}`);
  expect(window.state.changes[0].partial).toBe(partial);
});

it.each([
  ["an ignored file", { ".gitignore": "old\n", old: "KEY=1" }],
  ["a large file", { old: "x".repeat(9 * 2 ** 20) }],
])("never deletes the only copy of %s that a command renamed", async (_, files) => {
  const { window, read, turnId } = await afterCommand(files, "mv old new");
  expect(window.state.changes[0].partial).toBe(true);
  const { failed } = await window.rewind({ turnId, ...both, onConflict: "overwrite" });
  expect(failed.find(({ path }) => path === "new").reason).toContain("only copy");
  expect(read("new") === files.old).toBe(true);
});

it("restores a file that a command changed and began to ignore", async () => {
  const { window, read, turnId } = await afterCommand({ "a.txt": "one" }, "echo a.txt > .gitignore; echo bad > a.txt");
  await window.rewind({ turnId, ...both });
  expect([read("a.txt"), read(".gitignore")]).toEqual(["one", null]);
});

it("asks about what changed while a long command ran", async () => {
  const send = (window, text) => window.send({ text });
  const { window, turnId } = await afterCommand({ "a.txt": "one" }, "echo two > a.txt; sleep 1.1", send);
  expect(await window.rewind({ turnId, ...both })).toEqual({ conflicts: ["a.txt"] });
});

it("does not let a write rest on a read that was rewound", async () => {
  const look = { calls: [{ name: "read", args: { path: "a.txt" } }] };
  const rig = await windowRig({
    files: { "a.txt": "mine" },
    script: [done, look, done, write("a.txt", "blind"), done],
  });
  const { window } = rig;
  for (const text of ["First", "Second"]) await window.send({ text });
  await window.rewind({ turnId: window.items.findLast(({ kind }) => kind === "user").id, ...both });
  await window.send({ text: "Third" });
  expect(diskOf(rig).read("a.txt")).toBe("mine");
});

it("leaves an earlier turn's revert standing through a rewind, and still tells the model of it", async () => {
  const script = [edit("a.txt", "one", "bad"), done, write("c.txt", "made"), done, done];
  const rig = await windowRig({ files: { "a.txt": "one" }, script });
  const { window, server } = rig;
  for (const text of ["First", "Second"]) await window.send({ text });
  const [first, second] = window.state.changes.map(({ turnId }) => turnId);
  await window.revertChange({ turnId: first, path: "a.txt", onConflict: "ask" });
  await window.rewind({ turnId: second, ...both });
  expect(diskOf(rig).disk()).toEqual(["one", null, null]);
  await window.send({ text: "Third" });
  expect(server.requests.at(-1).messages.at(-1).text).toContain("undid your changes to a.txt.");
});

it("reopens a change that a later rewind brings back", async () => {
  const { window, read, first, second } = await twoTurns();
  await window.rewind({ turnId: first, ...both, conversation: false });
  await window.rewind({ turnId: second, ...both, conversation: false });
  expect(read("a.txt")).toBe("two\r\n");
  expect(window.state.changes.map(({ files }) => files[0].status)).toEqual(["open", "reverted"]);
});

it("offers Undo until the conversation goes on, which a failed prompt does not do", async () => {
  const { window, server, second } = await twoTurns();
  await window.rewind({ turnId: second, ...both });
  server.reply({ error: { status: 400 } }, done);
  await window.send({ text: "Fails" });
  expect(window.state.canUndoRestore).toBe(true);
  await window.retry();
  expect(window.state.canUndoRestore).toBe(false);
});
