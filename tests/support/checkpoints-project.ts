import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Checkpoints, type SnapshotId } from "../../runtime/checkpoints/checkpoints.ts";
import type { Limits } from "../../runtime/checkpoints/limits.ts";
import { makeScratch, type Scratch } from "./scratch.ts";

interface Project extends Scratch {
  checkpoints: Checkpoints;
  /** As a second window would. */
  open(workspace?: string): Checkpoints;
  file(path: string): string;
  text(path: string): string;
  /** What differs from a snapshot now, as `kind path`. */
  changesSince(from: SnapshotId): Promise<string[]>;
  restore(snapshot: SnapshotId, ...paths: string[]): ReturnType<Checkpoints["restore"]>;
  /** Restores all that differs from a snapshot. */
  rewind(to: SnapshotId): Promise<Awaited<ReturnType<Checkpoints["restore"]>> & { paths: string[] }>;
}

/** A real folder with its checkpoints, which is removed when the test ends. */
export function checkpointsProject(files: Record<string, string | Uint8Array> = {}, limits?: Partial<Limits>): Project {
  const scratch = makeScratch(files);
  const opened: Checkpoints[] = [];
  onTestFinished(async () => {
    for (const each of opened) await each.close();
    scratch.remove();
  });
  const open = (workspace = scratch.workspace): Checkpoints => {
    const checkpoints = new Checkpoints({ workspace, dataFolder: scratch.dataFolder, limits });
    opened.push(checkpoints);
    return checkpoints;
  };
  const checkpoints = open();
  const changes = async (from: SnapshotId) => checkpoints.changes(from, await checkpoints.snapshot());
  const restore: Project["restore"] = (snapshot, ...paths) =>
    checkpoints.restore(paths.map((path) => ({ path, snapshot })));
  return {
    ...scratch,
    checkpoints,
    open,
    restore,
    file: (path) => join(scratch.workspace, path),
    text: (path) => readFileSync(join(scratch.workspace, path), "utf8"),
    changesSince: async (from) => (await changes(from)).map(({ kind, path }) => `${kind} ${path}`),
    async rewind(to) {
      const paths = (await changes(to)).map(({ path }) => path);
      return { ...(await restore(to, ...paths)), paths };
    },
  };
}

/** Every name below a folder, with its mode and bytes, its target, or "folder". */
export function readTree(folder: string, prefix = ""): Record<string, string> {
  const tree: Record<string, string> = {};
  for (const name of readdirSync(folder)) {
    const file = join(folder, name);
    const stats = lstatSync(file);
    if (stats.isDirectory()) Object.assign(tree, { [prefix + name]: "folder" }, readTree(file, `${prefix}${name}/`));
    else if (stats.isSymbolicLink()) tree[prefix + name] = `-> ${readlinkSync(file)}`;
    else tree[prefix + name] = `${stats.mode.toString(8)} ${readFileSync(file, "hex")}`;
  }
  return tree;
}
