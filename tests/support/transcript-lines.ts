import { describeProblem } from "../../runtime/protocol/problems.ts";
import type { TranscriptItem } from "../../runtime/protocol/transcript.ts";
import type { HeadlessWindow } from "./headless-window.ts";

function lineOf(item: TranscriptItem): string {
  const mended = "repairs" in item && item.repairs.length > 0 ? ` [${item.repairs.join()}]` : "";
  if (item.kind === "tool") return `${item.name} ${JSON.stringify(item.args)} ${item.status}${mended}`;
  if (item.kind === "nudge") return `nudge: ${item.nudge}`;
  if (item.kind === "problem") return `problem: ${item.problem.code}`;
  if (item.kind === "windowAdopted") return `window: ${item.contextWindow}`;
  return "text" in item ? `${item.kind}: ${item.text}${mended}` : item.kind;
}

/** What the window shows after its last prompt, an item a line. */
export function lastTurn({ items }: HeadlessWindow): string[] {
  return items.slice(items.findLastIndex(({ kind }) => kind === "user") + 1).map(lineOf);
}

/** The failure that the user reads, in the banner or at the end of the transcript. */
export function shownProblem({ state, items }: HeadlessWindow): { code: string; message: string } | undefined {
  const last = items.at(-1);
  const problem = state.problem ?? (last?.kind === "problem" ? last.problem : undefined);
  return problem && { code: problem.code, message: describeProblem(problem) };
}
