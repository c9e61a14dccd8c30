import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import * as fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { windowRig } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";

const SAVED = ["a.txt", "src/文 件.txt", "new/b.txt", "new/deep/c.txt"];
/** Only a file tool saves these. */
const UNSAVED = [".env", "out/d.txt", "../outside/e.txt"];
const PATHS = [...SAVED, ...UNSAVED];
const FILES = { ".gitignore": ".env\nout/\n", "a.txt": "first;", "src/文 件.txt": "first;", ".env": "first;" };
const isWindows = process.platform === "win32";
/** `linked` leads to `src`. */
const SPELLINGS = isWindows ? PATHS : [...PATHS, "linked/文 件.txt"];

const some = (values) => fc.constantFrom(...values);
const byModel = fc.oneof(
  { weight: 3, arbitrary: fc.record({ tool: some(["edit", "write"]), path: some(SPELLINGS) }) },
  { weight: 1, arbitrary: fc.record({ tool: some(["cp", "mv", "rm"]), path: some(SAVED), to: some(SAVED) }) },
);
const byUser = fc.array(fc.record({ path: some(PATHS), removes: some([false, false, true]) }), { maxLength: 2 });
const turn = fc.record({
  own: fc.array(byModel, { minLength: 1, maxLength: 4 }),
  inOtherWindow: fc.array(byModel, { maxLength: 1 }),
  edits: byUser,
});

function callsFor({ tool, path, to }, text) {
  if (tool === "edit") return [{ name: "edit", args: { path, oldText: ";", newText: `${text};` } }];
  if (tool === "write")
    return [
      { name: "read", args: { path } },
      { name: "write", args: { path, content: `${text};` } },
    ];
  return [{ name: SHELL, args: { command: `${tool} '${path}'${tool === "rm" ? "" : ` '${to}'`}` } }];
}

/** For each file that the model changed in these moments: what it was before, and whether anyone else has since. */
function takenBack(moments) {
  const files = PATHS.flatMap((path) => {
    const changes = moments.filter(({ before, after }) => before[path] !== after[path]);
    const own = changes.filter(({ by }) => by === "model");
    const found = [...own.slice(1).map(({ before }) => before[path]), moments.at(-1).after[path]];
    const isEdited = own.some(({ after }, index) => after[path] !== found[index]);
    return own.length > 0 ? [{ path, was: own[0].before[path], isEdited }] : [];
  });
  return {
    restored: Object.fromEntries(files.map(({ path, was }) => [path, was])),
    edited: files.filter(({ isEdited }) => isEdited).map(({ path }) => path),
  };
}

async function playAndRewind(turns) {
  const moments = [];
  let [calls, isOwnTurn] = [[], true];
  const { window, scratch } = await windowRig({
    files: FILES,
    settings: { approval: "full" },
    script() {
      if (isOwnTurn) note("model");
      return calls.length > 0 ? { calls: [calls.shift()] } : { text: "Done." };
    },
  });
  const at = (path) => resolve(scratch.workspace, path);
  const read = (path) => (existsSync(at(path)) ? readFileSync(at(path), "utf8") : null);
  const disk = () => Object.fromEntries(PATHS.map((path) => [path, read(path)]));
  const note = (by) => moments.push({ by, before: moments.at(-1)?.after ?? disk(), after: disk() });
  if (!isWindows) symlinkSync("src", at("linked"));
  const other = await openHeadlessWindow(scratch);
  onTestFinished(() => other.close());
  await other.configure({ approval: "full" });

  function play(where, wanted, text) {
    isOwnTurn = where === window;
    calls = wanted.flatMap((call, index) => callsFor(call, `${text}.${index}`));
    return where.send({ text });
  }

  const starts = [];
  for (const [number, turn] of turns.entries()) {
    starts.push(moments.length);
    await play(window, turn.own, `model ${number}`);
    await play(other, turn.inOtherWindow, `other ${number}`);
    for (const { path, removes } of turn.edits) {
      mkdirSync(dirname(at(path)), { recursive: true });
      if (removes) rmSync(at(path), { force: true });
      else writeFileSync(at(path), `user ${number};`);
    }
    note("user");
  }

  const last = disk();
  for (const [number, { id: turnId }] of window.items.filter(({ kind }) => kind === "user").entries()) {
    const { restored, edited } = takenBack(moments.slice(starts[number]));
    const rewind = (onConflict) => window.rewind({ turnId, files: true, conversation: true, onConflict });
    const { conflicts = [] } = await rewind("ask");
    expect(conflicts.map(at)).toEqual(expect.arrayContaining(edited.map(at)));
    // To the later ones, an earlier rewind over the user's edit is one more change.
    if (number === 0) expect(conflicts).toHaveLength(edited.length);
    if (conflicts.length > 0) {
      expect(disk()).toEqual(last);
      await rewind("overwrite");
    }
    expect(disk()).toEqual({ ...last, ...restored });
    expect(await window.undoRestore({ onConflict: "ask" })).toMatchObject({ failed: [] });
    expect(disk()).toEqual(last);
  }
}

it("rewinds any mix of edits, writes and commands to any turn, asks before it takes the user's edit, and undoes that", async () => {
  // With the clock stopped, a shell that is slow to start does not make its command a long one.
  vi.setSystemTime(Date.now());
  onTestFinished(() => void vi.useRealTimers());
  const turns = fc.array(turn, { minLength: 2, maxLength: 4 });
  await fc.assert(fc.asyncProperty(turns, playAndRewind), { seed: 10, numRuns: isWindows ? 3 : 12 });
}, 180_000);
