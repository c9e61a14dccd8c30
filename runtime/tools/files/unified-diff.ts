import { MAX_DIFF_CHANGES } from "./align.ts";
import { toLf } from "./line-ends.ts";
import { sharedEnds } from "./shared-ends.ts";

const MAX_DIFF_CHARACTERS = 2 ** 20;
const CONTEXT = 3;

/** Both texts without the whole lines at their ends that no hunk could show, and how many went from the start. */
function changedStretch(before: string, after: string): { oldText: string; newText: string; skipped: number } {
  const [prefix, suffix] = sharedEnds(before, after);
  const head = before
    .slice(0, prefix)
    .split("\n")
    .slice(0, -CONTEXT - 1);
  const start = head.reduce((length, line) => length + line.length + 1, 0);
  const tail = before.slice(before.length - suffix);
  const dropped = tail.length - (tail.split("\n", CONTEXT + 1).join("\n").length + 1);
  const stretchOf = (text: string): string => text.slice(start, text.length - dropped);
  return { oldText: stretchOf(before), newText: stretchOf(after), skipped: head.length };
}

/** Null where it would be too large to show. */
export async function unifiedDiff(name: string, before: string, after: string): Promise<string | null> {
  const { formatPatch, structuredPatch, FILE_HEADERS_ONLY } = await import("diff");
  const { oldText, newText, skipped } = changedStretch(toLf(before), toLf(after));
  // With one side empty there is nothing to search for, so a long new file is cheap.
  const maxEditLength = oldText && newText ? MAX_DIFF_CHANGES : Number.MAX_SAFE_INTEGER;
  const patch = structuredPatch(name, name, oldText, newText, undefined, undefined, {
    context: CONTEXT,
    maxEditLength,
  });
  if (!patch) return null;
  for (const hunk of patch.hunks) {
    hunk.oldStart += skipped;
    hunk.newStart += skipped;
  }
  const diff = formatPatch(patch, FILE_HEADERS_ONLY);
  return diff.length <= MAX_DIFF_CHARACTERS ? diff : null;
}
