import { dirname } from "node:path";
import { contains, pathIn } from "../tools/paths.ts";
import { modeOf, realPathOf, statsOf } from "./disk.ts";
import { ABSENT, type Entries, type Entry, isSaved } from "./entry.ts";

/**
 * What a restore needs to bring `file` back to `entry`: that, and the folders above it, so that it removes those that a
 * write is about to make, and gives the others their mode if it must make them again. `undefined` where it could not.
 */
export function pinsFor(root: string, file: string, entry: Entry): Entries | undefined {
  if (!isSaved(entry)) return undefined;
  const pins: Entries = new Map([[pathIn(root, file), entry]]);
  for (let folder = dirname(file); folder !== root && dirname(folder) !== folder; folder = dirname(folder)) {
    const stats = statsOf(folder);
    if (stats === ABSENT) pins.set(pathIn(root, folder), ABSENT);
    else if ("kind" in stats || realPathOf(folder) !== folder) return undefined;
    else if (!contains(root, folder)) break;
    else if (stats.isDirectory()) pins.set(pathIn(root, folder), { ...ABSENT, kind: "folder", mode: modeOf(stats) });
  }
  return pins;
}
