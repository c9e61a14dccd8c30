import { readlink, realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, parse, posix, resolve, sep } from "node:path";
import type { Rule } from "../protocol/approvals.ts";
import { guardOf } from "./approval-gate.ts";
import { localDisk } from "./local-disk.ts";
import type { Disk, Remote } from "./operations.ts";
import { contains, pathIn, withSlashes } from "./paths.ts";
import { isOutputHandle, type SavedOutputs } from "./saved-outputs.ts";
import type { Action } from "./tool.ts";

export interface Roots {
  workspace: string;
  outputs: SavedOutputs;
  /** Further folders that may be read without asking, such as those of skills. */
  readableRoots: () => string[];
  /** The user's rules, which also hold for files that a call reaches without naming them. */
  rules?: () => Rule[];
  /** Takes the place of `workspace`, and of the rest of this computer but for the outputs and the readable roots. */
  remote?: Remote | undefined;
}

/** Where a path really leads. Tools act on `real` alone, so what is classified is what is touched. */
export interface Place {
  disk: Disk;
  real: string;
  /** For the model and the user: relative inside the workspace, with forward slashes. */
  shown: string;
  /** `network` is outside too, and is not touched before approval: Windows signs in to any host that it is shown. */
  zone: "workspace" | "savedOutput" | "readable" | "outside" | "network";
  /** The workspace's real path on this disk, where a missing file may be sought. */
  workspace?: string;
}

const RUNS_CODE_LATER = [".git", ".pi"];
const MAX_LINKS = 40;

export class Places {
  /** Where the workspace is. */
  readonly disk: Disk;
  readonly #roots: Roots;

  constructor(roots: Roots) {
    this.#roots = roots;
    this.disk = roots.remote?.disk ?? localDisk;
  }

  async locate(path = "."): Promise<Place> {
    const { outputs, remote, readableRoots } = this.#roots;
    if (isOutputHandle(path)) return { disk: localDisk, real: outputs.fileOf(path), shown: path, zone: "savedOutput" };
    if (!remote) return { disk: localDisk, ...(await this.#locateHere(path)) };

    const lent = await withinRoots(readableRoots(), path);
    if (lent) return { disk: localDisk, real: lent, shown: withSlashes(lent), zone: "readable" };
    const { workspace, real } = await remote.resolve(path);
    const route = posix.relative(workspace, real);
    const isInside = route.split("/")[0] !== "..";
    const zone = isInside ? "workspace" : "outside";
    return { disk: remote.disk, real, shown: isInside ? route || "." : real, zone, workspace };
  }

  async #locateHere(path: string): Promise<Omit<Place, "disk">> {
    const workspace = await realpath(this.#roots.workspace);
    const isForeignShare = (target: string): boolean =>
      /^[\\/]{2}/.test(target) && ![workspace, this.#roots.workspace].some((root) => contains(root, target));

    const absolute = isForeignShare(path) ? path : resolve(workspace, path.replace(/^~(?=$|[\\/])/, homedir));
    const real = await followLinks(absolute, isForeignShare);
    if (isForeignShare(real)) return { real: resolve(workspace, real), shown: withSlashes(real), zone: "network" };
    if (contains(workspace, real)) return { real, shown: pathIn(workspace, real), zone: "workspace", workspace };
    const readable = await Promise.all(this.#roots.readableRoots().map((root) => realpath(root).catch(() => root)));
    return {
      real,
      shown: withSlashes(real),
      zone: readable.some((root) => contains(root, real)) ? "readable" : "outside",
      workspace,
    };
  }

  /** `check` is skipped outside the workspace: its error would tell the model what is there before the user agrees. */
  async describeRead(path: string | undefined, check: (place: Place) => Promise<unknown>): Promise<Action> {
    const place = await this.locate(path);
    if (place.zone === "outside" || place.zone === "network") {
      return { kind: "other", reason: "outsideWorkspace", subject: place.shown, diff: null, changesNothing: true };
    }
    await check(place);
    return this.#roots.remote ? { kind: "read", resolved: place.shown } : { kind: "read" };
  }

  /** Tests a path, as shown, against the user's rules. `allowed` is a place that the gate has let the call into. */
  guard(allowed?: Place): ((path: string) => boolean) | undefined {
    return guardOf(this.#roots.rules?.() ?? [], allowed?.shown);
  }

  /** Whether Git or Pi may later run what is written at this place in the workspace. */
  async runsCodeLater(place: Place): Promise<boolean> {
    const names = place.shown.toLowerCase().split("/");
    if (names.some((name) => RUNS_CODE_LATER.includes(name))) return true;
    const linkTargets = await Promise.all(RUNS_CODE_LATER.map((name) => this.locate(name)));
    return linkTargets.some((target) => contains(target.real, place.real));
  }
}

/** The real path, where both it and the path as given are in one of the roots. Nothing else here is touched. */
async function withinRoots(roots: string[], path: string): Promise<string | undefined> {
  const root = roots.find((each) => contains(each, path));
  if (!root) return undefined;
  const [realRoot, real] = await Promise.all([root, path].map((each) => realpath(each).catch(() => undefined)));
  return realRoot && real && contains(realRoot, real) ? real : undefined;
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
