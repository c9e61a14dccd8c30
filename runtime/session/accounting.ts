import { breakDown } from "../context/breakdown.ts";
import type { Prompt } from "../context/history.ts";
import { messageSize, promptSize, toolSize } from "../context/size.ts";
import { basePrompt } from "../context/system-prompt.ts";
import { estimateTokens } from "../context/tokens.ts";
import type { Inspection } from "../protocol/inspection.ts";
import type { ContextUse, SessionStats } from "../protocol/state.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import { promptTokens, splitTotals } from "../telemetry/totals.ts";
import type { ContextView } from "./context-view.ts";
import type { Journal } from "./journal.ts";

/** The server's own count, where the next request is exactly the last one and its reply. */
function countedSize({ parts, connection, stored }: ContextView, next: Prompt): number | undefined {
  const last = parts.journal.lastReply;
  const reply = next.messages.at(-1);
  if (last?.model !== connection.model.id || reply?.role !== "assistant") return undefined;
  const prompt = promptTokens(last.usage);
  const isWhole = reply.content === stored.history.at(-1)?.content;
  const isUnchanged = isWhole && promptSize(next) - messageSize(reply) === last.estimate;
  return isUnchanged && prompt !== null && last.usage.output !== null ? prompt + last.usage.output : undefined;
}

/** `streaming` is the estimated size of a reply in progress. */
export function contextUse(view: ContextView, next: Prompt): (streaming?: number) => ContextUse {
  const counted = countedSize(view, next);
  const settled = counted ?? view.size(next);
  const { window, maxOutput } = view.budget;
  return (streaming = 0) => ({
    used: settled + streaming,
    estimated: counted === undefined || streaming > 0,
    limit: window,
    limitAssumed: view.connection.windowAssumed,
    maxOutput: Math.max(0, Math.min(maxOutput, window - settled - streaming)),
  });
}

export function sessionStats({ requests, lastReply }: Journal, items: readonly TranscriptItem[]): SessionStats {
  const count = (matches: (item: TranscriptItem) => boolean): number => items.filter(matches).length;
  return {
    ...splitTotals(requests),
    messages: count((item) => item.kind === "user" || item.kind === "text"),
    toolCalls: count(({ kind }) => kind === "tool"),
    repairs: items.reduce((repairs, item) => repairs + ("repairs" in item ? item.repairs.length : 0), 0),
    foldedResults: count((item) => item.kind === "tool" && item.result?.state === "folded"),
    summaries: count(({ kind }) => kind === "summary"),
    lastReply: lastReply ?? null,
  };
}

export function inspect(view: ContextView, isRunning: boolean): Inspection {
  const { parts, settings, scale, connection } = view;
  const next: ContextView["inTurn"] = (variation) =>
    isRunning ? view.inTurn(variation) : view.nextTurn("", variation);
  const prompt = next();
  const savedAgainst = (other: Prompt): number => Math.round((promptSize(other) - promptSize(prompt)) * scale);
  const systemPrompt = basePrompt(settings);
  return {
    parts: breakDown(prompt, parts.journal.marks, contextUse(view, prompt)().used),
    tools: parts.agent.tools.all.map((tool) => ({
      name: tool.name,
      tokens: Math.round(toolSize(tool) * scale),
      enabled: !settings.disabledTools.includes(tool.name),
    })),
    systemPrompt: {
      text: systemPrompt,
      tokens: Math.round(estimateTokens(systemPrompt) * scale),
      edited: settings.systemPrompt !== null,
    },
    requests: parts.journal.requests,
    saved: {
      thinking: savedAgainst(next({ thinking: "keep" })),
      folding: savedAgainst(next({ marks: new Map() })),
      templateDropsThinking: connection.model.templateDropsThinking ?? null,
    },
  };
}
