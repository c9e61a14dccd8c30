import { execa } from "execa";
import { condaProgram } from "../../toolchain/conda.mjs";

/**
 * Runs Node where it has no network, sees no other process, and can write only to `writable` and to an empty
 * temporary folder. A real model runs its commands unasked, and this one has tried `rm -rf /home/user`.
 */
export async function nodeInSandbox(args: readonly string[], writable: string): Promise<string> {
  if (process.platform !== "linux") throw new Error("The tasks need Linux, whose bubblewrap confines the model.");
  const walls = [
    ["--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"],
    ["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/run"],
    ["--tmpfs", "/var/tmp", "--setenv", "TMPDIR", "/var/tmp", "--bind", writable, writable],
  ].flat();
  const { stdout } = await execa(await condaProgram("bubblewrap", "bwrap"), [...walls, process.execPath, ...args]);
  return stdout;
}
