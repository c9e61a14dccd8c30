import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import type { FileChange, TurnChanges } from "../protocol/changes.ts";
import { recordOf, type SessionRecord, type Step, startsTurnEntry } from "./journal.ts";

export type Restore = Extract<SessionRecord, { type: "restore" }>;

/** One change to one file, between two snapshots. */
export interface Touch {
  before: string;
  after: string;
  kind: FileChange["kind"];
  /** It may hold the user's own edits. */
  uncertain: boolean;
}

export function changeKey(turnId: string, path: string): string {
  return `${turnId}:${path}`;
}

/** Each file's touches, in order. */
export function touchesOf(steps: readonly (Step & { uncertain?: boolean })[]): Map<string, Touch[]> {
  const touches = new Map<string, Touch[]>();
  for (const { before, after, files, uncertain = false } of steps) {
    for (const { path, kind } of files)
      touches.set(path, [...(touches.get(path) ?? []), { before, after, kind, uncertain }]);
  }
  return touches;
}

export function stepsOfTurn(entries: readonly SessionEntry[], turnId: string): Step[] {
  return entries
    .map(recordOf)
    .flatMap((record) =>
      record?.type === "step" && record.turnId === turnId ? { ...record.step, uncertain: record.uncertain } : [],
    );
}

/** All that Kochab has done to the disk since a turn began, restores too. The disk has no branches, so neither has this. */
export function stepsSince(entries: readonly SessionEntry[], turnId: string): Step[] {
  const records = entries.slice(entries.findIndex(({ id }) => id === turnId)).map(recordOf);
  return records.flatMap((record) =>
    record && "step" in record ? { ...record.step, uncertain: record.type === "step" && record.uncertain } : [],
  );
}

/** The restore that can be undone: the last one, until another turn begins. */
export function lastRestore(entries: readonly SessionEntry[]): Restore | undefined {
  const entry = entries.findLast((each) => startsTurnEntry(each) || recordOf(each)?.type === "restore");
  const record = entry && recordOf(entry);
  return record?.type === "restore" && !record.isUndo ? record : undefined;
}

/** Nothing for a file that was made and removed again. */
function netKind(touches: readonly Touch[]): FileChange["kind"] | undefined {
  const [isNew, isGone] = [touches[0]?.kind === "added", touches.at(-1)?.kind === "deleted"];
  return isNew ? (isGone ? undefined : "added") : isGone ? "deleted" : "changed";
}

/** The turns of `branch` that changed files, oldest first. */
export function turnChanges(entries: readonly SessionEntry[], branch: readonly SessionEntry[]): TurnChanges[] {
  const records = entries.flatMap((entry) => recordOf(entry) ?? []);
  const kept = new Set(records.flatMap((record) => (record.type === "kept" ? record.keys : [])));
  const restores: Restore[] = [];
  for (const record of records) if (record.type === "restore") record.isUndo ? restores.pop() : restores.push(record);
  const reverted = new Set(restores.flatMap((restore) => restore.reverted));
  const stepsByTurn = Map.groupBy(
    records.filter((record) => record.type === "step"),
    ({ turnId }) => turnId,
  );

  return branch.flatMap(({ id: turnId }) => {
    const steps = stepsByTurn.get(turnId);
    if (!steps) return [];
    const files = Array.from(touchesOf(steps.map(({ step }) => step))).flatMap(
      ([path, touches]): TurnChanges["files"] => {
        const kind = netKind(touches);
        const key = changeKey(turnId, path);
        return kind ? [{ path, kind, status: reverted.has(key) ? "reverted" : kept.has(key) ? "kept" : "open" }] : [];
      },
    );
    const partial = steps.some((step) => step.partial);
    return files.length > 0 || partial ? [{ turnId, files, partial }] : [];
  });
}
