import { mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import Database from "better-sqlite3";
import { ProblemError } from "../protocol/problems.ts";

/**
 * Pi appends to a session without a lock, so Kochab allows one writer. An open SQLite transaction is
 * a file lock that every OS drops when its process dies, so there is never a stale one to wait out.
 */
export class SessionLock {
  readonly #folder: string;
  #held: Database.Database | undefined;

  constructor(dataFolder: string) {
    this.#folder = join(dataFolder, "locks");
  }

  take(sessionFile: string): void {
    if (this.#held) return;
    mkdirSync(this.#folder, { recursive: true });
    const lock = new Database(join(this.#folder, `${basename(sessionFile)}.lock`), { timeout: 250 });
    try {
      lock.pragma("journal_mode = MEMORY");
      lock.exec("BEGIN EXCLUSIVE");
    } catch (error) {
      lock.close();
      const isTaken = error instanceof Database.SqliteError && error.code === "SQLITE_BUSY";
      throw isTaken ? new ProblemError("sessionInUse") : error;
    }
    this.#held = lock;
  }

  release(): void {
    this.#held?.close();
    this.#held = undefined;
  }
}
