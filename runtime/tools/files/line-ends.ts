import { align } from "./align.ts";
import type { Encoding } from "./encoding.ts";
import type { FileStart } from "./file-start.ts";

const LINE_END = /\r\n?|\n/g;

/** A stretch of a text whose line ends are all LF, and what takes its place. */
export interface Replacement {
  start: number;
  end: number;
  text: string;
}

export function toLf(text: string): string {
  return text.replace(LINE_END, "\n");
}

/** Whether its lines end in CR alone. In any other file, a lone CR is part of a line, as it is for ripgrep. */
export function isCrOnly({ bytes }: FileStart, encoding: Encoding): boolean {
  const start = encoding.decode(bytes.subarray(0, 2 ** 16));
  return /\r./s.test(start) && !start.includes("\n");
}

/** Applies a replacement found in `toLf(original)` to the original. New lines end as the lines that they replace. */
export async function applyKeepingLineEnds(original: string, { start, end, text }: Replacement): Promise<string> {
  const [from, to] = [originalOffset(original, start), originalOffset(original, end)];
  const replaced = original.slice(from, to);
  const ends = replaced.match(LINE_END) ?? [];
  const nearestEnd = original.slice(to).match(/\r\n?|\n/)?.[0] ?? original.match(LINE_END)?.at(-1) ?? "\n";

  const lines = text.split("\n");
  const unended = lines.pop();
  const origins = new Set(ends).size > 1 ? await align(replaced.split(LINE_END).slice(0, -1), lines) : [];
  const ended = lines.map((line, index) => line + (ends[origins[index]?.index ?? 0] ?? nearestEnd));
  return original.slice(0, from) + ended.join("") + unended + original.slice(to);
}

function originalOffset(original: string, lfOffset: number): number {
  let offset = lfOffset;
  for (let at = original.indexOf("\r\n"); at >= 0 && at < offset; at = original.indexOf("\r\n", at + 2)) offset++;
  return offset;
}
