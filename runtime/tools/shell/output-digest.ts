import { clipToTokens, estimateTokens, largestFitting } from "../../context/tokens.ts";
import { errorSign } from "./error-lines.ts";

/** A line, and the identical lines that follow it. */
interface Entry {
  number: number;
  text: string;
  count: number;
}

/** Error lines that differ only in their numbers. */
interface ErrorKind {
  count: number;
  /** The first few, each with the lines after it. */
  examples: Entry[][];
}

/** The kinds that share a keyword. Each keyword has its own room, so that a flood of one cannot hide another. */
type ErrorKinds = Map<string, ErrorKind>;

const HEAD_LINES = 30;
const TAIL_LINES = 50;
const LINES_PER_ERROR = 5;
const EXAMPLES_PER_KIND = 5;
const KINDS_PER_KEYWORD = 100;
/** The characters kept at each end of a long line. */
const LINE_EDGE = 500;

/** Keeps the head, the tail and the error lines of output of any length, in bounded memory. */
export class OutputDigest {
  lineCount = 0;
  readonly #head: Entry[] = [];
  readonly #tail: Entry[] = [];
  readonly #failures = new Map<string, ErrorKinds>();
  readonly #suspects = new Map<string, ErrorKinds>();
  #openExample: Entry[] | null = null;
  #lastLine: string | null = null;

  add(line: string): void {
    this.lineCount++;
    const previous = this.#tail.at(-1);
    if (previous && line === this.#lastLine) {
      previous.count++;
      return;
    }
    this.#lastLine = line;
    const isLong = line.length > 2 * LINE_EDGE;
    const text = isLong ? `${line.slice(0, LINE_EDGE)}[…]${line.slice(-LINE_EDGE)}`.toWellFormed() : line;
    const entry = { number: this.lineCount, text, count: 1 };
    if (this.#head.length < HEAD_LINES) this.#head.push(entry);
    if (this.#tail.push(entry) > TAIL_LINES) this.#tail.shift();
    if (this.#openExample && this.#openExample.length < LINES_PER_ERROR) this.#openExample.push(detach(entry));
    this.#noteIfError(entry);
  }

  /** The most telling lines that fit before the footer, with each gap marked by its line numbers. */
  render(footer: string, maxTokens: number): string {
    const shown = (entry: Entry): string =>
      clipToTokens(entry.text, Math.floor(maxTokens / 6)) +
      (entry.count > 1 ? `\n[The same line ${entry.count - 1} more times]` : "");
    // Each list advances in proportion to its share of the budget, and one that runs out leaves its share to the rest.
    const paced = (entries: Entry[], share: number): { entry: Entry; text: string; due: number }[] => {
      let spent = 0;
      return entries.slice(0, maxTokens).map((entry) => {
        const [text, due] = [shown(entry), spent / share];
        spent += estimateTokens(text) + 1;
        return { entry, text, due };
      });
    };
    const byPriority = [
      ...paced(errorEntries(this.#failures), 5),
      ...paced(this.#tail.toReversed(), 3),
      ...paced(this.#head, 1.5),
      ...paced(errorEntries(this.#suspects), 1),
    ].sort((a, b) => a.due - b.due);

    const page = (count: number): string => {
      const lines: string[] = [];
      let next = 1;
      for (const { entry, text } of byPriority.slice(0, count).sort((a, b) => a.entry.number - b.entry.number)) {
        if (entry.number < next) continue;
        if (entry.number > next) lines.push(`[… lines ${next}-${entry.number - 1}]`);
        lines.push(text);
        next = entry.number + entry.count;
      }
      return [...lines, footer].join("\n");
    };
    return page(largestFitting(byPriority.length, maxTokens, page));
  }

  #noteIfError(entry: Entry): void {
    const sign = errorSign(entry.text);
    if (!sign) return;
    const byKeyword = sign.isVerdict ? this.#failures : this.#suspects;
    const kinds: ErrorKinds = byKeyword.get(sign.keyword) ?? new Map();
    byKeyword.set(sign.keyword, kinds);
    const shape = entry.text.replace(/\b[\da-f]{7,}\b|\d+/g, "0");
    const kind = kinds.get(shape) ?? { count: 0, examples: [] };
    if (kind.count === 0 && kinds.size >= KINDS_PER_KEYWORD) return;
    if (kind.count++ === 0) kinds.set(structuredClone(shape), kind);
    if (kind.examples.length >= EXAMPLES_PER_KIND) return;
    this.#openExample = [detach(entry)];
    kind.examples.push(this.#openExample);
  }
}

/** V8 keeps a whole chunk of output alive for as long as a slice of it is held. */
function detach(entry: Entry): Entry {
  entry.text = structuredClone(entry.text);
  return entry;
}

/** Rare kinds first, since a line that recurs throughout is usually noise. Later errors get less of their context. */
function errorEntries(byKeyword: Map<string, ErrorKinds>): Entry[] {
  const examples = [...byKeyword.values()]
    .sort((a, b) => a.size - b.size)
    .flatMap((kinds) => [...kinds.values()])
    .sort((a, b) => a.count - b.count)
    .flatMap((kind) => kind.examples.map((entries, repeat) => ({ entries, repeat })))
    .sort((a, b) => a.repeat - b.repeat);
  const ranked = examples.flatMap(({ entries }, position) =>
    entries.map((entry, depth) => ({ entry, due: position + depth * 3 })),
  );
  return [...new Set(ranked.sort((a, b) => a.due - b.due).map(({ entry }) => entry))];
}
