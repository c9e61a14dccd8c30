import { dirname, join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { withSlashes } from "../tools/paths.ts";
import { contentOf, statsOf } from "./disk.ts";

/** The .gitignore files that apply in a folder, the nearest first. */
export type Rules = readonly { folder: string; patterns: Ignore }[];

const NO_RULES: Rules = [];
const MAX_GITIGNORE_BYTES = 2 ** 20;

export function isIgnored(rules: Rules, file: string, isFolder: boolean): boolean {
  for (const { folder, patterns } of rules) {
    const route = withSlashes(file.slice(folder.length)).replace(/^\//, "");
    const { ignored, unignored } = patterns.test(isFolder ? `${route}/` : route);
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** Gives the very same `Rules` while no .gitignore has changed, so that what was filtered by them can be kept. */
export class IgnoreRules {
  readonly #known = new Map<string, { outer: Rules; text: string; rules: Rules }>();

  /** What a folder inherits from the repository around it. */
  above(folder: string): Rules {
    const folders: string[] = [];
    for (let current = folder; "kind" in statsOf(join(current, ".git")); current = dirname(current)) {
      if (dirname(current) === current) return NO_RULES;
      folders.unshift(dirname(current));
    }
    return folders.reduce((outer, each) => this.inside(each, outer, { hasGitignore: true, hasGit: false }), NO_RULES);
  }

  inside(folder: string, outer: Rules, { hasGitignore, hasGit }: { hasGitignore: boolean; hasGit: boolean }): Rules {
    const inherited = hasGit ? NO_RULES : outer;
    const text = hasGitignore ? readGitignore(folder) : "";
    const known = this.#known.get(folder);
    if (known?.outer === inherited && known.text === text) return known.rules;

    // A file that ignores this folder would ignore all in it, though the user has opened it or a nearer rule wants it.
    const kept = inherited.filter((layer) => !isIgnored([layer], folder, true));
    const own = text ? [{ folder, patterns: ignore({ ignoreCase: false, allowRelativePaths: true }).add(text) }] : [];
    const rules = [...own, ...kept];
    this.#known.set(folder, { outer: inherited, text, rules });
    return rules;
  }
}

function readGitignore(folder: string): string {
  const file = join(folder, ".gitignore");
  const stats = statsOf(file);
  if ("kind" in stats || !stats.isFile() || stats.size > MAX_GITIGNORE_BYTES) return "";
  return contentOf(file, stats)?.toString() ?? "";
}
