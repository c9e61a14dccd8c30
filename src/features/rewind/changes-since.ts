import type { FileChange, TurnChanges } from "../../../runtime/protocol/changes.ts";
import type { TranscriptItem } from "../../../runtime/protocol/transcript.ts";

/** What a turn and those after it have left changed: each file once, by path. */
export function changesSince(
  turnId: string,
  items: readonly TranscriptItem[],
  changes: readonly TurnChanges[],
): { files: FileChange[]; partial: boolean } {
  const later = new Set(items.slice(items.findIndex(({ id }) => id === turnId)).map(({ id }) => id));
  const turns = changes.filter((turn) => later.has(turn.turnId));
  const standing = turns.flatMap(({ files }) => files).filter(({ status }) => status !== "reverted");
  const files = [...Map.groupBy(standing, ({ path }) => path)].flatMap(([path, touches]): FileChange[] => {
    const [isNew, isGone] = [touches[0]?.kind === "added", touches.at(-1)?.kind === "deleted"];
    return isNew && isGone ? [] : [{ path, kind: isNew ? "added" : isGone ? "deleted" : "changed" }];
  });
  return { files: files.sort((a, b) => a.path.localeCompare(b.path)), partial: turns.some(({ partial }) => partial) };
}
