import { hash } from "node:crypto";
import { cp, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { cachedFolder, repoRoot } from "./cache.mjs";
import { run } from "./run.ts";

/** Node 24 crashes under Debian 12's Wine. */
const WINDOWS_NODE = "nodejs=22";
const MANIFESTS = ["package.json", "package-lock.json", ".npmrc"];

/** Copies these parts of the repository beside a Windows node_modules, in a path with spaces and Chinese. */
export async function windowsCheckout(parts: readonly string[]): Promise<string> {
  const inside = (folder: string): string => join(folder, "我的 项目");
  const copy = async (names: readonly string[], folder: string): Promise<void> => {
    for (const name of names) {
      await rm(join(inside(folder), name), { recursive: true, force: true });
      await cp(join(repoRoot, name), join(inside(folder), name), { recursive: true });
    }
  };
  const lock = hash("sha256", await readFile(join(repoRoot, "package-lock.json")));
  const folder = await cachedFolder("windows-checkout", lock, async (empty) => {
    await copy(MANIFESTS, empty);
    const forWindows = ["--os=win32", "--cpu=x64", "--ignore-scripts", "--no-bin-links"];
    await run("npm", ["ci", ...forWindows, "--include=dev", "--no-audit", "--no-fund"], { cwd: inside(empty) });
  });
  await copy([...MANIFESTS, ...parts], folder);
  return inside(folder);
}

/** Runs Windows Node under Wine, installing both where they are missing. Gives the exit code. */
export async function runWindowsNode(
  args: readonly string[],
  { cwd, env }: { cwd: string; env: Record<string, string> },
): Promise<number> {
  await installWine();
  const nodeFolder = await cachedFolder("windows-node", WINDOWS_NODE, async (folder) => {
    const source = ["--override-channels", "--channel", "conda-forge", "--platform", "win-64"];
    await run("micromamba", ["create", "--yes", "--quiet", ...source, "--no-deps", "--prefix", folder, WINDOWS_NODE]);
  });
  const prefix = await winePrefix();
  const wineEnv = { ...wineEnvironment(prefix), WINEPATH: `Z:${nodeFolder.replaceAll("/", "\\")}`, ...env };

  // Under Wine, Node cannot write to a Unix pipe, so its output goes through a file.
  const log = join(prefix, "output.log");
  await writeFile(log, "");
  const command = ["-c", 'exec wine "$@" >> "$0" 2>&1', log, join(nodeFolder, "node.exe"), ...args];
  const node = execa("sh", command, { cwd, env: wineEnv, stdio: "ignore", reject: false });
  try {
    await run("tail", ["--lines=+1", "--follow", `--pid=${node.pid}`, log]);
    return (await node).exitCode ?? 1;
  } finally {
    // Only this prefix's server, and with it anything that a failed test left running.
    await execa("wineserver", ["--kill"], { env: wineEnv, reject: false });
  }
}

async function installWine(): Promise<void> {
  if (!(await execa("wine", ["--version"], { reject: false })).failed) return;
  if (process.platform !== "linux") throw new Error("This needs Linux. On Windows itself, run npm test.");
  const asRoot = (...args: string[]): Promise<void> =>
    run(process.getuid?.() === 0 ? "env" : "sudo", ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...args]);
  await asRoot("update");
  await asRoot("install", "--yes", "--no-install-recommends", "wine", "wine64");
}

/** Windows 10, with spaces and Chinese in the temporary folder, where every test makes its project. */
function winePrefix(): Promise<string> {
  const temporary = "临时 文件";
  return cachedFolder("wine-prefix", temporary, async (folder) => {
    const options = { env: wineEnvironment(folder), stdio: "ignore" } as const;
    await run("wine", ["winecfg", "-v", "win10"], options);
    await mkdir(join(folder, "drive_c", temporary));
    for (const name of ["TEMP", "TMP"]) {
      await run("wine", ["reg", "add", "HKCU\\Environment", "/f", "/v", name, "/d", `C:\\${temporary}`], options);
    }
    await run("wineserver", ["--wait"], options);
  });
}

function wineEnvironment(prefix: string): Record<string, string> {
  // The overrides keep Wine from offering to download Mono and Gecko.
  return { WINEPREFIX: prefix, WINEDEBUG: "-all", WINEDLLOVERRIDES: "mscoree,mshtml=", LC_ALL: "C.UTF-8" };
}
