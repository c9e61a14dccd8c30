import { execa, type Options } from "execa";
import { repoRoot } from "./cache.mjs";

/** Runs a program from node_modules or PATH in the repository, on this terminal. Rejects when it fails. */
export async function run(program: string, args: readonly string[], options: Options = {}): Promise<void> {
  await execa(program, args, { cwd: repoRoot, preferLocal: true, stdio: "inherit", ...options });
}

export function hasDisplay(): boolean {
  return process.platform !== "linux" || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Like `run`, on a virtual screen where there is no real one. */
export function runWithDisplay(program: string, args: readonly string[]): Promise<void> {
  if (hasDisplay()) return run(program, args);
  const screen = ["--auto-servernum", "--server-args=-screen 0 1920x1080x24"];
  // xvfb-run passes no signal on to the X server or the program.
  return run("xvfb-run", [...screen, program, ...args], { killDescendants: true });
}
