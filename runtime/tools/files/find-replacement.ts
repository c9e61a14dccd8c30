import { distance } from "fastest-levenshtein";
import { clipToTokens } from "../../context/tokens.ts";
import { SMALLEST_BUDGET } from "../budget.ts";
import { align } from "./align.ts";
import type { Replacement } from "./line-ends.ts";
import { reindent } from "./reindent.ts";

const MAX_NAMED_MATCHES = 10;

/**
 * Finds the one place that `oldText` means: exactly, else with plain for typographic punctuation, else also with
 * other space around its lines. What the model left unchanged stays as the file has it. All line ends are LF.
 */
export async function findReplacement(text: string, oldText: string, newText: string): Promise<Replacement> {
  const exact = onlyMatch(text, oldText);
  if (exact !== undefined) return { start: exact, end: exact + oldText.length, text: newText };

  const replacement = (await matchPunctuation(text, oldText, newText)) ?? (await matchLines(text, oldText, newText));
  if (replacement) return replacement;
  throw new Error(`oldText is not in the file. ${alreadyMade(text, oldText, newText)}${nearestLines(text, oldText)}`);
}

/** A small model repeats an edit that has worked. A `newText` that is part of `oldText` was there before, too. */
function alreadyMade(text: string, oldText: string, newText: string): string {
  const at = text.indexOf(newText);
  if (at < 0 || at !== text.lastIndexOf(newText) || oldText.includes(newText)) return "";
  return `newText is, at line ${lineIndex(text, at) + 1}: if that is your change, it is done. Otherwise: `;
}

/** Keeps every character at its offset. */
function plain(text: string): string {
  return text
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .replace(/[^\P{Zs} ]/gu, " ");
}

function onlyMatch(text: string, wanted: string): number | undefined {
  const starts: number[] = [];
  for (
    let at = text.indexOf(wanted);
    at >= 0 && starts.length <= MAX_NAMED_MATCHES;
    at = text.indexOf(wanted, at + 1)
  ) {
    starts.push(at);
  }
  if (starts.length <= 1) return starts[0];
  const lines = new Set(starts.slice(0, MAX_NAMED_MATCHES).map((start) => lineIndex(text, start) + 1));
  const more = starts.length > MAX_NAMED_MATCHES ? ", …" : "";
  throw new Error(
    `oldText matches more than one place (line ${[...lines].join(", ")}${more}). Add the lines around it, so that it matches one.`,
  );
}

function lineIndex(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length - 1;
}

async function matchPunctuation(text: string, oldText: string, newText: string): Promise<Replacement | null> {
  const start = onlyMatch(plain(text), plain(oldText));
  if (start === undefined) return null;
  const origins = await align(oldText.split(""), newText.split(""));
  const characters = origins.map(({ index, isUnchanged }, at) => (isUnchanged ? text[start + index] : newText[at]));
  return { start, end: start + oldText.length, text: characters.join("") };
}

async function matchLines(text: string, oldText: string, newText: string): Promise<Replacement | null> {
  if (oldText.trim() === "") return null;
  const takesLineEnd = oldText.endsWith("\n");
  const oldLines = (takesLineEnd ? oldText.slice(0, -1) : oldText).split("\n");
  const lines = text.split("\n");
  const outline = (some: string[]): string => some.map((line) => plain(line).normalize().trim()).join("\n");
  const fileOutline = outline(lines);
  // The line ends around both make a match cover whole lines.
  const found = onlyMatch(`\n${fileOutline}\n`, `\n${outline(oldLines)}\n`);
  if (found === undefined) return null;

  const first = lineIndex(fileOutline, found);
  const matched = lines.slice(first, first + oldLines.length);
  const start = lines.slice(0, first).reduce((offset, line) => offset + line.length + 1, 0);
  const end = start + matched.join("\n").length;
  if (takesLineEnd && newText === "") return { start, end: Math.min(end + 1, text.length), text: "" };
  const newLines = (takesLineEnd ? newText.replace(/\n$/, "") : newText).split("\n");
  return { start, end, text: (await reindent(matched, oldLines, newLines)).join("\n") };
}

/** The stretch of the file that is most like `oldText`, judged by its three longest lines. */
function nearestLines(text: string, oldText: string): string {
  const gist = (line: string): string => line.trim().slice(0, 120);
  const likeness = (a: string, b: string): number => (a && b ? 1 - distance(a, b) / Math.max(a.length, b.length) : 0);
  const oldLines = oldText.trim().split("\n");
  const probes = oldLines
    .map((line, index) => ({ line: gist(line), index }))
    .sort((a, b) => b.line.length - a.line.length)
    .slice(0, 3);

  const lines = text.replace(/\n$/, "").split("\n");
  let best = { start: 0, score: 0 };
  for (let start = 0; start < lines.length; start++) {
    const score = probes.reduce((sum, { line, index }) => sum + likeness(line, gist(lines[start + index] ?? "")), 0);
    if (score > best.score) best = { start, score };
  }
  if (best.score / probes.length < 0.3) return "Nothing in it is similar. Read the file and copy the text exactly.";

  const [from, to] = [Math.max(0, best.start - 1), Math.min(lines.length, best.start + oldLines.length + 1)];
  const nearest = clipToTokens(lines.slice(from, to).join("\n").slice(0, 10_000), SMALLEST_BUDGET - 50);
  return `Copy it exactly from the nearest lines, ${from + 1}-${to}:\n${nearest}`;
}
