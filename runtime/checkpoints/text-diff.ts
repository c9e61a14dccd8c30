import { MAX_DIFF_CHANGES } from "../tools/files/align.ts";
import { detectEncoding, guessEncoding, LEGACY_ENCODINGS } from "../tools/files/encoding.ts";
import { toLf } from "../tools/files/line-ends.ts";

const MAX_FILE_BYTES = 2 * 2 ** 20;
const MAX_DIFF_CHARACTERS = 2 ** 20;

/** In the form of the file tools' diffs. Null for binary data, and where it would be too large to show. */
export async function textDiff(path: string, before: Buffer, after: Buffer): Promise<string | null> {
  if (Math.max(before.length, after.length) > MAX_FILE_BYTES) return null;
  const texts = await decode(before, after);
  if (!texts) return null;
  const [oldText = "", newText = ""] = texts.map((text) => toLf(text.replace(/^\uFEFF/, "")));
  const { formatPatch, structuredPatch, FILE_HEADERS_ONLY } = await import("diff");
  const maxEditLength = oldText && newText ? MAX_DIFF_CHANGES : Number.MAX_SAFE_INTEGER;
  const patch = structuredPatch(path, path, oldText, newText, undefined, undefined, { context: 3, maxEditLength });
  const diff = patch && formatPatch(patch, FILE_HEADERS_ONLY);
  return diff && diff.length <= MAX_DIFF_CHARACTERS ? diff : null;
}

async function decode(before: Buffer, after: Buffer): Promise<string[] | null> {
  const [first, second] = [await detectEncoding(before), await detectEncoding(after)];
  if (!first || !second) return null;
  // Two guesses that disagree would make lines differ that have the same bytes.
  const areGuesses = [first, second].every(({ name }) => LEGACY_ENCODINGS.includes(name));
  const shared = areGuesses && first.name !== second.name ? await guessEncoding(Buffer.concat([before, after])) : null;
  return [(shared ?? first).decode(before), (shared ?? second).decode(after)];
}
