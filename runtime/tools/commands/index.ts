import type { Places } from "../places.ts";
import { readBash } from "./bash.ts";
import { isSafeForGit } from "./git-repository.ts";
import { runsInstalledPrograms } from "./installed.ts";
import type { Syntax } from "./parsers.ts";
import { readPowerShell } from "./powershell.ts";
import { Reach } from "./reach.ts";
import type { Reading } from "./reading.ts";

export const MAX_COMMAND_LENGTH = 2000;

/**
 * Whether a command, run in the workspace, changes nothing and touches only what may be read without asking.
 * The answer holds for the disk as it is now. Whatever cannot be proved is false, so this never throws.
 */
export async function isReadOnlyCommand(command: string, syntax: Syntax, places: Places): Promise<boolean> {
  if (command.length > MAX_COMMAND_LENGTH) return false;
  try {
    const readings = await (syntax === "bash" ? readBash(command) : readPowerShell(command));
    if (!readings?.every((reading) => reading !== null)) return false;
    return await staysWithinBounds(readings, places);
  } catch {
    return false;
  }
}

async function staysWithinBounds(readings: Reading[], places: Places): Promise<boolean> {
  const reach = new Reach(places);
  const workspace = (await places.locate()).real;
  const folders = new Set([workspace]);
  let rest = readings;

  const [first] = readings;
  if (first?.changesFolder) {
    const [target, ...others] = (await reach.expand(first.paths[0] ?? "", workspace)) ?? [];
    if (!target || others.length > 0) return false;
    // `cd` can fail, so what follows must be a read in both folders.
    folders.add(target);
    rest = readings.slice(1);
  }
  if (rest.some((reading) => reading.changesFolder)) return false;

  const programs = readings.flatMap((reading) => reading.programs);
  const gitPrints = (["contents", "names"] as const).find((prints) => rest.some(({ git }) => git === prints));
  for (const folder of folders) {
    for (const reading of rest) {
      if (!(await reach.staysReadable(reading, folder))) return false;
    }
    if (!(await runsInstalledPrograms(programs, folder, places))) return false;
    if (gitPrints && !(await isSafeForGit(folder, gitPrints, places))) return false;
  }
  return true;
}
