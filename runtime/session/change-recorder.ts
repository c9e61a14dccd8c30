import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Checkpoints } from "../checkpoints/checkpoints.ts";
import { type Journal, recordOf, type SessionRecord, startsTurnEntry } from "./journal.ts";

type Checkpoint = Extract<SessionRecord, { type: "checkpoint" }>;

/**
 * Takes a snapshot on each side of every call that may change a file. Only what differs between the two is
 * the model's work, so what the user edits while a turn runs stays theirs.
 */
export class ChangeRecorder {
  readonly #checkpoints: Checkpoints;
  readonly #journal: Journal;
  readonly #workspace: string;
  #open: Checkpoint | undefined;

  constructor(checkpoints: Checkpoints, journal: Journal, workspace: string) {
    this.#checkpoints = checkpoints;
    this.#journal = journal;
    this.#workspace = workspace;
  }

  /** `file` is the one that a file tool is about to write. False when the change could not be undone. */
  async begin(file: string | undefined, signal: AbortSignal): Promise<boolean> {
    await this.finish();
    const before = await this.#checkpoints.snapshot(signal).catch(() => undefined);
    if (!before || (file && !(await this.#checkpoints.include(before, file)))) return false;
    this.#open = { type: "checkpoint", turnId: this.#journal.branch.findLast(startsTurnEntry)?.id ?? "", before, file };
    this.#journal.add(this.#open);
    return true;
  }

  /** Where the second snapshot fails, the step stays open, and the next call closes it. */
  async finish(): Promise<void> {
    if (this.#open) await this.#close(this.#open, false).catch(() => {});
  }

  /** Closes a step that a crash left open. The user may have edited since, so a restore will ask about its files. */
  async recover(): Promise<void> {
    const last = this.#journal.entries
      .map(recordOf)
      .findLast((record) => record?.type === "checkpoint" || record?.type === "step");
    if (last?.type === "checkpoint") await this.#close(last, true).catch(() => {});
  }

  async #close({ turnId, before, file }: Checkpoint, uncertain: boolean): Promise<void> {
    const after = await this.#checkpoints.snapshot();
    const changed = await this.#checkpoints.changes(before, after);
    const root = realpathSync.native(this.#workspace);
    const files = file ? changed.filter(({ path }) => resolve(root, path) === file) : changed;
    const partial = !file && !this.#checkpoints.isComplete(before);
    this.#journal.add({ type: "step", turnId, step: { before, after, files }, partial, uncertain });
    this.#open = undefined;
  }
}
