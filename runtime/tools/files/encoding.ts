import { isUtf8 } from "node:buffer";
import { StringDecoder } from "node:string_decoder";

/** A byte-order mark is decoded as U+FEFF like any other character, so that it survives an edit. */
export interface Encoding {
  /** A WHATWG label, which iconv-lite and ripgrep both know. */
  name: string;
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
  decoder(): { write(bytes: Buffer): string; end(): string | undefined };
}

const UTF8: Encoding = {
  name: "utf-8",
  decode: (bytes) => bytes.toString(),
  encode: (text) => Buffer.from(text),
  decoder: () => new StringDecoder(),
};

/** By the detector's name for each, in lower case. More candidates would make its guesses on short text worse. */
const LEGACY: Record<string, string> = {
  gb18030: "gbk",
  big5: "big5",
  cp932: "shift_jis",
  cp949: "euc-kr",
  "windows-1250": "windows-1250",
  "windows-1251": "windows-1251",
  "windows-1252": "windows-1252",
};

export const LEGACY_ENCODINGS = Object.values(LEGACY);

const SAMPLE_BYTES = 8192;

const BYTE_ORDER_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be", efbb: "utf-8" };

export async function loadEncoding(name: string): Promise<Encoding> {
  if (name === UTF8.name) return UTF8;
  const { default: iconv } = await import("iconv-lite");
  return {
    name,
    decode: (bytes) => iconv.decode(bytes, name, { stripBOM: false }),
    encode: (text) => Buffer.from(iconv.encode(text, name)),
    decoder: () => iconv.getDecoder(name, { stripBOM: false }),
  };
}

/** Null for binary data: as in Git, that is data with a NUL near its start. */
export async function detectEncoding(bytes: Buffer): Promise<Encoding | null> {
  const mark = BYTE_ORDER_MARKS[bytes.toString("hex", 0, 2)];
  const unicode = mark ? await loadEncoding(mark) : UTF8;
  if (unicode.decode(bytes.subarray(0, 8000)).includes("\0")) return null;
  return mark || isUtf8(bytes) ? unicode : guessEncoding(bytes);
}

/** For text that is not valid UTF-8. */
export async function guessEncoding(bytes: Buffer): Promise<Encoding> {
  const sample = linesBeyondAscii(bytes);
  const asUtf8 = sample.toString().match(/\P{ASCII}/gu) ?? [];
  const isDamagedUtf8 = asUtf8.filter((character) => character === "\uFFFD").length < asUtf8.length / 4;
  if (isDamagedUtf8) return UTF8;

  const { detect } = await import("jschardet");
  const { encoding } = detect(sample, { detectEncodings: Object.keys(LEGACY) });
  const guess = await loadEncoding(LEGACY[encoding?.toLowerCase() ?? ""] ?? "windows-1252");
  // GB18030 extends GBK, but programs that expect GBK cannot read its codes, so only a file that has some gets more.
  const isExtended = guess.name === "gbk" && !canEncode(guess, guess.decode(sample).replaceAll("\uFFFD", ""));
  return isExtended ? loadEncoding("gb18030") : guess;
}

/** Given a whole source file, a detector hears only the English of its code, and misses a few Chinese comments. */
function linesBeyondAscii(bytes: Buffer): Buffer {
  const text = bytes.toString("latin1");
  let sample = "";
  for (const { 0: rest, index } of text.matchAll(/[\x80-\xff].*/g)) {
    sample += `${text
      .slice(Math.max(0, index - 20), index)
      .split("\n")
      .at(-1)}${rest}\n`;
    if (sample.length > SAMPLE_BYTES) break;
  }
  return Buffer.from(sample, "latin1");
}

export function canEncode(encoding: Encoding, text: string): boolean {
  return encoding.decode(encoding.encode(text)) === text;
}
