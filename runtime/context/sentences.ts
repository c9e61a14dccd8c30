const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const LINE_MARKER = /^(?:[-*+>]|#{1,6}|\d{1,2}[.)]) /;

/** Inline code, which is stepped over, or stops with the quotes and brackets that they close. */
const CODE_OR_STOP = /`[^`]{1,200}`|([.!?。！？]+)["'”’)）」*]*/g;
const FULL_WIDTH_STOP = /[。！？]/;
const ABBREVIATION = /\b(?:e\.g|i\.e|vs|cf|approx|incl|fig|mrs?|dr)\.$/i;
const LONGEST_ABBREVIATION = " approx.".length;
/** These end a sentence only before a capital. */
const SOFT_STOP = /(?:\betc|\.\.)\.$|["'”’)]$/;

/** The English and Chinese sentences of Markdown text, in order, without its fenced code. A line break ends one too. */
export function splitSentences(text: string): string[] {
  return proseLines(text)
    .flatMap((line) => splitLine(collapseSpaces(line).replace(LINE_MARKER, "")))
    .filter((sentence) => sentence !== "");
}

export function collapseSpaces(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

function proseLines(text: string): string[] {
  let openFence: string | undefined;
  return text.split("\n").filter((line) => {
    const fence = FENCE.exec(line)?.[1];
    if (openFence === undefined) {
      openFence = fence;
      return fence === undefined;
    }
    if (fence?.startsWith(openFence)) openFence = undefined;
    return false;
  });
}

function splitLine(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: match, 1: stops, index } of line.matchAll(CODE_OR_STOP)) {
    const end = index + match.length;
    if (stops === undefined || !(FULL_WIDTH_STOP.test(stops) || endsSentence(line, index, end))) continue;
    sentences.push(line.slice(start, end).trim());
    start = end;
  }
  return [...sentences, line.slice(start).trim()];
}

/** An ASCII stop counts only between a word and a space, which leaves `a.ts`, `3.14` and `x ? y : z` whole. */
function endsSentence(line: string, stop: number, end: number): boolean {
  if (line[end] !== " " || line[stop - 1] === " ") return false;
  const ending = line.slice(Math.max(0, end - LONGEST_ABBREVIATION), end);
  if (ABBREVIATION.test(ending)) return false;
  return !SOFT_STOP.test(ending) || !/[a-z]/.test(line.charAt(end + 1));
}
