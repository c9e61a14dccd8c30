import { describeProblem } from "../protocol/problems.ts";
import { dataFolder } from "../storage/data-folder.ts";
import type { Db } from "../storage/database.ts";
import { openOrRepairDatabase } from "../storage/repair.ts";
import { isSchedulerRunning } from "../teammates/scheduler-lock.ts";
import { say } from "./terminal.ts";

export function openData(): Db {
  return openOrRepairDatabase(dataFolder(), (problem) => say(`kochab: ${describeProblem(problem)}`));
}

export function print(text: string): void {
  say(text, console.log);
}

export function warnIfUnserved(db: Db): void {
  if (!isSchedulerRunning(db)) say("Nothing runs teammates now. Start the app, or: kochab serve");
}
