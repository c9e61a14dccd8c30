import { randomUUID } from "node:crypto";
import type { Database, Statement } from "better-sqlite3";
import type { Keep } from "./disk.ts";
import { type Entries, type Entry, isSame, lookUp, UNKNOWN } from "./entry.ts";
import type { Scan } from "./scanner.ts";
import { hasStamp } from "./stamp.ts";

export interface Snapshot {
  /** Random, so that an id in an old session cannot mean another snapshot in a new store. */
  id: string;
  number: number;
  complete: 0 | 1;
  /** Otherwise it knows nothing but its pins. */
  whole: 0 | 1;
}

type Row = Omit<Entry, "stamp"> & { path: string; stamp: string | null };

/** Content is written in batches, so that another window never waits long for the store. */
const BATCH_BYTES = 8 * 2 ** 20;

/** One project's snapshots in the store. */
export class History {
  readonly #db: Database;
  readonly #project: number;
  readonly #statements = new Map<string, Statement>();
  readonly #unwritten = new Map<string, Buffer>();
  #unwrittenBytes = 0;
  #newest: { number: number | null; entries: Entries } = { number: null, entries: new Map() };

  constructor(db: Database, root: string) {
    this.#db = db;
    this.#sql("INSERT OR IGNORE INTO projects (root) VALUES (?)").run(root);
    this.#project = Number(this.#sql("SELECT id FROM projects WHERE root = ?").pluck().get(root));
  }

  /** Runs several reads on one state of the store, which no other process can prune meanwhile. */
  read<Result>(reads: () => Result): Result {
    return this.#db.transaction(reads)();
  }

  find(id: string): Snapshot | undefined {
    const sql = "SELECT id, number, complete, whole FROM snapshots WHERE id = ? AND project = ?";
    return this.#sql<Snapshot>(sql).get(id, this.#project);
  }

