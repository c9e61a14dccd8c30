import { createHash } from "node:crypto";
import type { AssistantMessage, TextContent, ThinkingContent, ToolCall } from "@earendil-works/pi-ai";
import type { HistoryMessage, Prompt } from "../context/history.ts";
import type { Protocol } from "../protocol/models.ts";
import { annotationOf } from "./annotation.ts";
import { type Connection, providerOf } from "./connection.ts";

export const PI_APIS = {
  "openai-chat": "openai-completions",
  "openai-responses": "openai-responses",
  anthropic: "anthropic-messages",
  google: "google-generative-ai",
  ollama: "ollama-chat",
} as const satisfies Record<Protocol, string>;

/** The hash of a conversation so far. */
class Binding {
  readonly #hash = createHash("sha256");

  constructor({ system, tools }: Prompt) {
    this.#hash.update(JSON.stringify([system, tools]));
  }

  add({ role, content }: HistoryMessage): void {
    this.#hash.update(JSON.stringify([role, content]));
  }

  get value(): string {
    return this.#hash.copy().digest("base64url").slice(0, 16);
  }
}

/** Claude's signatures also bind all that came before them, so a reply notes what that was. */
export function bindingOf(prompt: Prompt, { api }: Connection): string | undefined {
  if (api.protocol !== "anthropic") return undefined;
  const binding = new Binding(prompt);
  for (const message of prompt.messages) binding.add(message);
  return binding.value;
}

function keepThinking(reply: AssistantMessage, keep: (block: ThinkingContent) => boolean): AssistantMessage {
  const content = reply.content.filter((block) => block.type !== "thinking" || keep(block));
  return content.length === reply.content.length ? reply : { ...reply, content };
}

function hasItemId(block: TextContent | ToolCall): boolean {
  return block.type === "text" ? block.textSignature !== undefined : block.id.includes("|");
}

function replayed(reply: AssistantMessage, connection: Connection, binding: Binding | undefined): AssistantMessage {
  const { protocol } = connection.api;
  const isOwn =
    reply.model === connection.model.id && reply.provider === providerOf(connection) && reply.api === PI_APIS[protocol];
  if (!isOwn) return keepThinking(reply, () => false);

  if (binding) {
    const isBound = annotationOf(reply).binding === binding.value;
    return keepThinking(reply, (block) => isBound && Boolean(block.thinkingSignature));
  }
  if (protocol === "openai-responses") {
    // Nothing is stored on the server, so an item without its content cannot be replayed.
    const kept = keepThinking(reply, (block) =>
      /"encrypted_content":"|"reasoning_text"/.test(block.thinkingSignature ?? ""),
    );
    // Reasoning and the items after it need each other's ids, and a repair leaves a text or a call without one.
    const isPaired = kept.content.every((block, index) =>
      block.type === "thinking" ? index < kept.content.length - 1 : hasItemId(block),
    );
    if (isPaired && kept.content.some(({ type }) => type === "thinking")) return kept;
    // Pi leaves the ids off a reply that it takes for another model's.
    return { ...keepThinking(reply, () => false), model: "" };
  }
  return reply;
}

/** Leaves out the reasoning that this provider would refuse or that Pi would drop, so that what is counted is sent. */
export function applyReplayRules(prompt: Prompt, connection: Connection): Prompt {
  const binding = connection.api.protocol === "anthropic" ? new Binding(prompt) : undefined;
  const messages = prompt.messages.map((message) => {
    const sent = message.role === "assistant" ? replayed(message, connection, binding) : message;
    binding?.add(sent);
    return sent;
  });
  return { ...prompt, messages };
}

interface Payload {
  messages?: { role: string; reasoning_content?: string; tool_calls?: unknown }[];
  contents?: { parts?: { functionCall?: unknown; thoughtSignature?: string }[] }[];
}

/** Fills in the fields that a provider demands of earlier replies, where their reasoning is gone or was never there. */
export function fillRequiredReasoning(payload: Payload, connection: Connection): void {
  const { api, endpoint, model, dialect } = connection;
  if (api.protocol === "google") {
    for (const { parts } of payload.contents ?? []) {
      const firstCall = parts?.find((part) => part.functionCall);
      if (firstCall) firstCall.thoughtSignature ??= "skip_thought_signature_validator";
    }
  }
  const isDemanding = endpoint.reasoningFormat === "deepseek" || (!dialect && /^(deepseek|kimi)-/.test(model.id));
  if (api.protocol === "openai-chat" && (isDemanding || connection.needsReasoning)) {
    // Kimi refuses an empty string too.
    for (const message of payload.messages ?? [])
      if (message.role === "assistant") message.reasoning_content ||= "(omitted)";
  }
}
