import { type AgentSession, convertToLlm } from "@earendil-works/pi-coding-agent";
import { type HistoryMessage, textBlock } from "../context/history.ts";

export type AgentMessage = AgentSession["messages"][number];

/** One of Pi's messages as the model will see it. None for the system messages, which Kochab sends as one. */
export function toHistory(source: AgentMessage): HistoryMessage[] {
  const [message] = convertToLlm([source]);
  if (!message || message.role === "system") return [];
  if (message.role !== "user") return [message];
  const content = typeof message.content === "string" ? [textBlock(message.content)] : message.content;
  if (source.role === "user") return [{ ...message, content }];
  return [{ ...message, content, origin: source.role === "compactionSummary" ? "summary" : "note" }];
}
