import { detectEncoding, guessEncoding, LEGACY_ENCODINGS } from "../tools/files/encoding.ts";
import { unifiedDiff } from "../tools/files/unified-diff.ts";

const MAX_FILE_BYTES = 2 * 2 ** 20;

/** Null for binary data, and where it would be too large to show. */
export async function textDiff(path: string, before: Buffer, after: Buffer): Promise<string | null> {
  if (Math.max(before.length, after.length) > MAX_FILE_BYTES) return null;
  const texts = await decode(before, after);
  if (!texts) return null;
  const [oldText = "", newText = ""] = texts.map((text) => text.replace(/^\uFEFF/, ""));
  return unifiedDiff(path, oldText, newText);
}

async function decode(before: Buffer, after: Buffer): Promise<string[] | null> {
  const [first, second] = [await detectEncoding(before), await detectEncoding(after)];
  if (!first || !second) return null;
  // Two guesses that disagree would make lines differ that have the same bytes.
  const areGuesses = [first, second].every(({ name }) => LEGACY_ENCODINGS.includes(name));
  const shared = areGuesses && first.name !== second.name ? await guessEncoding(Buffer.concat([before, after])) : null;
  return [(shared ?? first).decode(before), (shared ?? second).decode(after)];
}
