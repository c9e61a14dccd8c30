import { hash } from "node:crypto";
import {
  closeSync,
  constants,
  lstatSync,
  openSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  type Stats,
} from "node:fs";
import { dirname } from "node:path";
import { ABSENT, type Entry, LARGE, UNKNOWN } from "./entry.ts";
import { hasStamp, stampOf } from "./stamp.ts";

// Synchronous throughout: one trip through the thread pool costs more than the lstat that it carries.

/** Takes the content behind an entry's hash. */
export type Keep = (hash: string, bytes: Buffer) => void;

const MISSING = ["ENOENT", "ENOTDIR", "ELOOP"];
const QUIETLY = { throwIfNoEntry: false } as const;

export function realPathOf(path: string): string | null {
  try {
    return realpathSync.native(path);
  } catch {
    return null;
  }
}

/** `lstat`, with the entry that stands for its failure. */
export function statsOf(file: string): Stats | Entry {
  try {
    return lstatSync(file, QUIETLY) ?? ABSENT;
  } catch (error) {
    return MISSING.includes((error as NodeJS.ErrnoException).code ?? "") ? ABSENT : UNKNOWN;
  }
}

export function modeOf({ mode }: Stats): number {
  return mode & 0o7777;
}

/** Null where it cannot be read. The flags guard against a link or a pipe that has just taken a file's place. */
export function contentOf(file: string, stats: Stats): Buffer | null {
  let descriptor: number | undefined;
  try {
    if (stats.isSymbolicLink()) return readlinkSync(file, "buffer");
    if (!stats.isFile()) return null;
    descriptor = openSync(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return readFileSync(descriptor);
  } catch {
    return null;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function readEntry(file: string, stats: Stats, keep?: Keep): Entry {
  const stamp = stampOf(stats);
  const bytes = contentOf(file, stats);
  if (!bytes) return UNKNOWN;
  const digest = hash("sha256", bytes, "base64url");
  keep?.(digest, bytes);
  return stats.isFile()
    ? { kind: "file", mode: modeOf(stats), hash: digest, inode: sharedInode(file, stats), stamp }
    : { kind: "link", mode: 0, hash: digest, inode: null, stamp };
}

/** NTFS has numbers that a double cannot tell apart. */
function sharedInode(file: string, { nlink }: Stats): string | null {
  return nlink > 1 ? (lstatSync(file, { ...QUIETLY, bigint: true })?.ino.toString() ?? null) : null;
}

/**
 * What is at one path now; `last` if its stamp still fits. As in a walk, nothing is found through a link or under
 * another letter case. A folder is unknown, since its names are not read.
 */
export function inspect(file: string, maxBytes: number, last?: Entry, keep?: Keep): Entry {
  const stats = statsOf(file);
  if ("kind" in stats) return stats;
  const direct = stats.isSymbolicLink() ? dirname(file) : file;
  const real = realPathOf(direct);
  if (real !== direct) return real === null ? UNKNOWN : ABSENT;
  if (stats.isFile() && stats.size > maxBytes) return LARGE;
  return last && hasStamp(stats, last.stamp) ? last : readEntry(file, stats, keep);
}
