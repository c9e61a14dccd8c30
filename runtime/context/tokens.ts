// A tokenizer cuts mostly where one kind of character meets another, so each such meeting has a price. The prices
// are a least-squares fit to o200k, aimed 4% high, over prose, code, JSON, logs, paths, encoded data and 15 languages.

/** The kinds of character. The first pattern that matches decides. */
const KINDS = {
  vowel: /[aeiouy]/,
  consonant: /[a-z]/,
  capital: /[A-Z]/,
  digit: /\d/,
  space: /[ \t]/,
  newline: /[\r\n]/,
  mark: /[!-~]/,
  other: /./,
};
const KIND_PATTERNS = Object.values(KINDS);
const KIND_COUNT = KIND_PATTERNS.length;
const CONSONANT = KIND_PATTERNS.indexOf(KINDS.consonant);
const DIGIT = KIND_PATTERNS.indexOf(KINDS.digit);
const SPACE = KIND_PATTERNS.indexOf(KINDS.space);
const NEWLINE = KIND_PATTERNS.indexOf(KINDS.newline);
const OTHER = KIND_PATTERNS.indexOf(KINDS.other);

/** Tokens that a character adds, by its kind (column) and the kind before it (row), in the order above. */
const PAIR_COSTS = Float64Array.from(
  [
    [0.0, 0.08, 0.77, 0.87, 0.98, 1.21, 0.86, 0.0],
    [0.0, 0.04, 1.09, 1.24, 0.8, 1.44, 0.64, 0.0],
    [0.0, 0.65, 0.13, 1.77, 0.7, 1.03, 0.69, 0.23],
    [1.03, 1.09, 1.63, 0.0, 1.05, 1.21, 1.0, 0.47],
    [0.09, 0.0, 0.04, 1.07, 0.01, 0.0, 0.23, 0.0],
    [1.06, 0.67, 1.01, 0.89, 0.59, 0.1, 0.95, 1.11],
    [0.47, 0.66, 0.71, 1.08, 0.8, 0.11, 0.37, 0.0],
    [0.62, 0.39, 1.33, 1.03, 0.0, 0.87, 1.28, 0.0],
  ].flat(),
);

/** Tokens per UTF-16 unit of kind OTHER. Each range runs to the start of the next. */
const SCRIPT_COSTS = [
  [0x0000, 1], // control characters
  [0x0080, 0.66], // accented Latin
  [0x0370, 0.4], // Greek
  [0x0400, 0.26], // Cyrillic
  [0x0530, 0.4], // Hebrew, Arabic, Indic scripts, Thai
  [0x1100, 2.5], // rare scripts, spelled out in bytes
  [0x1e00, 0.05], // Vietnamese
  [0x2000, 0.31], // dashes and quotes
  [0x2070, 0.77], // symbols and box drawing
  [0x2c00, 2.5],
  [0x3000, 1.04], // CJK punctuation
  [0x3040, 0.62], // kana
  [0x3100, 2.5],
  [0x4e00, 0.78], // Han, between simplified and traditional
  [0xa000, 2.5],
  [0xac00, 0.68], // Hangul
  [0xd800, 1.05], // half an emoji
  [0xe000, 2.5],
  [0xfe00, 1.04], // full-width forms
] as const;

const DIGITS_PER_TOKEN = 3;
const LONGEST_WORD = 14;
/** For a third consonant in a row, or a letter past the longest word: this is probably not in the vocabulary. */
const NON_WORD_COST = 0.33;
/** For the fourth and later of one character, as in a rule or in padding. */
const REPEAT_COST = 0.1;

const UNIT_KINDS = new Uint8Array(0x10000).fill(OTHER);
const UNIT_COSTS = new Float32Array(0x10000);
for (const [start, cost] of SCRIPT_COSTS) UNIT_COSTS.fill(cost, start);
for (let unit = 0; unit < 0x80; unit++) {
  UNIT_KINDS[unit] = KIND_PATTERNS.findIndex((pattern) => pattern.test(String.fromCharCode(unit)));
  if (UNIT_KINDS[unit] !== OTHER) UNIT_COSTS[unit] = 0;
}

/** A token count that needs no tokenizer. Callers calibrate it on the usage that a server reports. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  let previousUnit = -1;
  let previousKind = NEWLINE;
  let sameUnit = 0;
  let sameKind = 0;
  let lowercaseRun = 0;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    const kind = UNIT_KINDS[unit] ?? OTHER;
    sameUnit = unit === previousUnit ? sameUnit + 1 : 1;
    sameKind = kind === previousKind ? sameKind + 1 : 1;
    lowercaseRun = kind <= CONSONANT ? lowercaseRun + 1 : 0;

    if (kind === DIGIT && sameKind > 1) {
      if (sameKind % DIGITS_PER_TOKEN === 1) tokens += 1;
    } else if (sameUnit > 3 && kind !== SPACE && (kind !== OTHER || isBoxDrawing(unit))) {
      tokens += REPEAT_COST;
    } else {
      tokens += (PAIR_COSTS[previousKind * KIND_COUNT + kind] ?? 0) + (UNIT_COSTS[unit] ?? 0);
      // One space joins the next word; an indent is a token of its own.
      if (kind === SPACE && sameKind === 2) tokens += 1;
      if ((kind === CONSONANT && sameKind > 2) || lowercaseRun > LONGEST_WORD) tokens += NON_WORD_COST;
    }
    previousUnit = unit;
    previousKind = kind;
  }
  return Math.max(Math.ceil(tokens), Math.sign(text.length));
}

function isBoxDrawing(unit: number): boolean {
  return unit >= 0x2500 && unit < 0x25a0;
}

/** The largest count up to `most` whose rendering fits the budget, or 0. */
export function largestFitting(most: number, maxTokens: number, render: (count: number) => string): number {
  const fits = (count: number): boolean => estimateTokens(render(count)) <= maxTokens;
  // Tried first, because the whole needs no note and so can be shorter than a part.
  if (fits(most)) return most;
  let [low, high] = [0, most - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

const CLIP_MARKER = "[…]";

/** The head and the tail of `text` around a marker, within `maxTokens`; empty where not even the marker fits. */
export function clipToTokens(text: string, maxTokens: number): string {
  if (estimateTokens(text) <= maxTokens) return text;
  const room = maxTokens - estimateTokens(CLIP_MARKER);
  if (room < 0) return "";

  const headOf = (length: number): string => text.slice(0, characterStart(text, length)) + CLIP_MARKER;
  const head = headOf(largestFitting(text.length - 1, maxTokens - room / 2, headOf));
  const withTail = (length: number): string => head + text.slice(characterStart(text, text.length - length));
  return withTail(largestFitting(text.length - 1 - (head.length - CLIP_MARKER.length), maxTokens, withTail));
}

/** `index`, or the one before it where `index` lies inside a surrogate pair. */
export function characterStart(text: string, index: number): number {
  return (text.codePointAt(index - 1) ?? 0) > 0xffff ? index - 1 : index;
}
