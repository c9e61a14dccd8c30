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

/** By chardet's name for each. */
const LEGACY: Record<string, string> = {
  GB18030: "gbk",
  Big5: "big5",
  Shift_JIS: "shift_jis",
  "ISO-8859-1": "windows-1252",
  "windows-1252": "windows-1252",
};

export const LEGACY_ENCODINGS = [...new Set(Object.values(LEGACY))];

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

export async function guessEncoding(bytes: Buffer): Promise<Encoding> {
  const { analyse } = await import("chardet");
  const best = analyse(bytes.subarray(0, 65536)).find(({ name }) => name in LEGACY);
  return loadEncoding(LEGACY[best?.name ?? ""] ?? "windows-1252");
}

export function canEncode(encoding: Encoding, text: string): boolean {
  return encoding.decode(encoding.encode(text)) === text;
}
