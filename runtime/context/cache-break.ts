import { isDeepStrictEqual } from "node:util";
import type { CacheBreak } from "../protocol/usage.ts";
import type { HistoryMessage, Prompt } from "./history.ts";
import { isDigest, thinkingOf } from "./thinking.ts";

/** A message may grow at its end, as when a note joins it, without changing what the server has read. */
function extendsMessage(before: HistoryMessage, after: HistoryMessage | undefined, mayGrow: boolean): boolean {
  if (before === after) return true;
  const content = mayGrow ? after?.content.slice(0, before.content.length) : after?.content;
  return before.role === after?.role && isDeepStrictEqual(before.content, content);
}

/** Why the server cannot reuse all that it read of `before` for `after`; `null` when `after` only appends. */
export function cacheBreakBetween(before: Prompt, after: Prompt): CacheBreak | null {
  if (!isDeepStrictEqual(before.tools, after.tools)) return "tools";
  if (before.system !== after.system) return "system";
  const last = before.messages.length - 1;
  const index = before.messages.findIndex((message, at) => !extendsMessage(message, after.messages[at], at === last));
  const [old, changed] = [before.messages[index], after.messages[index]];
  if (!old) return null;
  if (changed?.role === "user" && changed.origin === "summary") return "summary";
  if (old.role !== changed?.role) return "history";
  if (old.role === "toolResult") return "fold";
  const thoughtsIn = (message: HistoryMessage): number =>
    thinkingOf(message).length + message.content.filter(isDigest).length;
  return thoughtsIn(old) !== thoughtsIn(changed) ? "thinking" : "history";
}
