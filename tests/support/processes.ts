import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

export const PATIENT = { timeout: 20_000 };

/** Starts a child, and a grandchild in a session of its own. Both ignore SIGTERM. Then it writes their ids. */
export const TREE_SCRIPT = `
process.on("SIGTERM", () => {});
setTimeout(() => {}, 60_000);
if (process.argv[2]) {
  require("fs").writeFileSync("ids.tmp", process.argv[2] + " " + process.pid);
  require("fs").renameSync("ids.tmp", "ids");
} else {
  const options = { detached: true, stdio: "ignore", windowsHide: true };
  require("child_process").spawn(process.execPath, [__filename, process.pid], options);
}`;

/** Waits for `TREE_SCRIPT` to have started in this folder. */
export async function treeIds(folder: string): Promise<number[]> {
  const file = join(folder, "ids");
  await expect.poll(() => existsSync(file), PATIENT).toBe(true);
  return readFileSync(file, "utf8").split(" ").map(Number);
}

export function isRunning(id: number): boolean {
  if (process.platform !== "win32") {
    // A container's first process may never reap an orphan, and a signal still reaches such a zombie.
    return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(id)], { encoding: "utf8" }).stdout.trim());
  }
  try {
    return process.kill(id, 0);
  } catch {
    return false;
  }
}

export function expectEnded(ids: number[]): Promise<void> {
  return expect.poll(() => ids.filter(isRunning), PATIENT).toEqual([]);
}
