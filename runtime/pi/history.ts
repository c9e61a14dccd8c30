import {
  type AgentSession,
  buildSessionProjection,
  convertToLlm,
  type SessionEntry,
  type SessionManager,
} from "@earendil-works/pi-coding-agent";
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

/** Pi walks a session's whole branch several times for each request. Only the part since the last summary is sent. */
export function projectFromLastSummary(manager: SessionManager): void {
  manager.buildSessionProjection = () => {
    const recent: SessionEntry[] = [];
    let firstKeptId: string | undefined;
    for (
      let entry = manager.getLeafEntry();
      entry;
      entry = entry.parentId ? manager.getEntry(entry.parentId) : undefined
    ) {
      recent.push(entry);
      if (entry.type === "compaction") firstKeptId ??= entry.firstKeptEntryId;
      if (entry.id === firstKeptId) break;
    }
    return buildSessionProjection(recent.reverse());
  };
}
