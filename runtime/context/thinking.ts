import type { ThinkingContent } from "@earendil-works/pi-ai";
import type { ThinkingPolicy } from "../protocol/modes.ts";
import { digestThinking } from "./digest.ts";
import { activeTurnStart, type History, type HistoryMessage, startsTurn, textBlock } from "./history.ts";

/** Every request needs the digests of all finished turns again. Keyed by a turn's last block. */
const digests = new WeakMap<ThinkingContent, { blocks: number; text: string }>();

export function thinkingOf(message: HistoryMessage): ThinkingContent[] {
  return message.role === "assistant" ? message.content.filter((block) => block.type === "thinking") : [];
}

export function isDigest(block: HistoryMessage["content"][number]): boolean {
  return block.type === "text" && block.text.startsWith("<reasoning_digest>");
}

/** Empty for a turn that did not think. */
export function digestOfTurn(thinking: readonly ThinkingContent[]): string {
  const last = thinking.at(-1);
  if (!last) return "";
  const known = digests.get(last);
  if (known?.blocks === thinking.length) return known.text;
  const text = digestThinking(thinking.map((block) => block.thinking).join("\n\n"));
  digests.set(last, { blocks: thinking.length, text });
  return text;
}

export function withoutThinking(message: HistoryMessage): HistoryMessage {
  if (message.role !== "assistant" || thinkingOf(message).length === 0) return message;
  return { ...message, content: message.content.filter((block) => block.type !== "thinking") };
}

/**
 * Applies a mode to finished turns only: providers verify the active tool loop byte for byte.
 * A digest opens the next user message, since models copy what they find in their own voice.
 */
export function settleThinking(history: History, policy: ThinkingPolicy): History {
  if (policy === "keep") return history;
  const activeFrom = activeTurnStart(history);
  let thinking: ThinkingContent[] = [];
  return history.map((message, index) => {
    if (index > activeFrom || activeFrom === 0) return message;
    thinking.push(...thinkingOf(message));
    if (message.role !== "user" || !startsTurn(message)) return withoutThinking(message);
    const digest = policy === "digest" ? digestOfTurn(thinking) : "";
    thinking = [];
    return digest ? { ...message, content: [textBlock(digest), ...message.content] } : message;
  });
}
