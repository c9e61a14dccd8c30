import { rankSentences, type Sentence } from "./digest-ranking.ts";
import { collapseSpaces, splitSentences } from "./sentences.ts";
import { characterStart } from "./tokens.ts";

export const MAX_DIGEST_LENGTH = 480;
const OPEN = "<reasoning_digest>";
const CLOSE = "</reasoning_digest>";
const ROOM = MAX_DIGEST_LENGTH - OPEN.length - CLOSE.length;

/** The `<` of this element, of a thinking tag or of a chat template's marker such as `<|im_end|>`. */
const RESERVED_TAG = /<(?=[\s/]*(?:reasoning_digest|think)|[|｜])/gi;

/**
 * One turn's thinking as a `<reasoning_digest>` element: its root cause, conclusion, verification and next step, in
 * its own sentences. Empty where there was no thinking.
 */
export function digestThinking(thinking: string): string {
  const whole = collapseSpaces(thinking);
  if (whole === "") return "";
  const body = whole.length <= ROOM ? whole : pickSentences(splitSentences(thinking)) || shorten(whole, ROOM);
  return OPEN + body.toWellFormed().replace(RESERVED_TAG, "‹") + CLOSE;
}

function pickSentences(sentences: readonly string[]): string {
  const ranked = rankSentences(sentences);
  // With nothing that stands out, where the thinking ended is the best guess at what it found.
  if (ranked.length <= 1) return shorten(ranked[0]?.text ?? sentences.at(-1) ?? "", ROOM);

  const picked: Sentence[] = [];
  let room = ROOM;
  for (const { text: full, index } of ranked) {
    const text = full.length > ROOM ? shorten(full, ROOM >> 1) : full;
    if (text.length > room || picked.some((sentence) => sentence.text === text)) continue;
    picked.push({ text, index });
    room -= text.length + 1;
  }
  return picked
    .sort((a, b) => a.index - b.index)
    .map(({ text }) => text + separatorAfter(text))
    .join("")
    .trimEnd();
}

/** A list item has no stop of its own, so a line break keeps it apart from the next sentence. */
function separatorAfter(sentence: string): string {
  if (/[。！]$/.test(sentence)) return "";
  return /[.!…]$/.test(sentence) ? " " : "\n";
}

/** Cuts at the last clause, or else the last word, that leaves at least half of `room` used. */
function shorten(text: string, room: number): string {
  if (text.length <= room) return text;
  const head = text.slice(0, room);
  const lastOf = (marks: string[]): number => Math.max(...marks.map((mark) => head.lastIndexOf(mark)));
  const cut = [lastOf([", ", "; ", ": ", "，", "；", "：", "、"]), lastOf([" "])].find((index) => index >= room / 2);
  return `${text.slice(0, cut ?? characterStart(text, room - 1))}…`;
}
