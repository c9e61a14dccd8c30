import { parse, posix } from "node:path";
import { closest, distance } from "fastest-levenshtein";
import type { FileStats } from "./operations.ts";
import type { Place } from "./places.ts";

const SEARCH_MS = 2000;

/** The error for a missing path names what the model probably meant. */
export async function statExisting(
  place: Place,
  advice = "Leave out path to use the project folder.",
): Promise<FileStats> {
  const stats = await place.disk.stat(place.real);
  if (stats) return stats;
  if (place.zone === "savedOutput") throw new Error(`${place.shown} is not saved. Run the command again.`);
  const guess = (await respell(place)) ?? (await findElsewhere(place));
  throw new Error(`${place.shown} does not exist. ${guess ? `Did you mean ${guess}?` : advice}`);
}

/** Refuses pipes and devices too, since reading one may never end. */
export async function statFile(place: Place): Promise<FileStats> {
  const stats = await statExisting(place, "Use find or ls to locate it.");
  if (stats.isDirectory()) throw new Error(`${place.shown} is a folder. Use ls to see its files.`);
  if (!stats.isFile()) throw new Error(`${place.shown} is not a regular file.`);
  return stats;
}

export async function statFolder(place: Place): Promise<FileStats> {
  const stats = await statExisting(place);
  if (!stats.isDirectory()) throw new Error(`${place.shown} is a file, not a folder. Use read to see it.`);
  return stats;
}

/** For a file that is to be made, together with any missing folders. */
export async function requireFolderAbove(place: Place, path = place.disk.path.dirname(place.real)): Promise<void> {
  const { basename, dirname } = place.disk.path;
  const stats = await place.disk.stat(path);
  if (!stats && dirname(path) !== path) return requireFolderAbove(place, dirname(path));
  if (!stats?.isDirectory())
    throw new Error(`${place.shown} cannot be made: ${basename(path) || path} is not a folder.`);
}

/** The path with each missing name replaced by the most similar one in its folder. */
async function respell({ real, shown, disk }: Place): Promise<string | null> {
  const { basename, dirname, join } = disk.path;
  const correct = async (path: string, shownPath: string): Promise<[real: string, shown: string] | null> => {
    if (await disk.stat(path)) return [path, shownPath];
    const folder = dirname(path) === path ? null : await correct(dirname(path), posix.dirname(shownPath));
    const entries = folder ? await disk.list(folder[0]).catch(() => []) : [];
    const name = similarName(
      basename(path),
      entries.map((entry) => entry.name),
    );
    return folder && name ? [join(folder[0], name), posix.join(folder[1], name)] : null;
  };
  return (await correct(real, shown))?.[1] ?? null;
}

function similarName(wanted: string, names: string[]): string | null {
  if (names.length === 0) return null;
  const simplify = (name: string): string => name.normalize("NFKC").toLowerCase().replace(/\s/g, "");
  const bySimpleName = new Map(names.sort().map((name) => [simplify(name), name]));
  const simple = simplify(wanted);
  const best = closest(simple, [...bySimpleName.keys()]);
  if (distance(simple, best) <= simple.length / 4) return bySimpleName.get(best) ?? null;
  return names.find((name) => parse(name).name === parse(wanted).name) ?? null;
}

/** A file of the same name in the workspace. Models also invent absolute paths, such as /home/user/main.py. */
async function findElsewhere({ real, workspace, disk }: Place): Promise<string | undefined> {
  if (!workspace) return undefined;
  const files = await disk.walk(workspace, AbortSignal.timeout(SEARCH_MS)).catch(() => []);
  return files.find((file) => posix.basename(file) === disk.path.basename(real));
}
