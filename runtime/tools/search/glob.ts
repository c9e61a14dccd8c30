import { posix } from "node:path";
import { withSlashes } from "../paths.ts";
import type { Place } from "../places.ts";

/**
 * Tests paths relative to `folder`, ignoring case. A glob with no slash applies to the file's name, and plain text
 * may be any part of the path. Not ripgrep's `--glob`, which overrides .gitignore: `*` would list node_modules.
 */
export async function globFilter(glob: string, folder: Place): Promise<(path: string) => boolean> {
  if (glob.startsWith("!")) {
    const isExcluded = await globFilter(glob.slice(1), folder);
    return (path) => !isExcluded(path);
  }
  // Models repeat the folder in the glob.
  const given = withSlashes(glob);
  const prefix = [`${withSlashes(folder.real)}/`, `${folder.shown}/`, "./"].find((start) => given.startsWith(start));
  const pattern = given.slice(prefix?.length);
  const hasText = (path: string): boolean => path.toLowerCase().includes(pattern.toLowerCase());
  if (!/[*?[{]/.test(pattern)) return hasText;

  const { default: picomatch } = await import("picomatch");
  const matches = picomatch(pattern, { dot: true, nocase: true, windows: false });
  return given.includes("/") ? (path) => matches(path) : (path) => matches(posix.basename(path));
}
