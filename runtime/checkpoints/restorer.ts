import { chmod, mkdir, readdir, rename, rmdir, symlink, unlink, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { copyRights, overwriteInPlace, whenFree } from "../tools/files/save-file.ts";
import { withTemporaryFile } from "../tools/files/temporary-files.ts";
import { pathIn } from "../tools/paths.ts";
import { inspect, realPathOf, statsOf } from "./disk.ts";
import { type Entry, isSame, isSaved, ROOT, UNKNOWN } from "./entry.ts";
import type { History, Snapshot } from "./history.ts";

export interface Failure {
  path: string;
  reason: string;
}

interface Step {
  path: string;
  file: string;
  snapshot: Snapshot;
  wanted: Entry;
  /** What the undo holds. Nothing else is ever overwritten or deleted. */
  present: Entry;
}

export const PRUNED = "The checkpoint has been pruned.";

/** Puts paths back, one step each. A path that fails stays as it was, and does not stop the others. */
export class Restorer {
  readonly #root: string;
  readonly #history: History;
  readonly #maxBytes: number;

  constructor(root: string, history: History, maxBytes: number) {
    this.#root = root;
    this.#history = history;
    this.#maxBytes = maxBytes;
  }

  /** `targets` gives each path's snapshot id. */
  async restore(targets: Map<string, string>, undo: Snapshot): Promise<Failure[]> {
    const failed: Failure[] = [];
    const steps: Step[] = [];
    this.#history.read(() => {
      for (const [path, id] of targets) {
        const step = this.#plan(path, id, undo);
        if (typeof step === "string") failed.push({ path, reason: step });
        else if (!isSame(step.wanted, step.present)) steps.push(step);
      }
    });
    const attempt = (step: Step, action: Promise<void>): Promise<unknown> =>
      action.catch((error: Error) => failed.push({ path: step.path, reason: error.message }));

    // Deletions go first, since they clear the way where a file and a folder have swapped places.
    // The latest go first, for only the snapshot of a folder's first file knows that the folder is new.
    for (const step of steps.toReversed()) if (step.wanted.kind === "absent") await attempt(step, this.#delete(step));
    steps.sort((a, b) => a.path.length - b.path.length);
    for (const step of steps) if (step.wanted.kind !== "absent") await attempt(step, this.#create(step));
    return failed;
  }

  /** A string says why there can be no step. */
  #plan(path: string, id: string, undo: Snapshot): Step | string {
    const snapshot = this.#history.find(id);
    if (!snapshot) return PRUNED;
    const [wanted, present] = [this.#history.entryIn(snapshot, path), this.#history.entryIn(undo, path)];
    if (!isSaved(wanted)) return "The checkpoint does not hold it: it was ignored, too large or unreadable.";
    if (!isSaved(present)) return "What is there now cannot be saved, so this could not be undone.";
    return { path, file: resolve(this.#root, path), snapshot, wanted, present };
  }

  async #delete(step: Step): Promise<void> {
    const { file, snapshot, present } = step;
    if (present.hash) await this.#unlink(step);
    for (let folder = present.hash ? dirname(file) : file; realPathOf(folder) === folder; folder = dirname(folder)) {
      const path = pathIn(this.#root, folder);
      const { kind } = this.#entryIn(snapshot, path);
      if (path === ROOT || kind === "folder" || kind === "unknown") return;
      try {
        await rmdir(folder);
      } catch {
        return;
      }
    }
  }

  async #unlink(step: Step): Promise<void> {
    await whenFree(() => {
      this.#requireUnchanged(step);
      return unlink(step.file);
    });
  }

  async #create(step: Step): Promise<void> {
    const { file, snapshot, wanted, present } = step;
    if (wanted.kind === "folder") {
      if (present.hash) await this.#unlink(step);
      return this.#makeFolder(file, snapshot);
    }
    const bytes = this.#history.content(wanted);
    if (!bytes) throw new Error(PRUNED);
    await this.#makeFolder(dirname(file), snapshot);
    if (wanted.inode && wanted.inode === present.inode) return this.#overwriteShared(step, bytes);

    await withTemporaryFile(dirname(file), async (temporary) => {
      await (wanted.kind === "link" ? symlink(bytes, temporary) : writeCopy(temporary, bytes, step));
      const stats = statsOf(file);
      if (!("kind" in stats) && stats.isDirectory()) for (const folder of await emptyFolders(file)) await rmdir(folder);
      await whenFree(() => {
        this.#requireUnchanged(step);
        return renameOver(temporary, step);
      });
    });
  }

  /** The change reached all of the file's hard links, so its undoing must too. A link made since is left alone. */
  async #overwriteShared(step: Step, bytes: Buffer): Promise<void> {
    const { file, wanted, present } = step;
    const isRestoredByAnotherName = isSame(wanted, inspect(file, this.#maxBytes));
    if (isRestoredByAnotherName) return;
    this.#requireUnchanged(step);
    if (wanted.hash !== present.hash) await whenFree(() => overwriteInPlace(file, bytes));
    if (wanted.mode !== present.mode) await chmod(file, wanted.mode);
  }

  /** Makes sure, from the top down, that the folder is there and that no link leads to it. */
  async #makeFolder(folder: string, snapshot: Snapshot): Promise<void> {
    if (dirname(folder) === folder) return;
    await this.#makeFolder(dirname(folder), snapshot);
    const stats = statsOf(folder);
    if (!("kind" in stats) && stats.isDirectory()) return;
    const path = pathIn(this.#root, folder);
    if (!("kind" in stats))
      throw new Error(`${path} is now a ${stats.isSymbolicLink() ? "link" : "file"}, not a folder.`);
    await mkdir(folder);
    const { kind, mode } = this.#entryIn(snapshot, path);
    if (kind === "folder") await chmod(folder, mode | 0o700).catch(() => {});
  }

  #requireUnchanged({ file, present }: Step): void {
    const isUnchanged = present.hash ? isSame(present, inspect(file, this.#maxBytes)) : "kind" in statsOf(file);
    if (!isUnchanged) throw new Error("Another file has taken its place.");
  }

  #entryIn(snapshot: Snapshot, path: string): Entry {
    return this.#history.read(() =>
      this.#history.find(snapshot.id) ? this.#history.entryIn(snapshot, path) : UNKNOWN,
    );
  }
}

/** Rights and mode are set where the file system and this user's own rights allow it. */
async function writeCopy(temporary: string, bytes: Buffer, { file, wanted }: Step): Promise<void> {
  await writeFile(temporary, "", { flag: "wx", mode: 0o600 });
  const replaced = statsOf(file);
  if (!("kind" in replaced) && replaced.isFile()) await copyRights(file, replaced, temporary);
  await overwriteInPlace(temporary, bytes);
  await chmod(temporary, wanted.mode).catch(() => {});
}

/** Windows does not replace a read-only file. */
async function renameOver(temporary: string, { file, present }: Step): Promise<void> {
  const isProtected = process.platform === "win32" && present.kind === "file" && (present.mode & 0o200) === 0;
  if (isProtected) await chmod(file, 0o666);
  await rename(temporary, file).catch(async (error: unknown) => {
    if (isProtected) await chmod(file, present.mode);
    throw error;
  });
}

/** A folder and those in it, the innermost first. Throws if any of them holds a file. */
async function emptyFolders(folder: string): Promise<string[]> {
  const folders: string[] = [];
  for (const child of await readdir(folder, { withFileTypes: true })) {
    if (!child.isDirectory()) throw new Error("It is now a folder that holds other files.");
    folders.push(...(await emptyFolders(join(folder, child.name))));
  }
  return [...folders, folder];
}
