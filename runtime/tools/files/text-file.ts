import { formatSize } from "../budget.ts";
import { statFile } from "../existing-path.ts";
import type { Place } from "../places.ts";
import { canEncode, detectEncoding, type Encoding } from "./encoding.ts";
import { MAX_LOADED_BYTES } from "./file-start.ts";
import { sharedEnds } from "./shared-ends.ts";

export interface TextFile {
  name: string;
  bytes: Buffer;
  encoding: Encoding;
  /** The byte-order mark, or "". */
  mark: string;
  /** Without the mark, and with its own line ends. */
  text: string;
}

export async function loadForChange(place: Place): Promise<TextFile> {
  const name = place.shown;
  const { size, mode } = await statFile(place);
  if ((mode & 0o222) === 0) throw new Error(`${name} is read-only.`);
  if (size > MAX_LOADED_BYTES) {
    throw new Error(
      `${name} is too large to change (${formatSize(size)}; the limit is ${formatSize(MAX_LOADED_BYTES)}).`,
    );
  }
  const { bytes } = await place.disk.readStart(place.real);
  const encoding = await detectEncoding(bytes);
  if (!encoding) throw new Error(`${name} is a binary file: it holds NUL bytes.`);
  const decoded = encoding.decode(bytes);
  const mark = decoded.startsWith("\uFEFF") ? "\uFEFF" : "";
  return { name, bytes, encoding, mark, text: decoded.slice(mark.length) };
}

/**
 * The file's bytes with `text` as their content. Only the stretch that differs is encoded, because a round trip
 * changes invalid bytes, and the characters for which Shift-JIS and Big5 have two codes.
 */
export function encodeChange(file: TextFile, text: string): Buffer {
  const { name, bytes, encoding } = file;
  const [before, after] = [file.mark + file.text, file.mark + text];
  const [prefix, suffix] = sharedEnds(before, after);
  const inserted = after.slice(prefix, after.length - suffix);
  if (!canEncode(encoding, inserted)) {
    const character = [...inserted].find((each) => !canEncode(encoding, each));
    throw new Error(
      `${name} is encoded in ${encoding.name}, which cannot hold ${JSON.stringify(character)}. Nothing was changed. Use another character or an escape.`,
    );
  }

  const [start, end] = [byteOffset(file, prefix), byteOffset(file, before.length - suffix)];
  const changed = Buffer.concat([bytes.subarray(0, start), encoding.encode(inserted), bytes.subarray(end)]);
  const rewritesInvalidBytes = inserted.includes("\uFFFD") && !encoding.encode(before).equals(bytes);
  if (rewritesInvalidBytes || encoding.decode(changed) !== after) {
    throw new Error(
      `${name} has bytes that are not valid ${encoding.name} (shown as \uFFFD) at this change, and they would be lost. Nothing was changed. Edit the text on each side of them separately.`,
    );
  }
  return changed;
}

/** Where the first `length` characters end. Each takes at least a byte, so feeding that many cannot overshoot. */
function byteOffset({ bytes, encoding }: TextFile, length: number): number {
  const decoder = encoding.decoder();
  let offset = 0;
  for (let missing = length; missing > 0 && offset < bytes.length; ) {
    const chunk = bytes.subarray(offset, offset + Math.ceil(missing / 2));
    offset += chunk.length;
    missing -= decoder.write(chunk).length;
  }
  return offset;
}
