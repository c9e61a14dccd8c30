import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import type { Checkpoints, SnapshotId } from "../checkpoints/checkpoints.ts";
import type { BackgroundJobs } from "../tools/shell/background-jobs.ts";
import { type Journal, startsTurnEntry } from "./journal.ts";
import { recordOf, type SessionRecord } from "./records.ts";

type Checkpoint = Extract<SessionRecord, { type: "checkpoint" }>;

/** While a longer command runs, the user may well save a file, and nothing tells whose change it is. */
const CERTAIN_MS = 1000;
const MAX_NEWLY_IGNORED = 1000;

/**
 * Takes a snapshot on each side of every call that may change a file. Only what differs between the two is
 * the model's work, so what the user edits between calls stays theirs.
 */
export class ChangeRecorder {
  readonly #checkpoints: Checkpoints;
  readonly #journal: Journal;
  readonly #workspace: string;
  readonly #jobs: BackgroundJobs;
  #open: Checkpoint | undefined;
  #begunAt = 0;
  #openedAt = 0;

  constructor(checkpoints: Checkpoints, journal: Journal, workspace: string, jobs: BackgroundJobs) {
    this.#jobs = jobs;
    this.#checkpoints = checkpoints;
    this.#journal = journal;
    this.#workspace = workspace;
  }

  /** `file` is the one that a file tool is about to write. False when the change could not be undone. */
  async begin(file: string | undefined, signal: AbortSignal): Promise<boolean> {
    await this.finish();
    this.#begunAt = Date.now();
    const before = await this.#snapshot(file, signal).catch(() => undefined);
    if (!before) return false;
    this.#open = { type: "checkpoint", turnId: this.#journal.branch.findLast(startsTurnEntry)?.id ?? "", before, file };
    this.#journal.add(this.#open);
    this.#openedAt = Date.now();
    return true;
  }

  /** Has the open step follow a file that snapshots leave out, such as an ignored one. */
  async include(file: string): Promise<void> {
    if (this.#open) await this.#checkpoints.include(this.#open.before, file);
  }

  /** Where the second snapshot fails, the step stays open, and the next call closes it. */
  async finish(isLong = Date.now() - this.#openedAt > CERTAIN_MS): Promise<void> {
    const open = this.#open;
    if (open) await this.#close(open, !open.file && isLong).catch(() => {});
  }

  /** Closes the steps that a crash left open. The user may have edited since, so a restore will ask about their files. */
  async recover(): Promise<void> {
    const records = this.#journal.entries.map(recordOf);
    const since = records.slice(records.findLastIndex((record) => record?.type === "step") + 1);
    const open = since.filter((record) => record?.type === "checkpoint");
    for (const step of new Map(open.map((each) => [each.before, each])).values())
      await this.#close(step, true).catch(() => {});
  }

  /** A file tool changes only its file, and a command may change any. */
  #snapshot(file: string | undefined, signal?: AbortSignal): Promise<SnapshotId | undefined> {
    return file ? this.#checkpoints.snapshotOf(file) : this.#checkpoints.snapshot(signal);
  }

  async #close({ turnId, before, file }: Checkpoint, uncertain: boolean): Promise<void> {
    const after = (await this.#snapshot(file)) ?? before;
    const { lostFiles, partial } = file
      ? { lostFiles: false, partial: false }
      : await this.#gapsOfCommand(before, after);
    const files = await this.#checkpoints.changes(before, after);
    this.#journal.add({ type: "step", turnId, step: { before, after, files, uncertain, lostFiles }, partial });
    this.#open = undefined;
  }

  /** What the two snapshots cannot tell of a command's work. Files that it began to ignore are saved now. */
  async #gapsOfCommand(before: SnapshotId, after: SnapshotId): Promise<{ lostFiles: boolean; partial: boolean }> {
    const checkpoints = this.#checkpoints;
    const root = realpathSync.native(this.#workspace);
    const { lost, hidden } = await checkpoints.blindSpots(before, after);
    let isWhole = checkpoints.isComplete(before) && lost.length === 0 && hidden.length <= MAX_NEWLY_IGNORED;
    for (const path of hidden.slice(0, MAX_NEWLY_IGNORED)) {
      if (!(await checkpoints.include(after, resolve(root, path)))) isWhole = false;
    }
    isWhole &&= !(await checkpoints.missesChanges(before, after, this.#begunAt + 1));
    const goesOn = this.#jobs
      .list()
      .some(({ status, startedAt }) => status === "running" && startedAt >= this.#openedAt);
    return { lostFiles: lost.length > 0, partial: !isWhole || goesOn };
  }
}
