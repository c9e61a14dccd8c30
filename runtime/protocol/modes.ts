import * as z from "zod";

/** What later requests carry of a finished turn's thinking. */
export type ThinkingPolicy = "keep" | "digest" | "remove";

export interface Mode {
  /** Added to the system prompt. */
  prompt: string;
  /** Hides progress talk and the tool timeline. Thinking and approvals still show. */
  silent: boolean;
  finishedThinking: ThinkingPolicy;
  /** The menu suggests the model's highest reasoning level; the level itself never changes with the mode. */
  suggestsHighestLevel?: true;
}

const SILENT = "Write nothing between tool calls. Give only the final answer.";

const modes = {
  codex: {
    prompt: "Report progress only when it helps, in one line.",
    silent: false,
    finishedThinking: "keep",
  },
  benchmark: {
    prompt:
      "Work from real metrics: measure a reproducible baseline, find the bottleneck, change one thing, measure again. Back each claim with evidence.",
    silent: false,
    finishedThinking: "keep",
    suggestsHighestLevel: true,
  },
  ultra: { prompt: SILENT, silent: true, finishedThinking: "keep" },
  quantum: { prompt: SILENT, silent: true, finishedThinking: "digest" },
  ghost: { prompt: SILENT, silent: true, finishedThinking: "remove" },
} satisfies Record<string, Mode>;

export type ModeId = keyof typeof modes;
export const MODES: Record<ModeId, Mode> = modes;
export const ModeId = z.enum(Object.keys(modes) as ModeId[]);
