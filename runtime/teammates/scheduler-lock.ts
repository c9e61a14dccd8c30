import { dirname } from "node:path";
import { toProblem } from "../protocol/problems.ts";
import type { Db } from "../storage/database.ts";
import { SessionLock } from "../storage/session-lock.ts";

/** A data folder has one scheduler. `undefined` while another process is it. */
export function takeSchedulerLock(db: Db): SessionLock | undefined {
  const lock = new SessionLock(dirname(db.name));
  try {
    lock.take("scheduler");
    return lock;
  } catch (error) {
    if (toProblem(error).code !== "sessionInUse") throw error;
    return undefined;
  }
}

export function isSchedulerRunning(db: Db): boolean {
  const lock = takeSchedulerLock(db);
  lock?.release();
  return lock === undefined;
}
