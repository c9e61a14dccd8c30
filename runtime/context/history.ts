import type {
  AssistantMessage,
  ImageContent,
  TextContent,
  Tool,
  ToolCall,
  ToolResultMessage,
  UserMessage,
} from "@earendil-works/pi-ai";

/** A message in the user's role. With an `origin`, the user did not write it, and it starts no turn. */
export type InputMessage = Omit<UserMessage, "content"> & {
  content: (TextContent | ImageContent)[];
  origin?: "summary" | "note";
};

export type HistoryMessage = InputMessage | AssistantMessage | ToolResultMessage;
export type History = readonly HistoryMessage[];

/** All that one request sends. */
export interface Prompt {
  system: string;
  tools: readonly Tool[];
  messages: History;
}

export function textBlock(text: string): TextContent {
  return { type: "text", text };
}

export function userMessage(text: string): InputMessage {
  return { role: "user", content: text ? [textBlock(text)] : [], timestamp: 0 };
}

export function textOf({ content }: Pick<HistoryMessage, "content">): string {
  return content.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n");
}

export function callsOf(message: HistoryMessage): ToolCall[] {
  return message.role === "assistant" ? message.content.filter((block) => block.type === "toolCall") : [];
}

export function startsTurn(message: HistoryMessage): boolean {
  return message.role === "user" && !message.origin;
}

/** Where the turn in progress begins. After a summary in mid-turn, all that is left belongs to it. */
export function activeTurnStart(history: History): number {
  return Math.max(0, history.findLastIndex(startsTurn));
}

/** Names a tool result for good: a server may give the same call id twice in a long session. */
export function resultKey({ toolCallId, timestamp }: ToolResultMessage): string {
  return `${timestamp}:${toolCallId}`;
}

/** Each result with the call that it answers. */
export function* toolSteps(history: History): Generator<{ index: number; call: ToolCall; result: ToolResultMessage }> {
  let calls: ToolCall[] = [];
  for (const [index, message] of history.entries()) {
    if (message.role === "assistant") calls = callsOf(message);
    if (message.role !== "toolResult") continue;
    const call = calls.find(({ id }) => id === message.toolCallId);
    if (call) yield { index, call, result: message };
  }
}

/** The command, pattern or path that a call is about. */
export function subjectOf({ arguments: args }: { arguments: Record<string, unknown> }): string {
  return (
    [args.command, args.pattern, args.path, ...Object.values(args)].find((value) => typeof value === "string") ?? ""
  );
}

const MAX_LABEL_CHARS = 80;

export function oneLine(text: string, maxChars: number = MAX_LABEL_CHARS): string {
  const line = text
    .slice(0, maxChars * 4)
    .replace(/\s+/g, " ")
    .trim();
  return line.length > maxChars ? `${line.slice(0, maxChars - 1).toWellFormed()}…` : line;
}

export function labelOf(call: ToolCall): string {
  return oneLine(`${call.name} ${subjectOf(call)}`);
}
