import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";

const TRY_RUN = 'In a terminal, use: kochab run "PROMPT"';

function appCommand(): [string, ...string[]] {
  if (process.versions.electron) return [process.execPath];
  // In Node, the `electron` package is the path of its executable, which it downloads on first use.
  return [createRequire(import.meta.url)("electron"), dirname(import.meta.dirname)];
}

export async function openWindow(args: readonly string[]): Promise<void> {
  const [folder, ...rest] = args;
  const isFolder = !folder || statSync(folder, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder || rest.length > 0) throw new Error(`“${args.join(" ")}” is no folder or command. See kochab --help.`);
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error(`There is no display to open a window on. ${TRY_RUN}`);
  }
  const [electron, ...app] = appCommand();
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const child = spawn(electron, [...app, ...flags, ...(folder ? [resolve(folder)] : [])], {
    detached: true,
    stdio: "ignore",
  });
  await once(child, "spawn");
  child.unref();
}
