import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { delimiter, join, parse, resolve } from "node:path";
import type { Places } from "../places.ts";

/** Started along the way: by the supervisor of every command, and by Git's stock filters. */
const HELPERS = ["awk", "bash", "cat", "cut", "grep", "ps", "sleep", "astextplain", "git-lfs", "sh"];

/** Every file on the PATH that a shell in `folder` might run for one of these names, in the order that it looks. */
export async function findPrograms(names: string[], folder: string): Promise<string[]> {
  const wanted = new Set(names.map((name) => name.toLowerCase()));
  const found = (process.env.PATH ?? "").split(delimiter).map(async (entry) => {
    const parent = resolve(folder, entry.replaceAll('"', ""));
    const files = await readdir(parent).catch(() => []);
    return files.filter((file) => wanted.has(parse(file).name.toLowerCase())).map((file) => join(parent, file));
  });
  return (await Promise.all(found)).flat();
}

/** Whether the names mean the user's own programs, and nothing that a write in the workspace could have changed. */
export async function runsInstalledPrograms(names: string[], folder: string, places: Places): Promise<boolean> {
  const programs = await findPrograms([...names, ...HELPERS], folder);
  // cmd.exe parses a batch file's arguments again, and would run what follows a quoted `&`.
  if (programs.some((file) => /\.(bat|cmd)$/i.test(file) && names.includes(parse(file).name.toLowerCase())))
    return false;
  const loaded = await Promise.all([...programs, ...startupFiles()].map((file) => places.locate(file)));
  return !loaded.some(({ zone, real }) => zone === "workspace" && existsSync(real));
}

/** What the shells and ripgrep load by themselves. It is in the workspace when that is the home folder, for one. */
function startupFiles(): string[] {
  const { BASH_ENV, RIPGREP_CONFIG_PATH, PSModulePath = "" } = process.env;
  const modules = ["~/Documents/PowerShell/Modules", "~/Documents/WindowsPowerShell/Modules"];
  return [BASH_ENV, RIPGREP_CONFIG_PATH, ...PSModulePath.split(delimiter), ...modules].flatMap((path) => path || []);
}
