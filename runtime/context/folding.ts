import type { ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import type { ResultState } from "../protocol/transcript.ts";
import type { Budget } from "./budget.ts";
import { activeTurnStart, type History, labelOf, oneLine, resultKey, textBlock, textOf, toolSteps } from "./history.ts";
import { historySize, messageSize } from "./size.ts";
import { thinkingOf } from "./thinking.ts";

export type Mark = { state: "folded"; stub: string } | { state: "pinned" };

/** By `resultKey`. A result with no mark is sent whole. */
export type Marks = ReadonlyMap<string, Mark>;

export interface Foldable {
  index: number;
  call: ToolCall;
  result: ToolResultMessage;
}

/** About a stub's own size; a result must be well above it to be worth folding. */
const STUB_TOKENS = 35;
const MIN_FOLDED_TOKENS = 2 * STUB_TOKENS;
const UNCHANGED = "[Unchanged since you read it above.]";

export function stateOf(result: ToolResultMessage, marks: Marks): { key: string; state: ResultState } {
  const key = resultKey(result);
  return { key, state: marks.get(key)?.state ?? "whole" };
}

/** A file is read again from the disk, as it is by then. Other results could not be had again, so they are saved. */
export function needsSaving({ call, result }: Foldable): boolean {
  return call.name !== "read" || result.isError;
}

/** One line that says what the result was and how to get it back. */
export function stubOf({ call, result }: Foldable, savedAs?: string): string {
  const lines = textOf(result).trimEnd().split("\n");
  const outcome = result.isError ? `, failed: ${oneLine(lines.at(-1) ?? "", 60)}` : "";
  return `[Folded: ${labelOf(call)}${outcome}. ${savedAs ? `Saved as ${savedAs}` : "Read it again if you need it"}.]`;
}

/**
 * Puts stubs in place of folded results, and a pointer in place of a read that repeats one still in view.
 * The session keeps both whole, so folding the first brings the second back.
 */
export function applyMarks(history: History, marks: Marks): History {
  const shown = [...history];
  const latestReads = new Map<string, string>();
  for (const { index, call, result } of toolSteps(history)) {
    const mark = marks.get(resultKey(result));
    let replacement = mark?.state === "folded" ? mark.stub : undefined;
    if (call.name === "read" && !result.isError && result.content.every(({ type }) => type === "text")) {
      const page = JSON.stringify([call.arguments.path, call.arguments.offset ?? 1]);
      const text = textOf(result);
      if (replacement) latestReads.delete(page);
      else if (!mark && latestReads.get(page) === text && messageSize(result) > STUB_TOKENS) replacement = UNCHANGED;
      else latestReads.set(page, text);
    }
    if (replacement) shown[index] = { ...result, content: [textBlock(replacement)] };
  }
  return shown;
}

/** Oldest first. */
export function foldables(history: History, marks: Marks): Foldable[] {
  return toolSteps(history)
    .filter(({ result }) => !marks.has(resultKey(result)) && messageSize(result) > MIN_FOLDED_TOKENS)
    .toArray();
}

function savingOf(folds: readonly Foldable[]): number {
  return folds.reduce((tokens, { result }) => tokens + messageSize(result) - STUB_TOKENS, 0);
}

/**
 * What to fold when the window runs short in mid-turn: every result of the finished turns, since the server
 * must re-read whatever follows the first change, and then the turn's own, oldest first, until `excess` is freed.
 * A result that the model has not seen yet is never chosen.
 */
export function planFolds(history: History, marks: Marks, excess: number): Foldable[] {
  const activeFrom = activeTurnStart(history);
  const lastReply = history.findLastIndex(({ role }) => role === "assistant");
  const folds: Foldable[] = [];
  let freed = 0;
  for (const candidate of foldables(history, marks)) {
    if (candidate.index > activeFrom && (freed >= excess || candidate.index > lastReply)) break;
    folds.push(candidate);
    freed += savingOf([candidate]);
  }
  return folds;
}

/**
 * What to fold as a turn ends, the one moment when the server has nothing large to re-read afterwards.
 * `used` is the size of the next request, in the same estimated tokens as `budget`.
 */
export function planFoldsAfterTurn(
  history: History,
  marks: Marks,
  { used, budget, rewritesThinking }: { used: number; budget: Budget; rewritesThinking: boolean },
): Foldable[] {
  const turnFrom = activeTurnStart(history);
  const turn = history.slice(turnFrom);
  const all = foldables(history, marks);
  const own = all.filter(({ index }) => index > turnFrom);

  if (used + historySize(applyMarks(turn, marks)) > budget.limit) {
    const folds = savingOf(own) > budget.worthwhile ? all : all.filter(({ index }) => index < turnFrom);
    return savingOf(folds) > budget.worthwhile ? folds : [];
  }
  // Taking the thinking out makes the server read this turn again. Bulky results would cost as much as fetching them.
  const isReadAgain = rewritesThinking && turn.some((message) => thinkingOf(message).length > 0);
  // But what the model has fetched again after a fold, it will want a third time.
  const folded = new Set(
    toolSteps(history).flatMap(({ result }) => (stateOf(result, marks).state === "folded" ? [textOf(result)] : [])),
  );
  const firstTime = own.filter(({ result }) => !folded.has(textOf(result)));
  return isReadAgain && savingOf(firstTime) > 2 * budget.worthwhile ? firstTime : [];
}
