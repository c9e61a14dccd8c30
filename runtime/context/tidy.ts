import type { AssistantMessage, ToolCall, ToolResultMessage } from "@earendil-works/pi-ai";
import { callsOf, type History, type HistoryMessage, type InputMessage, textBlock, textOf } from "./history.ts";

const NO_RESULT = "Interrupted before a result came. The call may or may not have taken effect.";
const CUT_SHORT = "(interrupted)";
const GO_ON = "Continue.";

/** What later requests keep of a reply: nothing of a failed one, and the words of a stopped one. */
function keptReply(reply: AssistantMessage): AssistantMessage | undefined {
  if (reply.stopReason === "error") return undefined;
  const text = textOf(reply);
  if (reply.stopReason === "aborted") {
    return text.trim() ? { ...reply, stopReason: "stop", content: [textBlock(text)] } : undefined;
  }
  return text.trim() || callsOf(reply).length > 0 ? reply : undefined;
}

function missingResult({ id, name }: ToolCall): ToolResultMessage {
  return {
    role: "toolResult",
    toolCallId: id,
    toolName: name,
    content: [textBlock(NO_RESULT)],
    isError: true,
    timestamp: 0,
  };
}

function addInput(tidied: HistoryMessage[], input: InputMessage): void {
  const last = tidied.at(-1);
  if (input.content.length === 0) {
    // A server would take a closing assistant message for the start of its own reply.
    if (input.origin === "note" && last?.role === "assistant") tidied.push({ ...input, content: [textBlock(GO_ON)] });
    return;
  }
  // A note joins a tool result too: as a user message it would make many templates drop the loop's thinking.
  if (last?.role === "user" || (last?.role === "toolResult" && input.origin === "note")) {
    tidied[tidied.length - 1] = { ...last, content: [...last.content, ...input.content] };
    return;
  }
  const caller = last?.role === "toolResult" && tidied.findLast((message) => message.role === "assistant");
  if (caller) tidied.push({ ...caller, stopReason: "stop", content: [textBlock(CUT_SHORT)] });
  tidied.push(input);
}

/**
 * Gives history the form that the strictest chat template accepts, whatever Stops and crashes left in it:
 * each call has one result, and user and assistant take turns.
 */
export function tidy(history: History): History {
  const tidied: HistoryMessage[] = [];
  let unanswered: ToolCall[] = [];
  const closeCalls = (): void => {
    tidied.push(...unanswered.map(missingResult));
    unanswered = [];
  };

  for (const message of history) {
    if (message.role === "toolResult") {
      const open = unanswered.findIndex(({ id }) => id === message.toolCallId);
      if (open >= 0) tidied.push(message);
      unanswered = unanswered.filter((_, index) => index !== open);
      continue;
    }
    closeCalls();
    if (message.role === "user") {
      addInput(tidied, message);
      continue;
    }
    const reply = keptReply(message);
    if (!reply) continue;
    tidied.push(reply);
    unanswered = callsOf(reply);
  }
  closeCalls();
  return tidied;
}
