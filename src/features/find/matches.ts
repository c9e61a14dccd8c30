import type { TranscriptItem } from "../../../runtime/protocol/transcript.ts";
import { diffLines } from "../../ui/diff-lines.ts";
import { parse } from "../markdown/parse.ts";
import { plainText } from "../markdown/plain-text.ts";
import type { Match } from "./store.ts";

/** The query as literal text, in any case, and across a line break. */
export function patternOf(query: string): RegExp | undefined {
  const words = query.match(/\S+/g);
  return words ? new RegExp(words.map((word) => RegExp.escape(word)).join("\\s+"), "giu") : undefined;
}

/** What an item's row shows when it is open, in the same order. */
function shownText(item: TranscriptItem): string {
  if (item.kind === "tool") {
    const diff = item.diff ? diffLines(item.diff).map(({ text }) => text) : [];
    return [item.subject, ...diff, item.diff && item.status === "done" ? "" : item.output].join("\n");
  }
  if (item.kind !== "text") return "text" in item ? item.text : "";
  try {
    return plainText(parse(item.text));
  } catch {
    // A text that defeats the parser is shown as it is.
    return item.text;
  }
}

const texts = new WeakMap<TranscriptItem, string>();

function textOf(item: TranscriptItem): string {
  const text = texts.get(item) ?? shownText(item);
  texts.set(item, text);
  return text;
}

/** Before a search. Each answer is parsed, which for a long session would hold the page too long in one task. */
export async function readAhead(items: readonly TranscriptItem[]): Promise<void> {
  for (const item of items) {
    if (item.kind !== "text" || texts.has(item)) continue;
    textOf(item);
    await scheduler.yield();
  }
}

/** Remembers each item's count, so that a stream has only its last item searched again. */
export function createFinder(query: string): (items: readonly TranscriptItem[]) => Match[] {
  const pattern = patternOf(query);
  const counts = new WeakMap<TranscriptItem, number>();
  const count = (item: TranscriptItem): number => (pattern && textOf(item).match(pattern)?.length) ?? 0;
  return (items) => {
    const matches: Match[] = [];
    for (const item of items) {
      const found = counts.get(item) ?? count(item);
      counts.set(item, found);
      for (let nth = 0; nth < found; nth++) matches.push({ itemId: item.id, nth });
    }
    return matches;
  };
}
