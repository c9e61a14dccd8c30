import type { ApprovalAnswer, ApprovalRequest } from "../protocol/approvals.ts";
import type { ApprovalMode } from "../protocol/settings.ts";
import type { Action } from "./tool.ts";

export type Decision = Omit<ApprovalAnswer, "id">;

/** Must settle once `signal` aborts, or Stop would wait for the user. */
export type Approver = (request: ApprovalRequest, signal: AbortSignal) => Promise<Decision>;

const RUNS_UNASKED: Record<ApprovalMode, readonly Action["kind"][]> = {
  ask: ["read"],
  balanced: ["read", "write"],
  full: ["read", "write", "other"],
};

const DENIED = "Denied: this call did not run.";

/** What to show the user, or `undefined` where the action simply runs. */
export function questionFor(action: Action, mode: ApprovalMode): Omit<ApprovalRequest, "id" | "tool"> | undefined {
  if (action.kind === "read" || RUNS_UNASKED[mode].includes(action.kind)) return undefined;
  return { reason: action.kind === "write" ? "write" : action.reason, subject: action.subject, diff: action.diff };
}

/** The result that the model gets. */
export function denialText(reason: string | undefined): string {
  return `${DENIED} ${reason?.trim() || "The user said no. Do not try it another way."}`;
}

export function isDenial(result: string): boolean {
  return result.startsWith(DENIED);
}
