import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import Database from "better-sqlite3";
import { ProblemError } from "../protocol/problems.ts";

export type Db = Database.Database;

/** Append only: a database's `user_version` is the number of these that it has been through. */
const MIGRATIONS = [
  `CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
   CREATE TABLE endpoints (url TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
   CREATE TABLE secrets (url TEXT PRIMARY KEY, encrypted BLOB NOT NULL) STRICT;
   CREATE TABLE learned_windows (
     url TEXT NOT NULL, model TEXT NOT NULL, believed INTEGER NOT NULL, actual INTEGER NOT NULL,
     PRIMARY KEY (url, model)
   ) STRICT;
   CREATE TABLE rules (id INTEGER PRIMARY KEY, effect TEXT NOT NULL, pattern TEXT NOT NULL, project TEXT) STRICT;
   CREATE TABLE projects (path TEXT PRIMARY KEY, opened_at INTEGER NOT NULL) STRICT;
   CREATE TABLE sessions (
     file TEXT PRIMARY KEY, project TEXT NOT NULL, title TEXT NOT NULL, modified_at INTEGER NOT NULL
   ) STRICT;
   CREATE TABLE usage (
     at INTEGER NOT NULL, project TEXT NOT NULL, session TEXT NOT NULL, model TEXT NOT NULL, purpose TEXT NOT NULL,
     input INTEGER, output INTEGER, reasoning INTEGER, cacheRead INTEGER, cacheWrite INTEGER, cost REAL
   ) STRICT;`,
];

/** The window and the command line share this folder. */
export function dataFolder(): string {
  const { KOCHAB_DATA_DIR, APPDATA, XDG_CONFIG_HOME } = process.env;
  if (KOCHAB_DATA_DIR) return resolve(KOCHAB_DATA_DIR);
  if (process.platform === "win32") return join(APPDATA ?? join(homedir(), "AppData", "Roaming"), "Kochab");
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support", "Kochab");
  return join(XDG_CONFIG_HOME || join(homedir(), ".config"), "Kochab");
}

/** Main, each worker and each command open their own connection; WAL lets them work side by side. */
export function openDatabase(folder: string): Db {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, "kochab.db");
  const db = new Database(path);
  const version = (): number => Number(db.pragma("user_version", { simple: true }));
  if (version() > MIGRATIONS.length) {
    db.close();
    throw new ProblemError("newerDatabase", { path });
  }
  db.pragma("journal_mode = WAL");
  db.pragma("synchronous = NORMAL");
  const migrate = db.transaction(() => {
    for (const migration of MIGRATIONS.slice(version())) db.exec(migration);
    db.pragma(`user_version = ${MIGRATIONS.length}`);
  });
  if (version() < MIGRATIONS.length) migrate.immediate();
  return db;
}
