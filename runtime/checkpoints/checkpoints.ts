import { join, resolve } from "node:path";
import type { Database } from "better-sqlite3";
import pLimit from "p-limit";
import type { FileChange } from "../protocol/changes.ts";
import { pathIn } from "../tools/paths.ts";
import { isContentGone, openStore, prune } from "./database.ts";
import { inspect, realPathOf, statsOf } from "./disk.ts";
import { ABSENT, changeBetween, type Entry, isSame, isSaved } from "./entry.ts";
import { History, type Snapshot } from "./history.ts";
import { LIMITS, type Limits } from "./limits.ts";
import { pinsFor } from "./pins.ts";
import { type Failure, PRUNED, Restorer } from "./restorer.ts";
import { Scanner } from "./scanner.ts";
import { textDiff } from "./text-diff.ts";
import { mayHaveChanged } from "./unsaved.ts";

export type SnapshotId = string;

export interface Target {
  path: string;
  snapshot: SnapshotId;
}

interface Options {
  workspace: string;
  dataFolder: string;
  limits?: Partial<Limits>;
}

interface Parts {
  root: string;
  db: Database;
  history: History;
  scanner: Scanner;
}

const MAX_ATTEMPTS = 3;

/** Snapshots of a project's files, in a private store that any number of processes may share. */
export class Checkpoints {
  readonly #options: Options;
  readonly #limits: Limits;
  #opened: Parts | undefined;
  readonly #inOrder = pLimit(1);

  constructor(options: Options) {
    this.#options = options;
    this.#limits = { ...LIMITS, ...options.limits };
  }

