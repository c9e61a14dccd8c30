import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const TRY_RUN = 'In a terminal, use: kochab run "PROMPT"';

export async function openWindow(args: readonly string[]): Promise<void> {
  const [folder, ...rest] = args;
  if (folder?.startsWith("-") || rest.length > 0) throw new Error(`“${args.join(" ")}” is no folder. ${TRY_RUN}`);
  if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error(`There is no display to open a window on. ${TRY_RUN}`);
  }
  // In Node, the `electron` package is the path of its executable.
  const electron: string = createRequire(import.meta.url)("electron");
  const app = dirname(dirname(fileURLToPath(import.meta.url)));
  // Chromium refuses to start its sandbox as root.
  const flags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const child = spawn(electron, [app, ...flags, ...(folder ? [resolve(folder)] : [])], {
    detached: true,
    stdio: "ignore",
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  });
  await once(child, "spawn");
  child.unref();
}
