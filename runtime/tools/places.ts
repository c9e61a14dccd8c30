import { readlink, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, parse, relative, resolve, sep } from "node:path";
import { isOutputHandle, type SavedOutputs } from "./saved-outputs.ts";
import type { Action } from "./tool.ts";

export interface Roots {
  workspace: string;
  outputs: SavedOutputs;
  /** Further folders that may be read without asking, such as those of skills. */
  readableRoots: () => string[];
}

/** Where a path really leads. Tools act on `real` alone, so what is classified is what is touched. */
export interface Place {
  real: string;
  /** For the model and the user: relative inside the workspace, with forward slashes. */
  shown: string;
  /** `network` is outside too, and is not touched before approval: Windows signs in to any host that it is shown. */
  zone: "workspace" | "savedOutput" | "readable" | "outside" | "network";
}

const RUNS_CODE_LATER = [".git", ".pi"];
const MAX_LINKS = 40;

export class Places {
  readonly #roots: Roots;

  constructor(roots: Roots) {
    this.#roots = roots;
  }

  async locate(path = "."): Promise<Place> {
    if (isOutputHandle(path)) return { real: this.#roots.outputs.fileOf(path), shown: path, zone: "savedOutput" };
    const workspace = await realpath(this.#roots.workspace);
    const isForeignShare = (target: string): boolean =>
      /^[\\/]{2}/.test(target) && ![workspace, this.#roots.workspace].some((root) => contains(root, target));

    const absolute = isForeignShare(path) ? path : resolve(workspace, path.replace(/^~(?=$|[\\/])/, homedir));
    const real = await followLinks(absolute, isForeignShare);
    if (isForeignShare(real)) return { real: resolve(workspace, real), shown: withSlashes(real), zone: "network" };
    if (contains(workspace, real)) {
      return { real, shown: withSlashes(relative(workspace, real)) || ".", zone: "workspace" };
    }
    const readable = await Promise.all(this.#roots.readableRoots().map((root) => realpath(root).catch(() => root)));
    return {
      real,
      shown: withSlashes(real),
      zone: readable.some((root) => contains(root, real)) ? "readable" : "outside",
    };
  }

  /** `check` is skipped outside the workspace: its error would tell the model what is there before the user agrees. */
  async describeRead(path: string | undefined, check: (place: Place) => Promise<unknown>): Promise<Action> {
    const place = await this.locate(path);
    if (place.zone === "outside" || place.zone === "network") {
      return { kind: "other", reason: "outsideWorkspace", subject: place.shown, diff: null, changesNothing: true };
    }
    await check(place);
    return { kind: "read" };
  }

  /** Whether Git or Pi may later run what is written at this place in the workspace. */
  async runsCodeLater(place: Place): Promise<boolean> {
    const names = place.shown.toLowerCase().split("/");
    if (names.some((name) => RUNS_CODE_LATER.includes(name))) return true;
    const linkTargets = await Promise.all(RUNS_CODE_LATER.map((name) => this.locate(name)));
    return linkTargets.some((target) => contains(target.real, place.real));
  }
}

export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

function contains(folder: string, path: string): boolean {
  if (!isAbsolute(path)) return false;
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** `realpath`, but it also follows links to what does not exist yet, and stops short of a network share. */
async function followLinks(path: string, isForeignShare: (path: string) => boolean): Promise<string> {
  let links = 0;
  const walk = async (from: string, route: string): Promise<string> => {
    if (isForeignShare(route)) return route;
    const { root } = parse(route);
    let current = root ? resolve(from, root) : from;
    for (const name of route.slice(root.length).split(sep)) {
      if (isForeignShare(current)) {
        current += sep + name;
        continue;
      }
      const next = join(current, name);
      const target = await readlink(next).catch(() => null);
      if (target !== null && ++links > MAX_LINKS) throw new Error(`The links in ${path} form a loop.`);
      // On Windows, realpath also restores the letter case and expands short names such as GIT~1.
      current = target === null ? await realpath(next).catch(() => next) : await walk(dirname(next), target);
    }
    return current;
  };
  return walk(path, path);
}
