import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { lstat, readdir, readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import type { Places } from "../places.ts";
import { isHarmlessSetting } from "./git-settings.ts";
import { findPrograms } from "./installed.ts";
import { isReadable } from "./reach.ts";

const PROBE_LIMITS = { timeout: 5000, maxBuffer: 64 * 2 ** 20, windowsHide: true };
const GIT_FILE = process.platform === "win32" ? /[\\/]git\.exe$/i : /\/git$/;

/**
 * Whether Git's reading subcommands, run in `folder`, start no program of the project's choosing. Git itself is asked,
 * with subcommands that run nothing, so that includes and worktrees count as they will for the command.
 *
 * A repository that reaches above the workspace may show names and messages, but not what is in files.
 */
export async function isSafeForGit(folder: string, prints: "names" | "contents", places: Places): Promise<boolean> {
  const top = await findTop(folder);
  if (top === "bare" || !(await hasHarmlessSettings(top ?? folder, places))) return false;
  if (top === null) return true;

  const answer = await git(top, "rev-parse", "--show-toplevel", "--git-dir", "--git-common-dir", "--git-path", "hooks");
  const located = await Promise.all(
    answer
      .trimEnd()
      .split("\n")
      .map((path) => places.locate(resolve(top, path))),
  );
  const [workTree, gitFolder, commonFolder, hooks] = located;
  if (!workTree || !gitFolder || !commonFolder || !hooks || located.length > 4) return false;
  if (workTree.real !== top) return false;
  for (const store of [gitFolder, commonFolder]) {
    if (store.zone === "workspace" && !(await places.runsCodeLater(store))) return false;
  }
  if (prints === "contents") {
    if (!isReadable(workTree) || !(isReadable(gitFolder) || (await isWorktreeOf(gitFolder.real, top)))) return false;
  }
  // `git status` and `git diff` refresh the index, which runs this hook.
  if ((await readdir(hooks.real).catch(() => [])).some((name) => /^post-index-change/i.test(name))) return false;

  // They also run Git in each submodule, under that one's settings.
  for (const [, path = ""] of (await git(top, "ls-files", "--stage", "-z")).matchAll(
    /(?:^|\0)160000 [^\t]+\t([^\0]+)/g,
  )) {
    const submodule = await places.locate(join(top, path));
    if (submodule.zone === "network" || path.includes("\uFFFD")) return false;
    if (!existsSync(join(submodule.real, ".git"))) continue;
    if (submodule.real !== join(top, path) || !(await isSafeForGit(submodule.real, "names", places))) return false;
  }
  return true;
}

/** Git takes any folder with a HEAD file and a few more for a bare repository, and plain writes can make one. */
async function findTop(folder: string): Promise<string | "bare" | null> {
  const head = await lstat(join(folder, "HEAD")).catch(() => null);
  if (head && !head.isDirectory()) return "bare";
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? null : findTop(dirname(folder));
}

async function hasHarmlessSettings(folder: string, places: Places): Promise<boolean> {
  const listing = await git(folder, "config", "--list", "--show-scope", "--show-origin", "-z");
  const settings = [...listing.matchAll(/([^\0]*)\0([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)];
  for (const [origin = "", group] of Map.groupBy(settings, (setting) => setting[2])) {
    const file = origin.startsWith("file:") ? await places.locate(resolve(folder, origin.slice("file:".length))) : null;
    const areHarmless = group.every(([, scope, , key = "", value = ""]) => {
      const isProjects = scope === "local" || scope === "worktree" || file?.zone === "workspace";
      return isHarmlessSetting(key, value, isProjects ? "project" : "user");
    });
    if (!areHarmless) return false;
  }
  return true;
}

/** A `.git` file can name any repository, but only one that added this worktree names it in return. */
async function isWorktreeOf(gitFolder: string, top: string): Promise<boolean> {
  const named = await readFile(join(gitFolder, "gitdir"), "utf8").catch(() => "");
  return resolve(gitFolder, named.trim()) === join(top, ".git");
}

async function git(cwd: string, ...args: string[]): Promise<string> {
  // By absolute path, because Windows looks for a bare name in the workspace first.
  const program = (await findPrograms(["git"], cwd)).find((file) => GIT_FILE.test(file));
  if (!program) throw new Error("Git is not installed.");
  return (await promisify(execFile)(program, args, { cwd, ...PROBE_LIMITS })).stdout;
}
