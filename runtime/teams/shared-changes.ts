import { resolve } from "node:path";
import { Checkpoints } from "../checkpoints/checkpoints.ts";
import { realPathOf } from "../checkpoints/disk.ts";
import type { FileChange } from "../protocol/changes.ts";
import type { TeamRun } from "../protocol/teams.ts";
import type { SessionRecord } from "../session/records.ts";
import type { Session } from "../session/session.ts";
import type { Progress } from "./routing.ts";

type Checkpoint = Extract<SessionRecord, { type: "checkpoint" }>;
type StepRecord = Extract<SessionRecord, { type: "step" }>;

interface Writer {
  run: TeamRun;
  files: Set<string>;
  /** Those that worked at the same time. */
  peers: Set<Writer>;
}

interface OpenStep {
  checkpoint: Checkpoint;
  /** For a file that another's step has recorded meanwhile, the snapshot up to which it has. */
  recorded: Map<string, string>;
}

/**
 * Copies members' changes to the conversation, where they can be seen and rewound, and finds the files that two changed
 * at once. The step of a command or an outside agent spans what others did meanwhile, so each change is given to one step.
 */
export class SharedChanges {
  readonly #session: Session;
  readonly #turnId: string;
  readonly #root: string;
  readonly #onProgress: (runId: string, progress: Progress) => void;
  readonly #checkpoints: Checkpoints;
  readonly #writers = new Map<string, Writer>();
  /** The oldest first. */
  readonly #open = new Map<Writer, OpenStep>();
  #queue = Promise.resolve();

  constructor(session: Session, turnId: string, onProgress: (runId: string, progress: Progress) => void) {
    this.#session = session;
    this.#turnId = turnId;
    this.#root = realPathOf(session.workspace) ?? session.workspace;
    this.#onProgress = onProgress;
    this.#checkpoints = new Checkpoints({ workspace: session.workspace, dataFolder: session.options.dataFolder });
  }

  join(run: TeamRun): void {
    const writer = { run, files: new Set<string>(), peers: new Set(this.#writers.values()) };
    for (const peer of writer.peers) peer.peers.add(writer);
    this.#writers.set(run.id, writer);
  }

  /** A file that one of the run's own tool calls names. */
  claim(runId: string, path: string): void {
    this.#writers.get(runId)?.files.add(path);
  }

  follow(runId: string, record: Checkpoint | StepRecord): void {
    const writer = this.#writers.get(runId);
    if (!writer) return;
    this.#queue = this.#queue.then(async () => {
      if (record.type === "checkpoint") this.#open.set(writer, { checkpoint: record, recorded: new Map() });
      else await this.#copy(writer, record);
      this.#markOpen();
    });
    // `leave` reports a failure.
    this.#queue.catch(() => {});
  }

  async leave(runId: string): Promise<void> {
    const writer = this.#writers.get(runId);
    await this.#queue.finally(() => this.#writers.delete(runId));
    if (!writer?.files.size) return;
    const rivals = [...writer.peers].filter(({ files }) => !files.isDisjointFrom(writer.files));
    for (const each of [writer, ...rivals]) this.#report(each);
  }

  close(): Promise<void> {
    return this.#checkpoints.close();
  }

  /** After a crash, the conversation closes these checkpoints as it would its own. */
  #markOpen(): void {
    for (const { checkpoint } of this.#open.values())
      this.#session.journal.add({ ...checkpoint, turnId: this.#turnId });
  }

  async #copy(writer: Writer, { step, partial }: StepRecord): Promise<void> {
    const own = this.#open.get(writer);
    const [earlier] = [...this.#open]
      .slice(0, [...this.#open.keys()].indexOf(writer))
      .filter(([, { checkpoint }]) => !checkpoint.file);
    this.#open.delete(writer);
    const between = this.#differences();
    const byStart = new Map<string, FileChange[]>([[step.before, []]]);

    for (const path of new Set([...step.files.map((file) => file.path), ...(own?.recorded.keys() ?? [])])) {
      const isNamed = own?.checkpoint.file !== undefined || writer.files.has(path);
      if (!isNamed && this.#isNamedInOpenStep(path)) continue;
      let start = own?.recorded.get(path) ?? step.before;
      if (!(await between(start, step.after)).has(path)) continue;
      if (earlier && !own?.recorded.has(path)) {
        const [rival, { recorded, checkpoint }] = earlier;
        const rivalStart = recorded.get(path) ?? checkpoint.before;
        // Where a step that is still open changed it first, a rewind must go back past that.
        if ((await between(rivalStart, start)).has(path)) {
          start = rivalStart;
          rival.files.add(path);
        }
      }
      const change = (await between(start, step.after)).get(path);
      const files = byStart.get(start) ?? [];
      if (change) files.push(change);
      byStart.set(start, files);
      for (const { checkpoint, recorded } of this.#open.values()) if (!checkpoint.file) recorded.set(path, step.after);
      writer.files.add(path);
    }
    for (const [before, files] of byStart) {
      // What a rival's step seems to have changed may be the user's own edit.
      const uncertain = step.uncertain || before !== step.before;
      const copy = { ...step, before, files, uncertain };
      this.#session.journal.add({ type: "step", turnId: this.#turnId, step: copy, partial });
    }
  }

  /** Then that step will record it. */
  #isNamedInOpenStep(path: string): boolean {
    return this.#open
      .entries()
      .some(([{ files }, { checkpoint }]) =>
        checkpoint.file ? checkpoint.file === resolve(this.#root, path) : files.has(path),
      );
  }

  /** Compares each pair of snapshots only once. */
  #differences(): (from: string, to: string) => Promise<Map<string, FileChange>> {
    const known = new Map<string, Map<string, FileChange>>();
    return async (from, to) => {
      const key = `${from} ${to}`;
      const changes =
        known.get(key) ?? new Map((await this.#checkpoints.changes(from, to)).map((each) => [each.path, each]));
      known.set(key, changes);
      return changes;
    };
  }

  #report(writer: Writer): void {
    const files = [...writer.files];
    const clashes = [...writer.peers].flatMap((peer) =>
      files.filter((path) => peer.files.has(path)).map((path) => ({ path, agent: peer.run.agent })),
    );
    this.#onProgress(writer.run.id, { files, clashes });
  }
}
