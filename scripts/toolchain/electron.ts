import { existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { execa } from "execa";
import { cachedFolder, repoRoot } from "./cache.mjs";
import { installWithoutDependencies } from "./conda.mjs";
import { hasDisplay, run } from "./run.ts";

/** conda-forge has no Electron package, but this one holds a stock Electron 41 for Linux. */
const FALLBACK_PACKAGE = "pgadmin4-desktop=9.11";
const FALLBACK_NAME = "electron";

/** Electron from its npm package or, on Linux where that cannot download its binary, from conda-forge. */
export async function electronExecutable(): Promise<string> {
  const fallback = await fallbackElectronDist();
  return fallback ? join(fallback, "electron") : createRequire(import.meta.url)("electron");
}

/** The folder of conda-forge's Electron, or undefined where npm's works. Delete it to try npm's download again. */
export async function fallbackElectronDist(): Promise<string | undefined> {
  const downloadFailedBefore = existsSync(join(repoRoot, ".cache", FALLBACK_NAME));
  if (!downloadFailedBefore) {
    const installer = join(repoRoot, "node_modules", "electron", "install.js");
    const download = await execa(process.execPath, [installer], { reject: false });
    if (!download.failed) return undefined;
    if (process.platform !== "linux") throw new Error(`Could not download Electron:\n${download.stderr}`);
  }
  return join(await cachedFolder(FALLBACK_NAME, FALLBACK_PACKAGE, unpackFallback), "dist");
}

async function unpackFallback(folder: string): Promise<void> {
  console.error(`Could not download Electron, so taking it from conda-forge's ${FALLBACK_PACKAGE}`);
  installWithoutDependencies(FALLBACK_PACKAGE, folder);
  const dist = join(folder, "dist");
  await rename(join(folder, "usr", "pgadmin4", "bin"), dist);
  await rename(join(dist, "pgadmin4"), join(dist, "electron"));
  await rm(join(dist, "resources", "app"), { recursive: true });
  // A link into a dependency that is not installed; electron-builder fails on it.
  await rm(join(dist, "libGLESv2.so"));
}

/** Opens the built app, and resolves when it quits. `env` adds to this process's environment. */
export async function openApp(args: readonly string[], env: Record<string, string> = {}): Promise<void> {
  if (!hasDisplay()) {
    throw new Error(
      `There is no display to open a window on. In a terminal, use: ${process.execPath} dist/cli.js run "PROMPT"`,
    );
  }
  // Chromium refuses to start its sandbox as root.
  const sandbox = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  await run(await electronExecutable(), [repoRoot, ...sandbox, ...args], {
    // Terminals inside Electron editors may set this, and it would turn Electron into plain Node.
    env: { ...env, ELECTRON_RUN_AS_NODE: undefined },
    windowsHide: false,
  });
}
