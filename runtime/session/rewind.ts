import type { Checkpoints } from "../checkpoints/checkpoints.ts";
import type { OnConflict, RestoreOutcome } from "../protocol/changes.ts";
import { ProblemError } from "../protocol/problems.ts";
import {
  changeKey,
  lastRestore,
  type Restore,
  stepsOfTurn,
  stepsSince,
  type Touch,
  touchesOf,
  turnChanges,
} from "./change-log.ts";
import type { Journal, Step } from "./journal.ts";

interface Plan {
  touches: Map<string, Touch[]>;
  onConflict: OnConflict;
  /** The entry that the conversation goes back to. */
  moveTo?: string;
  /** The turn's files that count as reverted once `path` is restored. */
  keysOf?(path: string): string[];
  isUndo?: true;
}

const MAX_NAMED_FILES = 20;

/** Takes back what a session did to the files, the conversation or both. Each restore can itself be undone. */
export class Rewinder {
  readonly #checkpoints: Checkpoints;
  readonly #journal: Journal;

  constructor(checkpoints: Checkpoints, journal: Journal) {
    this.#checkpoints = checkpoints;
    this.#journal = journal;
  }

  /** `null` for a binary or very large file. */
  async diff(turnId: string, path: string): Promise<string | null> {
    const touches = this.#touchesIn(turnId, path).get(path) ?? [];
    const [first, last] = [touches[0], touches.at(-1)];
    if (!first || !last) return null;
    this.#requireSaved(touches);
    return this.#checkpoints.diff(first.before, last.after, path);
  }

  keep(turnId: string, paths: readonly string[]): void {
    this.#journal.add({ type: "kept", keys: paths.map((path) => changeKey(turnId, path)) });
  }

  revert(turnId: string, path: string, onConflict: OnConflict): Promise<RestoreOutcome> {
    return this.#restore({
      touches: this.#touchesIn(turnId, path),
      onConflict,
      keysOf: () => [changeKey(turnId, path)],
    });
  }

  /** To just before a turn's prompt. */
  rewind(
    turnId: string,
    what: { files: boolean; conversation: boolean },
    onConflict: OnConflict,
  ): Promise<RestoreOutcome> {
    const { entries, branch } = this.#journal;
    const from = branch.findIndex(({ id }) => id === turnId);
    const moveTo = branch[from]?.parentId;
    if (!moveTo) throw new Error("That prompt is not part of this conversation");
    const undone = turnChanges(entries, branch.slice(from));
    return this.#restore({
      touches: touchesOf(what.files ? stepsSince(entries, turnId) : []),
      onConflict,
      moveTo: what.conversation ? moveTo : undefined,
      keysOf: (path) =>
        undone
          .filter(({ files }) => files.some((file) => file.path === path))
          .map((turn) => changeKey(turn.turnId, path)),
    });
  }

  undo(onConflict: OnConflict): Promise<RestoreOutcome> {
    const restore = lastRestore(this.#journal.entries);
    if (!restore) throw new Error("There is no rewind to undo");
    return this.#restore({ touches: touchesOf([restore.step]), onConflict, moveTo: restore.leafBefore, isUndo: true });
  }

  #touchesIn(turnId: string, path: string): Map<string, Touch[]> {
    return new Map(
      touchesOf(stepsOfTurn(this.#journal.entries, turnId))
        .entries()
        .filter(([each]) => each === path),
    );
  }

  #requireSaved(touches: readonly Touch[]): void {
    const ids = new Set(touches.flatMap(({ before, after }) => [before, after]));
    if (!ids.values().every((id) => this.#checkpoints.has(id))) throw new ProblemError("checkpointPruned");
  }

  /** The files that someone else has edited, since the last touch or between two. */
  async #conflicts(touches: Plan["touches"]): Promise<string[]> {
    const latest = Array.from(touches, ([path, list]) => ({ path, snapshot: list.at(-1)?.after ?? "" }));
    const conflicts = new Set(await this.#checkpoints.changedSince(latest));
    const gaps = new Map<string, Set<string>>();
    for (const [path, list] of touches) {
      for (const [index, { before, uncertain }] of list.entries()) {
        const previous = list[index - 1]?.after ?? before;
        const gap = `${previous} ${before}`;
        if (!gaps.has(gap))
          gaps.set(gap, new Set((await this.#checkpoints.changes(previous, before)).map((change) => change.path)));
        if (uncertain || gaps.get(gap)?.has(path)) conflicts.add(path);
      }
    }
    return [...conflicts].sort();
  }

  async #restoreFiles(touches: Plan["touches"]): Promise<{ step: Step; failed: { path: string; reason: string }[] }> {
    if (touches.size === 0) return { step: { before: "", after: "", files: [] }, failed: [] };
    const targets = Array.from(touches, ([path, list]) => ({ path, snapshot: list[0]?.before ?? "" }));
    const { undo: before, failed } = await this.#checkpoints.restore(targets);
    const after = await this.#checkpoints.snapshot();
    const files = (await this.#checkpoints.changes(before, after)).filter(({ path }) => touches.has(path));
    return { step: { before, after, files }, failed };
  }

  async #restore({ touches, onConflict, moveTo, keysOf, isUndo }: Plan): Promise<RestoreOutcome> {
    const journal = this.#journal;
    this.#requireSaved([...touches.values()].flat());
    const conflicts = onConflict === "overwrite" ? [] : await this.#conflicts(touches);
    if (conflicts.length > 0 && onConflict === "ask") return { conflicts };
    for (const path of conflicts) touches.delete(path);

    const { step, failed } = await this.#restoreFiles(touches);
    const done = [...touches.keys()].filter((path) => !failed.some((failure) => failure.path === path));
    const record: Restore = {
      type: "restore",
      step,
      leafBefore: journal.leaf ?? "",
      reverted: done.flatMap((path) => keysOf?.(path) ?? []),
      isUndo,
    };
    const restored = step.files.map(({ path }) => path);
    if (moveTo) journal.moveTo(moveTo);
    // Otherwise the model would go on believing in its changes.
    else if (restored.length > 0)
      journal.addNote(
        `[The user undid your changes to ${restored.slice(0, MAX_NAMED_FILES).join(", ")}${restored.length > MAX_NAMED_FILES ? " and other files" : ""}.]`,
      );
    journal.add(record);
    return { restored, failed };
  }
}
