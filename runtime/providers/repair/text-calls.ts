import type { Draft } from "./call-bodies.ts";
import { Cursor } from "./cursor.ts";
import { FAMILIES, type Family } from "./families.ts";
import { HARMONY_ENDS } from "./harmony.ts";
import { findTool } from "./names.ts";
import { THINK_CLOSE } from "./think-tags.ts";
import type { OfferedTool, RawCall } from "./types.ts";

const SECTIONS = FAMILIES.flatMap((family) => family.sections ?? []);
const SECTION_OPENS = SECTIONS.map(([open]) => open);
const MARKED_FAMILIES = FAMILIES.filter((family) => !family.startsAnswer);
/** With the end-of-turn tokens that some servers let through. */
const SECTION_CLOSES = [...SECTIONS.map(([, close]) => close), ...HARMONY_ENDS, "<|im_end|>", "<|eom_id|>", "</s>"];

export const CALL_OPENS = [...new Set([...SECTION_OPENS, ...MARKED_FAMILIES.map((family) => family.open)])];
export const CALL_CLOSES = [...new Set(FAMILIES.flatMap((family) => family.close ?? []))];

interface Context {
  tools: readonly OfferedTool[];
  startsAnswer: boolean;
  cutOff: boolean;
}

/** Reads calls for as long as they follow each other, and leaves the cursor at whatever comes next. */
export function readCalls(cursor: Cursor, context: Context): RawCall[] {
  const calls: RawCall[] = [];
  let inSection = false;
  let awaitsSectionClose: RawCall | undefined;
  while (!cursor.skipSpace().isAtEnd()) {
    const found = readNext(cursor, context);
    if (found) {
      if (found.length === 0) return [];
      calls.push(...found);
      awaitsSectionClose = inSection ? found.at(-1) : undefined;
    } else if (context.cutOff && calls.length > 0 && isFragment(cursor, context)) {
      cursor.skipToEnd();
    } else if (cursor.takeAny(SECTION_OPENS)) {
      inSection = true;
      awaitsSectionClose = undefined;
    } else if (calls.length > 0 && cursor.takeAny(SECTION_CLOSES)) {
      inSection = false;
      awaitsSectionClose = undefined;
    } else break;
  }
  // What looked like the end of this call may have been text inside its last argument.
  if (context.cutOff && awaitsSectionClose) awaitsSectionClose.cutOff = true;
  return calls;
}

/** Whether the rest is the start of some markup, cut off before it named a tool. */
function isFragment({ text, at }: Cursor, context: Context): boolean {
  const probe = new Cursor(text, at);
  readNext(probe, context);
  probe.takeAny([...SECTION_OPENS, ...SECTION_CLOSES]);
  return probe.sawEnd;
}

/** `undefined` if no call starts here; no calls if one starts but turns into prose. */
function readNext(cursor: Cursor, context: Context): RawCall[] | undefined {
  const start = cursor.at;
  for (const family of context.startsAnswer ? FAMILIES : MARKED_FAMILIES) {
    if (!cursor.take(family.open)) continue;
    const drafts = family.read(cursor, (name) => findTool(name, context.tools) !== undefined);
    const last = drafts.pop();
    if (last) {
      const call = closeCall(cursor, family, last, start, context.cutOff);
      return call ? [...drafts.map(({ name, args = "" }) => ({ name, args })), call] : [];
    }
    cursor.at = start;
  }
  return undefined;
}

function closeCall(cursor: Cursor, family: Family, draft: Draft, start: number, cutOff: boolean): RawCall | undefined {
  const { name, args } = draft;
  const { open, close } = family;
  if (args !== undefined) {
    if (!close || cursor.skipSpace().take(close) || cursor.sees(open)) return { name, args };
    // A server that stops at the closing token does not send it.
    if (!cutOff && cursor.isAtEnd()) return { name, args };
  }
  // The call's own markup stands in for its arguments: it is not JSON, so the model gets an error.
  const broken = (): RawCall => ({ name, args: cursor.text.slice(start, cursor.at) });
  const failedAt = cursor.at;
  const ranOut = cursor.sawEnd;
  const next = !ranOut && close ? cursor.seekTag([close, open, THINK_CLOSE]) : undefined;
  if (close && next === close && cursor.take(close)) return broken();
  if (ranOut || (cutOff && close && !next)) {
    cursor.skipToEnd();
    return cutOff ? { ...broken(), cutOff } : broken();
  }
  cursor.at = failedAt;
  return undefined;
}
