import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import Database from "better-sqlite3";
import { ProblemError } from "../protocol/problems.ts";

/**
 * Pi appends to a session without a lock, so Kochab allows one writer. An open SQLite transaction is
 * a file lock that every OS drops when its process dies, so there is never a stale one to wait out.
 * Returns the function that releases it.
 */
export function lockSession(dataFolder: string, sessionFile: string): () => void {
  const folder = join(dataFolder, "locks");
  mkdirSync(folder, { recursive: true });
  const lock = new Database(join(folder, `${basename(sessionFile)}.lock`), { timeout: 250 });
  try {
    lock.pragma("journal_mode = MEMORY");
    lock.exec("BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    throw error instanceof Database.SqliteError && error.code === "SQLITE_BUSY"
      ? new ProblemError("sessionInUse")
      : error;
  }
  return () => void lock.close();
}
