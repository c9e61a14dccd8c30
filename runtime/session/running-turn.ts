import type { InputMessage } from "../context/history.ts";
import type { Begin } from "../pi/input.ts";
import type { Problem } from "../protocol/problems.ts";
import type { TurnOutcome } from "../protocol/prompts.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import type { RunMeter } from "../telemetry/run-meter.ts";

export interface TurnResult {
  outcome: TurnOutcome;
  text: string;
  problem?: Problem;
  /** False when the prompt was taken back, because it failed before the model said anything. */
  kept: boolean;
}

/** What a turn is begun with. */
export interface TurnInput {
  /** The user's prompt, before Pi expands a skill or a template. A turn that goes on from the last has none. */
  request?: InputMessage;
  begin: Begin;
  /** Leaves the present branch for an earlier place, once the prompt is known to fit. */
  branchOff?: () => void;
}

export interface TurnStart extends TurnInput {
  signal: AbortSignal;
  meter: RunMeter;
  onChange(): void;
}

/** A turn as its session sees it, whether Pi's loop or an outside agent runs it. */
export interface RunningTurn {
  /** Why the turn ended without an answer. */
  readonly problem: Problem | undefined;
  /** Whether the model has said or done anything. */
  readonly hasOutput: boolean;
  /** Resolves once all that the turn did is in the journal. */
  play(): Promise<Pick<TurnResult, "outcome" | "text">>;
  /** The stored transcript, with what is still in progress. */
  show(stored: TranscriptItem[]): TranscriptItem[];
  itemIdOf(callId: string): string;
}
