// tests/fixtures/formats holds one file of each format version, as it was written. They are never regenerated.
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { STORE_MIGRATIONS } from "../../runtime/checkpoints/database.ts";
import { MIGRATIONS } from "../../runtime/storage/migrations.ts";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { makeScratch } from "../support/scratch.ts";

const fixture = (name) => join(import.meta.dirname, "..", "fixtures", "formats", name);

function scratchWith(files = {}) {
  const scratch = makeScratch(files);
  onTestFinished(scratch.remove);
  mkdirSync(join(scratch.dataFolder, "checkpoints"), { recursive: true });
  return scratch;
}

async function open(scratch, sessionFile = null) {
  const window = await openHeadlessWindow(scratch, { workspace: null, sessionFile, settings: null });
  onTestFinished(window.close);
  return window;
}

it.each(MIGRATIONS.map((_, index) => index + 1))("opens a database of version %i", async (version) => {
  const scratch = scratchWith();
  const path = join(scratch.dataFolder, "kochab.db");
  copyFileSync(fixture(`kochab-${version}.db`), path);
  const db = new Database(path);
  onTestFinished(() => void db.close());
  expect(db.pragma("user_version", { simple: true })).toBe(version);

  const window = await open(scratch);
  expect(window.state.settings).toMatchObject({ mode: "ghost", model: { id: "m" } });
  expect(await window.usageHistory({ by: "model" })).toMatchObject([{ key: "m" }]);
  expect(db.prepare("SELECT pattern, url FROM rules, endpoints JOIN secrets USING (url)").all()).toEqual([
    { pattern: "git push", url: "http://127.0.0.1:1" },
  ]);
  expect(db.pragma("user_version", { simple: true })).toBe(MIGRATIONS.length);
});

it.each(STORE_MIGRATIONS.map((_, index) => index + 1))(
  "opens a session of version 1, and rewinds it from a checkpoint store of version %i",
  async (version) => {
    const scratch = scratchWith({ "a.txt": "你好\r\n" });
    const file = join(scratch.root, "session.jsonl");
    const relocated = (_, name = "") => JSON.stringify(join(scratch.workspace, name));
    writeFileSync(file, readFileSync(fixture("session-1.jsonl"), "utf8").replace(/"\/project(\/[^"]*)?"/g, relocated));
    const path = join(scratch.dataFolder, "checkpoints", "store.db");
    copyFileSync(fixture(`checkpoints-${version}.db`), path);
    const store = new Database(path);
    store.prepare("UPDATE projects SET root = ?").run(scratch.workspace);
    store.close();

    const window = await open(scratch, file);
    expect(window.items.at(-1)).toMatchObject({ text: "Translated." });
    expect(window.state).toMatchObject({ settings: { mode: "ghost" }, stats: { toolCalls: 1 } });
    await window.rewind({ turnId: window.items[0].id, files: true, conversation: true, onConflict: "overwrite" });
    expect(readFileSync(join(scratch.workspace, "a.txt"), "utf8")).toBe("hello\r\n");
  },
);
