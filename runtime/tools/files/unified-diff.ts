import { MAX_DIFF_CHANGES } from "./align.ts";
import { toLf } from "./line-ends.ts";

const MAX_DIFF_CHARACTERS = 2 ** 20;

/** Null where it would be too large to show. */
export async function unifiedDiff(name: string, before: string, after: string): Promise<string | null> {
  const { formatPatch, structuredPatch, FILE_HEADERS_ONLY } = await import("diff");
  const [oldText, newText] = [toLf(before), toLf(after)];
  // With one side empty there is nothing to search for, so a long new file is cheap.
  const maxEditLength = oldText && newText ? MAX_DIFF_CHANGES : Number.MAX_SAFE_INTEGER;
  const patch = structuredPatch(name, name, oldText, newText, undefined, undefined, { context: 3, maxEditLength });
  const diff = patch && formatPatch(patch, FILE_HEADERS_ONLY);
  return diff && diff.length <= MAX_DIFF_CHARACTERS ? diff : null;
}
