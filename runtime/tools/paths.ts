import { isAbsolute, relative, resolve, sep } from "node:path";

export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

/** By name alone: links are not followed. A folder contains itself. */
export function contains(folder: string, path: string): boolean {
  if (!isAbsolute(path)) return false;
  const route = relative(folder, path);
  return route.split(sep)[0] !== ".." && !isAbsolute(route);
}

/** The one spelling of a path: with forward slashes, and relative inside `root`. */
export function pathIn(root: string, path: string): string {
  const file = resolve(root, path);
  return withSlashes(contains(root, file) ? relative(root, file) : file) || ".";
}
