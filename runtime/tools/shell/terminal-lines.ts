import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { type Encoding, guessEncoding, loadEncoding } from "../files/encoding.ts";
import { windowsKernel } from "./windows.ts";

/** Output with no line end is broken at this size, to bound memory. */
const MAX_LINE_BYTES = 2 ** 20;

interface Lines {
  complete: string[];
  /** The line that is still being written, such as a progress bar. */
  partial: string;
}

/** A program's output as a terminal would leave it: decoded, without colours, and with only the last of each redraw. */
export async function* terminalLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Lines> {
  let pending = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.concat([pending, chunk]);
    const end = bytes.lastIndexOf("\n") + 1 || (bytes.length > MAX_LINE_BYTES ? lastCharacterStart(bytes) : 0);
    pending = bytes.subarray(end);
    yield { complete: await decodeLines(bytes.subarray(0, end)), partial: clean(pending.subarray(-1000).toString()) };
  }
  yield { complete: await decodeLines(pending), partial: "" };
}

function lastCharacterStart(bytes: Buffer): number {
  const start = bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  return start > 0 ? start : bytes.length;
}

/** Line by line where need be, because one command can mix UTF-8 with an older program's code page. */
async function decodeLines(bytes: Buffer): Promise<string[]> {
  if (bytes.length === 0) return [];
  const split = (text: string): string[] => text.replace(/\n$/, "").split("\n");
  if (isUtf8(bytes)) return split(bytes.toString()).map(clean);
  const lines = split(bytes.toString("latin1")).map((line) => Buffer.from(line, "latin1"));
  const codePage = process.platform === "win32" ? (await windowsKernel()).consoleCodePage : undefined;
  const legacy = await outputEncoding(Buffer.concat(lines.filter((line) => !isUtf8(line))), codePage);
  return lines.map((line) => clean(isUtf8(line) ? line.toString() : legacy.decode(line)));
}

const EAST_ASIAN_CODE_PAGES = [932, 936, 949, 950];

/** A short message gives a detector too little to go on, so the console's code page comes first where it can. */
export async function outputEncoding(bytes: Buffer, codePage: number | undefined): Promise<Encoding> {
  const guess = await guessEncoding(bytes);
  const own = codePage === undefined ? null : await loadEncoding(`cp${codePage}`).catch(() => null);
  if (!own || own.decode(bytes).includes("\uFFFD")) return guess;
  // Any bytes are valid in a Western code page, so there validity says nothing against a guess of Chinese.
  return EAST_ASIAN_CODE_PAGES.includes(codePage ?? 0) || guess.name.startsWith("windows-") ? own : guess;
}

const CONTROL_CHARACTERS = /[^\P{Cc}\t]/gu;

function clean(line: string): string {
  if (line.search(CONTROL_CHARACTERS) < 0) return line;
  const lastDrawn = stripVTControlCharacters(line).split("\r").findLast(Boolean) ?? "";
  return lastDrawn.replace(CONTROL_CHARACTERS, "");
}