  entryIn({ number, whole }: Snapshot, wanted: string): Entry {
    const pinned = this.#sql<Entry>(
      "SELECT kind, mode, hash, inode, NULL AS stamp FROM pins WHERE snapshot = ? AND path = ?",
    );
    if (!whole) return pinned.get(number, wanted) ?? UNKNOWN;
    const scanned = this.#sql<Entry>(
      `SELECT kind, mode, hash, inode, NULL AS stamp FROM entries
       WHERE project = ? AND path = ? AND since <= ? AND (until IS NULL OR until > ?) ORDER BY since DESC`,
    );
    return lookUp(wanted, {
      get: (path) => pinned.get(number, path) ?? scanned.get(this.#project, path, number, number),
    });
  }

  /** The sorted paths that may differ between two snapshots. */
  pathsTouched(a: Snapshot, b: Snapshot): string[] {
    const part = [a, b].find(({ whole }) => !whole);
    if (part)
      return this.#sql<string>("SELECT path FROM pins WHERE snapshot = ? ORDER BY path").pluck().all(part.number);
    const sql = `
      SELECT path FROM entries INDEXED BY entries_by_start WHERE project = :project AND since > :low AND since <= :high
      UNION SELECT path FROM entries INDEXED BY entries_by_end WHERE project = :project AND until > :low AND until <= :high
      UNION SELECT path FROM pins WHERE snapshot IN (:low, :high) ORDER BY path`;
    const [low, high] = [Math.min(a.number, b.number), Math.max(a.number, b.number)];
    return this.#sql<string>(sql).pluck().all({ project: this.#project, low, high });
  }

  pinnedPaths(): string[] {
    const sql =
      "SELECT DISTINCT path FROM pins CROSS JOIN snapshots ON number = snapshot WHERE project = ? AND kind != 'folder'";
    return this.#sql<string>(sql).pluck().all(this.#project);
  }

  content({ hash }: Entry): Buffer | undefined {
    return this.#sql<Buffer>("SELECT bytes FROM contents WHERE hash = ?").pluck().get(hash);
  }

  /** The entries of the newest whole snapshot. They are loaded again when another process has added one. */
  newest(): Entries {
    return this.read(() => {
      const newest = this.#sql<number | null>("SELECT max(number) FROM snapshots WHERE project = ? AND whole");
      const number = newest.pluck().get(this.#project) ?? null;
      if (number === this.#newest.number) return this.#newest.entries;
      const entries: Entries = new Map();
      const rows = this.#sql<Row>(
        "SELECT path, kind, mode, hash, inode, stamp FROM entries WHERE project = ? AND until IS NULL",
      );
      for (const { path, kind, mode, hash, inode, stamp } of rows.iterate(this.#project)) {
        entries.set(path, { kind, mode, hash, inode, stamp: stamp && JSON.parse(stamp) });
      }
      this.#newest = { number, entries };
      return entries;
    });
  }

  /** Takes content for the next `add` or `pin`. */
  readonly keep: Keep = (hash, bytes) => {
    this.#unwritten.set(hash, bytes);
    this.#unwrittenBytes += bytes.length;
    if (this.#unwrittenBytes >= BATCH_BYTES) this.#write(() => {});
  };

  add({ entries, isComplete }: Scan): Snapshot {
    const snapshot = this.#write(() => {
      const last = this.newest();
      const added = this.#insert({ complete: isComplete ? 1 : 0, whole: 1 });
      this.#writeDelta(added.number, last, entries);
      return added;
    });
    this.#newest = { number: snapshot.number, entries };
    return snapshot;
  }

  /** A snapshot of these paths alone. */
  addPart(entries: Entries): Snapshot {
    return this.#write(() => {
      const added = this.#insert({ complete: 0, whole: 0 });
      this.pin(added, entries);
      return added;
    });
  }

  /** A path's first pin in a snapshot stands. */
  pin({ number }: Snapshot, entries: Entries): void {
    this.#write(() => {
      const insert = this.#sql("INSERT OR IGNORE INTO pins VALUES (?, ?, ?, ?, ?, ?)");
      for (const [path, { kind, mode, hash, inode }] of entries) insert.run(number, path, kind, mode, hash, inode);
    });
  }

  #insert({ complete, whole }: Pick<Snapshot, "complete" | "whole">): Snapshot {
    const id = randomUUID();
    const insert = this.#sql("INSERT INTO snapshots (id, project, complete, whole) VALUES (?, ?, ?, ?)");
    return { id, number: Number(insert.run(id, this.#project, complete, whole).lastInsertRowid), complete, whole };
  }

  #writeDelta(number: number, last: Entries, entries: Entries): void {
    const open = "rowid = (SELECT rowid FROM entries WHERE project = ? AND path = ? ORDER BY since DESC LIMIT 1)";
    const end = this.#sql(`UPDATE entries SET until = ? WHERE ${open}`);
    const restamp = this.#sql(`UPDATE entries SET stamp = ? WHERE ${open}`);
    const start = this.#sql("INSERT INTO entries VALUES (?, ?, ?, NULL, ?, ?, ?, ?, ?)");
    for (const [path, entry] of entries) {
      const before = last.get(path);
      if (before === entry) continue;
      const stamp = entry.stamp && JSON.stringify(entry.stamp);
      if (before && isSame(before, entry) && before.inode === entry.inode) {
        if (entry.stamp && !hasStamp(entry.stamp, before.stamp)) restamp.run(stamp, this.#project, path);
        continue;
      }
      if (before) end.run(number, this.#project, path);
      start.run(this.#project, path, number, entry.kind, entry.mode, entry.hash, stamp, entry.inode);
    }
    for (const path of last.keys()) if (!entries.has(path)) end.run(number, this.#project, path);
  }

  #write<Result>(writes: () => Result): Result {
    const contents = [...this.#unwritten];
    this.#unwritten.clear();
    this.#unwrittenBytes = 0;
    const transaction = this.#db.transaction(() => {
      for (const [hash, bytes] of contents) this.#sql("INSERT OR IGNORE INTO contents VALUES (?, ?)").run(hash, bytes);
      return writes();
    });
    return transaction.immediate();
  }

  #sql<Result = unknown>(source: string): Statement<unknown[], Result> {
    const statement = this.#statements.get(source) ?? this.#db.prepare(source);
    this.#statements.set(source, statement);
    return statement as Statement<unknown[], Result>;
  }
}
