import type { Dirent } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { dirname, join, parse, posix, resolve } from "node:path";
import { withSlashes } from "../paths.ts";
import type { Place, Places } from "../places.ts";
import { listFiles } from "../search/ripgrep.ts";
import type { Reading } from "./reading.ts";

/** A command that needs more folder entries looked at than this asks instead. */
const MAX_ENTRIES = 100_000;
const MAX_LISTING_MS = 3000;
const ALL_FILES = ["--no-ignore"];
const WILDCARDS = /[*?]+/;

/** Paths that a shell or the system takes to another place than `Places` does. */
const AMBIGUOUS_PATHS = [
  /^~/,
  // A share, or what differs from one process to the next.
  /^\/(\/|(\.\/+)*(dev|proc)\/)/,
  // `..` leaves a link's target and not its folder, and Windows drops a final dot or space.
  /([^/]\.| )(\/|$)/,
  // Windows devices, and the wildcards of its own.
  /(^|\/)(aux|com\d|con|conin\$|conout\$|lpt\d|nul|prn) *(\.|\/|$)|[<>"]/i,
  // A PowerShell drive or provider, or a data stream. Git Bash has a root of its own.
  process.platform === "win32" ? /(?<!^[a-z]):|:(?!\/)|^\//i : /:/,
];

export function isReadable({ zone }: Place): boolean {
  return zone === "workspace" || zone === "readable";
}

/** Follows the paths of one command line on the disk, without looking at anything that may not be read. */
export class Reach {
  readonly #places: Places;
  readonly #isGuarded: ((path: string) => boolean) | undefined;
  #entriesSeen = 0;

  constructor(places: Places) {
    this.#places = places;
    this.#isGuarded = places.guard();
  }

  async staysReadable(reading: Reading, folder: string): Promise<boolean> {
    const { paths, strayGlobs = [], followsLinks, searchesFolders, git } = reading;
    // Git's operands may be revisions, and it prints no ignored file.
    if (git === "contents" && (await this.#holdsGuardedFile([folder], []))) return false;
    if (searchesFolders && paths.length === 0 && (await this.#holdsGuardedFile([folder], ALL_FILES))) return false;
    for (const glob of strayGlobs) {
      if ((await this.expand(glob, folder))?.length !== 1) return false;
    }
    for (const path of paths) {
      const found = await this.expand(path, folder);
      if (!found) return false;
      if (searchesFolders && !followsLinks && (await this.#holdsGuardedFile(found, ALL_FILES))) return false;
      if (!followsLinks) continue;
      // Where the last name is not a folder, Get-ChildItem -Recurse searches for it from the folder above.
      const isTree = followsLinks === "tree";
      const roots = await Promise.all(
        found.map(async (each) => (isTree && !(await isFolder(each)) ? dirname(each) : each)),
      );
      if (!(await this.#linksStayReadable(roots, isTree))) return false;
      if (searchesFolders && (await this.#holdsGuardedFile(roots, ALL_FILES))) return false;
    }
    return true;
  }

  async #holdsGuardedFile(roots: string[], flags: string[]): Promise<boolean> {
    const isGuarded = this.#isGuarded;
    if (!isGuarded) return false;
    for (const root of roots) {
      if (!(await isFolder(root))) continue;
      const { shown } = await this.#places.locate(root);
      const files = await listFiles(root, ["--files", ...flags], AbortSignal.timeout(MAX_LISTING_MS));
      if (files.some((file) => isGuarded(posix.join(shown, file)))) return true;
    }
    return false;
  }

  /** The real places of a path, taken literally and as a glob; or null if any may not be read or looks like a flag. */
  async expand(typed: string, folder: string): Promise<string[] | null> {
    const path = withSlashes(typed);
    if (AMBIGUOUS_PATHS.some((ambiguous) => ambiguous.test(path))) return null;
    const { root } = parse(path);
    const names = path.slice(root.length).split("/");
    const firstGlob = names.findIndex((name) => WILDCARDS.test(name));
    const fixedNames = names.splice(0, firstGlob === -1 ? names.length : firstGlob);

    let found = await this.#readable([resolve(folder, root, ...fixedNames)]);
    for (const [index, name] of names.entries()) {
      // Before 5.2, bash matches `..` with `.*`.
      if (!found || (name.startsWith(".") && WILDCARDS.test(name) && mayMatch(name, ".."))) return null;
      const next = found.map((parent) => join(parent, name));
      for (const parent of WILDCARDS.test(name) ? found : []) {
        const matches = (await this.#entries(parent)).filter((entry) => mayMatch(name, entry.name));
        if (firstGlob + index === 0 && matches.some((entry) => entry.name.startsWith("-"))) return null;
        next.push(...matches.map((entry) => join(parent, entry.name)));
      }
      found = await this.#readable(next);
    }
    return found;
  }

  async #linksStayReadable(roots: string[], isTree: boolean): Promise<boolean> {
    if (!(await this.#readable(roots))) return false;
    // A set visits what is added to it on the way, and each folder once.
    const folders = new Set(roots);
    for (const folder of folders) {
      const entries = await this.#entries(folder);
      const paths = (kept: Dirent[]): string[] => kept.map((entry) => join(folder, entry.name));
      const targets = await this.#readable(paths(entries.filter((entry) => entry.isSymbolicLink())));
      if (!targets) return false;
      if (!isTree) continue;
      for (const next of [...targets, ...paths(entries.filter((entry) => entry.isDirectory()))]) folders.add(next);
    }
    return true;
  }

  async #readable(paths: string[]): Promise<string[] | null> {
    const reals: string[] = [];
    for (const path of paths) {
      // Locating a path costs about as much as listing this many entries.
      this.#count(50);
      const place = await this.#places.locate(path);
      if (!isReadable(place) || this.#isGuarded?.(place.shown)) return null;
      reals.push(place.real);
    }
    return reals;
  }

  async #entries(folder: string): Promise<Dirent[]> {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    this.#count(entries.length);
    if (entries.some((entry) => entry.name.includes("\uFFFD"))) throw new Error(`A name in ${folder} is not Unicode.`);
    return entries;
  }

  #count(entries: number): void {
    this.#entriesSeen += entries;
    if (this.#entriesSeen > MAX_ENTRIES) throw new Error("The command reaches too many files to check.");
  }
}

/** True of every name that either shell would match, in any locale, and of a few more. */
function mayMatch(glob: string, name: string): boolean {
  const pieces = glob.normalize().toUpperCase().split(WILDCARDS);
  const text = name.normalize().toUpperCase();
  return (
    text.startsWith(pieces[0] ?? "") &&
    text.endsWith(pieces.at(-1) ?? "") &&
    pieces.every((piece) => text.includes(piece))
  );
}

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => null))?.isDirectory() ?? false;
}
