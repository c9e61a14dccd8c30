import type { Budget } from "./budget.ts";
import type { Marks } from "./folding.ts";
import { isBareGreeting } from "./greeting.ts";
import { type History, labelOf, resultKey, startsTurn, subjectOf, textOf, toolSteps } from "./history.ts";
import { type Block, blockText, messageSize } from "./size.ts";
import { clipToTokens, estimateTokens } from "./tokens.ts";

const MAX_LISTED_FILES = 40;
/** A request clipped shorter than this says nothing. */
const MIN_REQUEST_TOKENS = 24;

/** Asked at the end of the conversation itself, so that the server has all but this cached. */
export function summaryRequest(budget: Budget): string {
  const words = Math.round(budget.summary * 0.6);
  return `Pause the work and call no tool. The messages above are about to be dropped. In at most ${words} words, write the notes that you need to go on: the goal, every rule the user set, what is done, what failed and why, and the next step. Keep exact paths, names and error text.`;
}

/**
 * The index of the first message that a summary leaves as it is. That is never a tool result, which needs its call,
 * and it is the start of a turn where a whole one fits in `keptTokens`.
 */
export function chooseCut(history: History, keptTokens: number): number {
  let cut = history.findLastIndex(({ role }) => role !== "toolResult");
  let turnStart: number | undefined;
  let tokens = 0;
  for (const [index, message] of [...history.entries()].reverse()) {
    tokens += messageSize(message);
    if (tokens > keptTokens) break;
    if (message.role === "assistant") cut = index;
    if (startsTurn(message)) turnStart = index;
  }
  return turnStart ?? Math.max(0, cut);
}

/** The first request, then the latest ones that fit. An unfinished one is kept whole. */
function keptRequests(requests: readonly string[], budget: Budget, lastIsOpen: boolean): string[] {
  const [first, ...later] = lastIsOpen ? requests.slice(0, -1) : requests;
  const kept = lastIsOpen ? requests.slice(-1) : [];
  if (first === undefined) return kept;
  let room = budget.summary / 2;
  for (const request of later.toReversed()) {
    if (room < MIN_REQUEST_TOKENS) break;
    const clipped = clipToTokens(request, Math.floor(Math.min(room, budget.summary / 4)));
    kept.unshift(clipped);
    room -= estimateTokens(clipped);
  }
  return [clipToTokens(first, budget.summary), ...kept];
}

/**
 * What a summary must not lose, taken from the session itself, since a small model forgets it.
 * `dropped` is all of the session before the cut, earlier summaries' part included.
 */
export function preservedFacts(dropped: History, marks: Marks, budget: Budget, lastIsOpen: boolean): string {
  const requests = keptRequests(
    dropped
      .filter(startsTurn)
      .map(textOf)
      .filter((text) => !isBareGreeting(text)),
    budget,
    lastIsOpen,
  );
  const changes = toolSteps(dropped).filter(
    ({ call, result }) => !result.isError && ["edit", "write"].includes(call.name),
  );
  const files = [
    ...new Set(
      changes
        .map(({ call }) => subjectOf(call))
        .toArray()
        .reverse(),
    ),
  ];
  const unlisted = files.length > MAX_LISTED_FILES ? `, and ${files.length - MAX_LISTED_FILES} more` : "";
  const pinned = toolSteps(dropped).filter(({ result }) => marks.get(resultKey(result))?.state === "pinned");
  return [
    ...pinned.map(({ call, result }) => `The result of ${labelOf(call)}, pinned by the user:\n${textOf(result)}`),
    requests.length > 0 &&
      `The user's own words, oldest first:\n${requests.map((text) => `<request>${text}</request>`).join("\n")}`,
    files.length > 0 && `Files changed: ${files.slice(0, MAX_LISTED_FILES).reverse().join(", ")}${unlisted}`,
    "Earlier messages and outputs are saved: grep them with path @output.",
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The dropped messages as plain text for the model to grep. Files that were read can be read again. */
export function archiveOf(dropped: History): string {
  return dropped
    .filter((message) => message.role !== "toolResult" || message.toolName !== "read")
    .map((message) => {
      const blocks = (message.content as Block[]).filter(({ type }) => type !== "thinking");
      return `## ${message.role}\n${blocks.map(blockText).join("\n")}`;
    })
    .join("\n\n");
}

/** Drops whole steps after the first message until `excess` is freed, for history that came from a larger window. */
export function shorten(history: History, excess: number): History {
  let freed = 0;
  const resume = history.findIndex((message, index) => {
    if (index === 0) return false;
    if (freed >= excess && message.role !== "toolResult") return true;
    freed += messageSize(message);
    return false;
  });
  return [...history.slice(0, 1), ...(resume < 0 ? [] : history.slice(resume))];
}
