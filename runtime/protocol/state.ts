import * as z from "zod";
import { Agent } from "./agents.ts";
import { ApprovalRequest } from "./approvals.ts";
import { TurnChanges } from "./changes.ts";
import { EMPTY_LIBRARY, LibraryState } from "./library.ts";
import { McpState } from "./mcp.ts";
import { PullProgress, ReasoningLevel } from "./models.ts";
import { Problem } from "./problems.ts";
import { TurnOutcome } from "./prompts.ts";
import { EMPTY_DISPLAY, ExtensionDisplay } from "./resources.ts";
import { DEFAULT_SETTINGS, SessionSettings } from "./settings.ts";
import { Job } from "./shells.ts";
import { NO_TARGET, TargetState } from "./targets.ts";
import { TeammatesState, Visit } from "./teammate-commands.ts";
import { Choice, Round, WatchedRun } from "./teams.ts";
import { TextRole, TranscriptItem } from "./transcript.ts";
import { RequestRecord, UsageTotals } from "./usage.ts";

export const Run = z.object({
  phase: z.enum(["connecting", "reading", "thinking", "writing", "tool", "compacting", "restoring", "retrying"]),
  startedAt: z.number(),
  /** How much of the prompt the server has read, 0 to 1, where it tells. */
  readProgress: z.number().nullable(),
  /** Of the latest request. */
  firstTokenMs: z.number().nullable(),
  /** Of the whole run. An estimate while `estimated`, replaced when the server reports. */
  outputTokens: z.number(),
  tokensPerSecond: z.number().nullable(),
  estimated: z.boolean(),
});
export type Run = z.infer<typeof Run>;

export function isStreaming(run: Run | null): run is Run & { phase: "thinking" | "writing" } {
  return run?.phase === "thinking" || run?.phase === "writing";
}

export const ContextUse = z.object({
  used: z.number(),
  /** False when `used` is the server's own count. */
  estimated: z.boolean(),
  limit: z.number(),
  /** True when neither the server nor the user has named the window. */
  limitAssumed: z.boolean(),
  /** `null` for an outside agent, which keeps its own context. */
  maxOutput: z.number().nullable(),
});
export type ContextUse = z.infer<typeof ContextUse>;

export const SessionStats = z.object({
  /** Replies and summary requests. */
  totals: UsageTotals,
  /** Listed apart, and no part of `totals`. */
  prefill: UsageTotals,
  messages: z.number(),
  toolCalls: z.number(),
  repairs: z.number(),
  foldedResults: z.number(),
  summaries: z.number(),
  lastReply: RequestRecord.nullable(),
});
export type SessionStats = z.infer<typeof SessionStats>;

/** Whether a folder's own Pi extensions, skills and settings load. `notNeeded` where it has none. */
export const Trust = z.enum(["notNeeded", "undecided", "trusted", "refused"]);
export type Trust = z.infer<typeof Trust>;

export const WindowState = z.object({
  workspace: z.string().nullable(),
  sessionFile: z.string().nullable(),
  settings: SessionSettings,
  /** The chosen model's reasoning levels, and the one in force: the nearest to the setting. */
  levels: z.array(ReasoningLevel),
  level: ReasoningLevel.nullable(),
  /** `null` until a folder is open and the model's server has answered. */
  context: ContextUse.nullable(),
  /** Whether the model sees images; `null` where its server does not say. */
  vision: z.boolean().nullable(),
  /** How the latest turn ended. `count` tells two alike apart. */
  lastTurn: z.object({ count: z.number(), outcome: TurnOutcome }).nullable(),
  stats: SessionStats.nullable(),
  run: Run.nullable(),
  prefilling: z.boolean(),
  approval: ApprovalRequest.nullable(),
  trust: Trust,
  target: TargetState,
  library: LibraryState,
  /** The turns of this conversation that changed files, oldest first. */
  changes: z.array(TurnChanges),
  canUndoRestore: z.boolean(),
  /** Each list holds the ids of prompts that are versions of one another, oldest first. */
  versions: z.array(z.array(z.string())),
  /** Rises when something that the Files panel shows has changed. */
  fileChanges: z.number(),
  extensions: ExtensionDisplay,
  /** Counts loads, so that lists of resources know to ask again. */
  resourceLoads: z.number(),
  /** Resources have changed, and are loaded again when the turn ends. */
  reloadWaits: z.boolean(),
  agents: z.array(Agent),
  rounds: z.array(Round),
  choice: Choice.nullable(),
  watchedRun: WatchedRun.nullable(),
  teammates: TeammatesState,
  visit: Visit.nullable(),
  jobs: z.array(Job),
  /** `null` until the page asks, or a server starts. */
  mcp: McpState.nullable(),
  pull: PullProgress.nullable(),
  /** A sign-in that waits for the browser. */
  signIn: z.object({ url: z.string() }).nullable(),
  /** A failure that is no part of the transcript. The next prompt or `dismissProblem` clears it. */
  problem: Problem.nullable(),
});
export type WindowState = z.infer<typeof WindowState>;

/** A window with no folder open. */
export const EMPTY_STATE: WindowState = {
  workspace: null,
  sessionFile: null,
  settings: DEFAULT_SETTINGS,
  levels: [],
  level: null,
  context: null,
  vision: null,
  lastTurn: null,
  stats: null,
  run: null,
  prefilling: false,
  approval: null,
  trust: "notNeeded",
  target: NO_TARGET,
  library: EMPTY_LIBRARY,
  changes: [],
  canUndoRestore: false,
  versions: [],
  fileChanges: 0,
  extensions: EMPTY_DISPLAY,
  resourceLoads: 0,
  reloadWaits: false,
  agents: [],
  rounds: [],
  choice: null,
  watchedRun: null,
  teammates: { list: [], inbox: [], revision: 0 },
  visit: null,
  jobs: [],
  mcp: null,
  pull: null,
  signIn: null,
  problem: null,
};

export const WindowEvent = z.discriminatedUnion("type", [
  /** The keys that changed. The first event on a port has them all. */
  z.object({ type: z.literal("state"), state: WindowState.partial() }),
  /** The fields that moved, while a run stays in one phase and nothing else changes. */
  z.object({ type: z.literal("figures"), run: Run.partial(), context: ContextUse.partial() }),
  /** Replaces the transcript from index `from` on. */
  z.object({ type: z.literal("items"), from: z.number(), items: z.array(TranscriptItem) }),
  /** Appends to the text of the last item. */
  z.object({ type: z.literal("delta"), text: z.string() }),
  /** Of the last item, whose text need not be sent again when it ends. */
  z.object({ type: z.literal("role"), role: TextRole }),
]);
export type WindowEvent = z.infer<typeof WindowEvent>;

export function stateAfter<State extends Pick<WindowState, "run" | "context">>(
  state: State,
  event: WindowEvent,
): State {
  if (event.type === "state") return { ...state, ...event.state };
  if (event.type !== "figures") return state;
  const { run, context } = state;
  return { ...state, run: run && { ...run, ...event.run }, context: context && { ...context, ...event.context } };
}

/** Items that an event leaves alone keep their identity, so their rows do not render again. */
export function itemsAfter(items: TranscriptItem[], event: WindowEvent): TranscriptItem[] {
  if (event.type === "items") return [...items.slice(0, event.from), ...event.items];
  const last = items.at(-1);
  if (event.type === "role" && last?.kind === "text") return items.with(-1, { ...last, role: event.role });
  if (event.type !== "delta" || !last || !("text" in last)) return items;
  return items.with(-1, { ...last, text: last.text + event.text });
}
