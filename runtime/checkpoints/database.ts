import { chmodSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { ProblemError } from "../protocol/problems.ts";

/**
 * A project's snapshots form one line, so a row of `entries` serves all from `since` up to, but not including,
 * `until`. A pin overrides it in one snapshot, and has later snapshots follow its path. A snapshot that is not
 * `whole` has only its pins.
 */
const SCHEMA = `
  CREATE TABLE projects (id INTEGER PRIMARY KEY, root TEXT NOT NULL UNIQUE) STRICT;
  CREATE TABLE contents (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL) STRICT;
  CREATE TABLE snapshots (
    number INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, project INTEGER NOT NULL,
    complete INTEGER NOT NULL
  ) STRICT;
  CREATE TABLE entries (
    project INTEGER NOT NULL, path TEXT NOT NULL, since INTEGER NOT NULL, until INTEGER,
    kind TEXT NOT NULL, mode INTEGER NOT NULL, hash TEXT REFERENCES contents, stamp TEXT,
    UNIQUE (project, path, since)
  ) STRICT;
  CREATE TABLE pins (
    snapshot INTEGER NOT NULL REFERENCES snapshots, path TEXT NOT NULL,
    kind TEXT NOT NULL, mode INTEGER NOT NULL, hash TEXT REFERENCES contents,
    PRIMARY KEY (snapshot, path)
  ) STRICT;
  CREATE INDEX snapshots_by_project ON snapshots (project);
  CREATE INDEX entries_by_start ON entries (project, since);
  CREATE INDEX entries_by_end ON entries (project, until);
  CREATE INDEX entries_by_hash ON entries (hash);
  CREATE INDEX pins_by_hash ON pins (hash);`;

export const STORE_MIGRATIONS = [
  SCHEMA,
  "ALTER TABLE entries ADD inode TEXT; ALTER TABLE pins ADD inode TEXT;",
  "ALTER TABLE snapshots ADD whole INTEGER NOT NULL DEFAULT 1;",
];

const UNUSED = `NOT EXISTS (SELECT 1 FROM entries WHERE hash = contents.hash)
  AND NOT EXISTS (SELECT 1 FROM pins WHERE hash = contents.hash)`;

const LOCK_WAIT_MS = 30_000;

/** Pruning goes this far below the limit, so that it is rare. */
const PRUNED_SHARE = 0.9;

/**
 * Content lives in the database too, so that a snapshot is there whole or not at all, whoever is killed when.
 * Not WAL: that would write all content twice, and its commits do not wait for the disk, as these must before
 * a file is overwritten.
 */
export function openStore(folder: string): Database.Database {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, "store.db");
  const db = new Database(path, { timeout: LOCK_WAIT_MS });
  try {
    const version = (): number => Number(db.pragma("user_version", { simple: true }));
    if (version() > STORE_MIGRATIONS.length) throw new ProblemError("newerDatabase", { path });
    db.pragma("journal_mode = TRUNCATE");
    db.pragma("synchronous = FULL");
    db.pragma("foreign_keys = ON");
    if (version() === 0) {
      chmodSync(path, 0o600);
      db.pragma("auto_vacuum = FULL");
    }
    const migrate = db.transaction(() => {
      for (const sql of STORE_MIGRATIONS.slice(version())) db.exec(sql);
      db.pragma(`user_version = ${STORE_MIGRATIONS.length}`);
    });
    if (version() < STORE_MIGRATIONS.length) migrate.immediate();
    return db;
  } catch (error) {
    db.close();
    throw error;
  }
}

/** For a project whose folder was renamed. One that has checkpoints under its new name keeps those. */
export function moveRoot(folder: string, from: string, to: string): void {
  const db = openStore(folder);
  try {
    db.prepare("UPDATE OR IGNORE projects SET root = ? WHERE root = ?").run(to, from);
  } finally {
    db.close();
  }
}

/** Whether a commit failed because another process has pruned content that it relies on. */
export function isContentGone(error: unknown): boolean {
  return error instanceof Database.SqliteError && error.code === "SQLITE_CONSTRAINT_FOREIGNKEY";
}

/** Deletes the oldest snapshots of all projects until the store fits, but none from `spared` on. */
export function prune(db: Database.Database, maxBytes: number, spared: number): void {
  const pragma = (name: string): number => Number(db.pragma(name, { simple: true }));
  const size = (): number => (pragma("page_count") - pragma("freelist_count")) * pragma("page_size");
  if (size() <= maxBytes) return;

  const hashesOf = (sql: string, ...values: number[]): unknown[] =>
    db.prepare(`${sql} RETURNING hash`).pluck().all(values);
  const release = db.prepare(`DELETE FROM contents WHERE hash = ? AND ${UNUSED}`);
  const oldest = db.prepare<[number], { number: number; project: number }>(
    "SELECT number, project FROM snapshots WHERE number < ? ORDER BY number LIMIT 1",
  );
  const firstOf = db
    .prepare<[number], number | null>("SELECT min(number) FROM snapshots WHERE project = ? AND whole")
    .pluck();

  db.transaction(() => {
    // What a stopped or killed snapshot left behind.
    db.exec(`DELETE FROM contents WHERE hash IN (SELECT hash FROM contents WHERE ${UNUSED})`);
    while (size() > maxBytes * PRUNED_SHARE) {
      const snapshot = oldest.get(spared);
      if (!snapshot) break;
      const { number, project } = snapshot;
      const pinned = hashesOf("DELETE FROM pins WHERE snapshot = ?", number);
      db.prepare("DELETE FROM snapshots WHERE number = ?").run(number);
      const first = firstOf.get(project);
      const ended = first
        ? hashesOf("DELETE FROM entries WHERE project = ? AND until <= ?", project, first)
        : hashesOf("DELETE FROM entries WHERE project = ?", project);
      for (const hash of [...pinned, ...ended]) release.run(hash);
    }
  }).immediate();
}
