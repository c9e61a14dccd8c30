import { resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { inspect, type Keep, readEntry } from "./disk.ts";
import { type Entries, isSaved, LARGE, lookUp, ROOT, UNKNOWN } from "./entry.ts";
import type { Limits } from "./limits.ts";
import { hasStamp } from "./stamp.ts";
import { type Found, Walker } from "./walker.ts";

export interface Scan {
  entries: Entries;
  isComplete: boolean;
}

interface ScanOptions {
  /** The project's newest snapshot, whose content need not be read again. */
  last: Entries;
  /** Saved even if ignored, large or outside the workspace. */
  named: Iterable<string>;
  keep: Keep;
  signal: AbortSignal | undefined;
}

const MAX_BUSY_MS = 20;

/** Reads the state of a project, within the limits. */
export class Scanner {
  readonly #root: string;
  readonly #limits: Limits;
  readonly #walker: Walker;

  constructor(root: string, dataFolder: string, limits: Limits) {
    this.#root = root;
    this.#limits = limits;
    this.#walker = new Walker(root, dataFolder, limits.entries);
  }

  async scan({ last, named, keep, signal }: ScanOptions): Promise<Scan> {
    const { fileBytes, namedFileBytes, snapshotBytes } = this.#limits;
    const pace = pacer(signal);
    const { entries, files, cut } = await this.#walker.walk(pace);

    const wanted: Found[] = [];
    for (const found of files) {
      // A home folder is not copied, but a project that a command has just flooded stays covered.
      if (cut === "rest" && lookUp(found.path, last).kind === "unknown") entries.set(found.path, UNKNOWN);
      else if (found.stats.size > fileBytes) entries.set(found.path, LARGE);
      else wanted.push(found);
    }
    const excess = removeLargest(wanted, snapshotBytes);
    for (const { path } of excess) entries.set(path, UNKNOWN);

    for (const { path, file, stats } of wanted) {
      const known = last.get(path);
      const isUnchanged = known && hasStamp(stats, known.stamp);
      if (!isUnchanged) await pace();
      entries.set(path, isUnchanged ? known : readEntry(file, stats, keep));
    }
    for (const path of named) {
      if (isSaved(lookUp(path, entries))) continue;
      await pace();
      entries.set(path, inspect(resolve(this.#root, path), namedFileBytes, last.get(path), keep));
    }
    return { entries, isComplete: cut === "nothing" && excess.length === 0 && entries.get(ROOT) !== UNKNOWN };
  }
}

/** Takes files out of the list until the rest fit, and returns them. */
function removeLargest(files: Found[], maxBytes: number): Found[] {
  let total = files.reduce((sum, { stats }) => sum + stats.size, 0);
  if (total <= maxBytes) return [];
  files.sort((a, b) => a.stats.size - b.stats.size);
  let count = files.length;
  while (total > maxBytes) total -= files[--count]?.stats.size ?? 0;
  return files.splice(count);
}

/** Lets the window's messages through, Stop among them. */
function pacer(signal: AbortSignal | undefined): () => Promise<void> {
  let busySince = performance.now();
  return async () => {
    if (performance.now() - busySince > MAX_BUSY_MS) {
      await nextTurn();
      busySince = performance.now();
    }
    signal?.throwIfAborted();
  };
}