  /** The state of the project now. */
  snapshot(signal?: AbortSignal): Promise<SnapshotId> {
    return this.#inTurn(async ({ db }) => {
      const { id, number } = await this.#capture([], signal);
      prune(db, this.#limits.storeBytes, number);
      return id;
    });
  }

  /**
   * The state of one file, a real path, even if it is ignored, large or outside the workspace. It costs the same in any
   * project, and later snapshots follow the file. `undefined` when it cannot be saved.
   */
  snapshotOf(file: string): Promise<SnapshotId | undefined> {
    return this.#inTurn(({ root, db, history }) => {
      const pins = pinsFor(root, file, this.#inspect(file));
      if (!pins) return undefined;
      const { id, number } = history.addPart(pins);
      prune(db, this.#limits.storeBytes, number);
      return id;
    });
  }

  /** Adds such a file to a whole snapshot. False when it cannot be saved. */
  include(id: SnapshotId, file: string): Promise<boolean> {
    return this.#inTurn(({ root, history }) => {
      const snapshot = this.#require(id);
      const known = (path: string): Entry => history.read(() => history.entryIn(this.#require(id), path));
      const own = pathIn(root, file);
      const entry = known(own);
      const pins = pinsFor(root, file, isSaved(entry) ? entry : this.#inspect(file));
      if (!pins) return false;
      // In a whole snapshot, a folder would say that all its names are known.
      const news = [...pins].filter(
        ([path, { kind }]) => kind !== "folder" && (path === own || known(path).kind === "unknown"),
      );
      history.pin(snapshot, new Map(news));
      return true;
    }).catch(() => false);
  }

  /** The files and links that differ, sorted by path. One that either snapshot knows nothing of is left out. */
  changes(from: SnapshotId, to: SnapshotId): Promise<FileChange[]> {
    return this.#inTurn(({ history }) =>
      history.read(() => {
        const [before, after] = [this.#require(from), this.#require(to)];
        return history.pathsTouched(before, after).flatMap((path) => {
          const kind = changeBetween(history.entryIn(before, path), history.entryIn(after, path));
          return kind ? [{ path, kind }] : [];
        });
      }),
    );
  }

  /** What `changes` cannot account for: paths that went without having been saved, and saved files that are now ignored. */
  blindSpots(from: SnapshotId, to: SnapshotId): Promise<{ lost: string[]; hidden: string[] }> {
    return this.#inTurn(({ history }) =>
      history.read(() => {
        const [before, after] = [this.#require(from), this.#require(to)];
        const touched = history
          .pathsTouched(before, after)
          .map((path) => ({ path, was: history.entryIn(before, path), now: history.entryIn(after, path) }));
        return {
          lost: touched.filter(({ was, now }) => !isSaved(was) && now.kind === "absent").map(({ path }) => path),
          hidden: touched.filter(({ was, now }) => was.hash !== null && !isSaved(now)).map(({ path }) => path),
        };
      }),
    );
  }

  /** Whether anything that the newest snapshot, `to`, leaves out may have changed since `from` was begun. */
  missesChanges(from: SnapshotId, to: SnapshotId, begunAtMs: number): Promise<boolean> {
    return this.#inTurn(({ root, history }) => {
      const unsaved = history.read(() => {
        const [before, after] = [this.#require(from), this.#require(to)];
        const isMissed = (path: string): boolean => {
          const now = history.entryIn(after, path);
          return !isSaved(now) && changeBetween(history.entryIn(before, path), now) === null;
        };
        return [...history.newest()].filter(([path, entry]) => !isSaved(entry) && isMissed(path));
      });
      const dataFolder = realPathOf(this.#options.dataFolder);
      const files = unsaved.map(([path]) => resolve(root, path)).filter((file) => file !== dataFolder);
      return mayHaveChanged(files, begunAtMs);
    });
  }

  /** A unified diff, decoded from the file's own encoding. Null for a binary, huge or unsaved file. */
  diff(from: SnapshotId, to: SnapshotId, path: string): Promise<string | null> {
    return this.#inTurn(({ root, history }) => {
      const [before, after] = history.read(() =>
        [from, to].map((id) => {
          const entry = history.entryIn(this.#require(id), pathIn(root, path));
          return isSaved(entry) ? (history.content(entry) ?? Buffer.alloc(0)) : null;
        }),
      );
      return before && after ? textDiff(path, before, after) : null;
    });
  }

  /** Which of these paths are no longer on disk as they were in their snapshot, or cannot be shown to be. */
  changedSince(targets: Target[]): Promise<string[]> {
    return this.#inTurn(({ root, history }) => {
      const hasChanged = ({ path, snapshot: id }: Target): boolean => {
        const then = history.read(() => {
          const snapshot = history.find(id);
          return snapshot && history.entryIn(snapshot, pathIn(root, path));
        });
        if (!then || !isSaved(then)) return true;
        const file = resolve(root, path);
        const stats = statsOf(file);
        // A folder and nothing are alike in that there is no file to lose.
        const isFolder = !("kind" in stats) && stats.isDirectory();
        const now = isFolder ? ABSENT : inspect(file, this.#limits.namedFileBytes);
        return !isSame(then.kind === "folder" ? ABSENT : then, now);
      };
      return targets.filter(hasChanged).map(({ path }) => path);
    });
  }

  /**
   * Puts each path back as it was in its snapshot, deleting it where it did not exist. Restoring the same paths to
   * `undo` reverses that.
   */
  restore(targets: Target[]): Promise<{ undo: SnapshotId; failed: Failure[] }> {
    return this.#inTurn(async ({ root, history }) => {
      const wanted = new Map(targets.map(({ path, snapshot }) => [pathIn(root, path), snapshot]));
      // Nothing is pruned here: it could be the very snapshot that is asked for.
      const undo = await this.#capture([...wanted.keys()]);
      const failed = await new Restorer(root, history, this.#limits.namedFileBytes).restore(wanted, undo);
      return { undo: undo.id, failed };
    });
  }

  /** False once pruned. */
  has(id: SnapshotId): boolean {
    return this.#parts.history.find(id) !== undefined;
  }

  /** False where the project was past a limit on its size, so that a command may change files that were not saved. */
  isComplete(id: SnapshotId): boolean {
    return this.#parts.history.find(id)?.complete === 1;
  }

  /** Lets go of the store once the work in hand is done. */
  close(): Promise<void> {
    return this.#inOrder(() => {
      this.#opened?.db.close();
      this.#opened = undefined;
    });
  }

  async #capture(paths: string[], signal?: AbortSignal): Promise<Snapshot> {
    const { history, scanner } = this.#parts;
    for (let attempt = 1; ; attempt++) {
      const named = [...history.pinnedPaths(), ...paths];
      const scan = await scanner.scan({ last: history.newest(), named, keep: history.keep, signal });
      try {
        return history.add(scan);
      } catch (error) {
        if (!isContentGone(error) || attempt === MAX_ATTEMPTS) throw error;
      }
    }
  }

  #inspect(file: string): Entry {
    return inspect(file, this.#limits.namedFileBytes, undefined, this.#parts.history.keep);
  }

  #require(id: SnapshotId): Snapshot {
    const snapshot = this.#parts.history.find(id);
    if (!snapshot) throw new Error(PRUNED);
    return snapshot;
  }

  /** One call at a time, so that no snapshot sees half a restore. */
  #inTurn<Result>(work: (parts: Parts) => Result | Promise<Result>): Promise<Result> {
    return this.#inOrder(() => work(this.#parts));
  }

  get #parts(): Parts {
    if (this.#opened) return this.#opened;
    const { workspace, dataFolder } = this.#options;
    const db = openStore(join(dataFolder, "checkpoints"));
    const real = (path: string): string => realPathOf(path) ?? resolve(path);
    const root = real(workspace);
    const scanner = new Scanner(root, real(dataFolder), this.#limits);
    this.#opened = { root, db, history: new History(db, root), scanner };
    return this.#opened;
  }
}
