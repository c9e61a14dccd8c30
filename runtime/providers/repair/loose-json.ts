import { isDeepStrictEqual } from "node:util";
import { decodeString, type StringRole } from "./backslashes.ts";
import { Cursor } from "./cursor.ts";

/*
 * JSON as small models write it: single quotes, bare keys, trailing commas, Python's literals, raw line
 * breaks and lone backslashes. General repair libraries also close what was cut off, guess where a string
 * ends and drop the backslash of `\d`. Each of those would corrupt a file, so here they are failures.
 */

/** Gemma's quote. Nothing between two of them is escaped. */
const RAW_QUOTE = '<|"|>';
const QUOTES = ['"', "'", RAW_QUOTE];
const BARE_KEY = /[\w$-]*/y;
const WORD = /[\w.+-]*/y;
const NOT_STRUCTURE = /[^"'<{}[\]]*/y;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;
const MAX_DEPTH = 200;
const LITERALS = new Map<string, unknown>([
  ["true", true],
  ["True", true],
  ["false", false],
  ["False", false],
  ["null", null],
  ["None", null],
]);

type RoleOf = (key: string) => StringRole;

/** The value, or `undefined` where the text is incomplete or has more than one reading. */
export function parseLooseJson(text: string, roleOf: RoleOf = () => "text"): unknown {
  const cursor = new Cursor(text);
  const value = readValue(cursor, roleOf, "text", 0);
  return cursor.skipSpace().isAtEnd() ? value : undefined;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a key and its colon. */
export function takeKey(cursor: Cursor): string | undefined {
  const quote = cursor.takeAny(QUOTES);
  const key = quote ? readString(cursor, quote, "text") : cursor.takeRun(BARE_KEY) || undefined;
  return key !== undefined && cursor.skipSpace().take(":") ? key : undefined;
}

/** The source of the next value, found by its quotes and brackets alone. */
export function takeValueSource(cursor: Cursor): string | undefined {
  const start = cursor.skipSpace().at;
  if (cursor.takeRun(WORD)) return cursor.text.slice(start, cursor.at);
  for (let depth = 0; ; cursor.takeRun(NOT_STRUCTURE)) {
    const quote = cursor.takeAny(QUOTES);
    if (quote) {
      if (takeStringBody(cursor, quote) === undefined) return undefined;
    } else if (cursor.takeAny(["{", "["])) depth++;
    else if (depth > 0 && cursor.takeAny(["}", "]"])) depth--;
    else return undefined;
    if (depth === 0) return cursor.text.slice(start, cursor.at);
  }
}

function readValue(cursor: Cursor, roleOf: RoleOf, role: StringRole, depth: number): unknown {
  if (depth > MAX_DEPTH) return undefined;
  if (cursor.skipSpace().take("{")) {
    const members = new Map<string, unknown>();
    const whole = readList(cursor, "}", () => {
      const key = takeKey(cursor);
      if (key === undefined) return false;
      const value = readValue(cursor, roleOf, roleOf(key), depth + 1);
      const conflicts = members.has(key) && !isDeepStrictEqual(members.get(key), value);
      members.set(key, value);
      return value !== undefined && !conflicts;
    });
    return whole ? Object.fromEntries(members) : undefined;
  }
  if (cursor.take("[")) {
    const items: unknown[] = [];
    const whole = readList(cursor, "]", () => {
      items.push(readValue(cursor, roleOf, role, depth + 1));
      return items.at(-1) !== undefined;
    });
    return whole ? items : undefined;
  }
  const quote = cursor.takeAny(QUOTES);
  if (quote) return readString(cursor, quote, role);
  const word = cursor.takeRun(WORD);
  return NUMBER.test(word) ? Number(word) : LITERALS.get(word);
}

function readList(cursor: Cursor, close: string, readItem: () => boolean): boolean {
  while (!cursor.skipSpace().take(close)) {
    if (!readItem()) return false;
    if (!cursor.skipSpace().take(",")) return cursor.take(close);
  }
  return true;
}

function readString(cursor: Cursor, quote: string, role: StringRole): string | undefined {
  const body = takeStringBody(cursor, quote);
  return body === undefined || quote === RAW_QUOTE ? body : decodeString(body, quote, role);
}

function takeStringBody(cursor: Cursor, quote: string): string | undefined {
  const { text, at: start } = cursor;
  for (let end = text.indexOf(quote, start); end >= 0; end = text.indexOf(quote, end + 1)) {
    let backslashes = 0;
    while (text[end - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 1 && quote !== RAW_QUOTE) continue;
    cursor.at = end + quote.length;
    return text.slice(start, end);
  }
  cursor.skipToEnd();
  return undefined;
}
