import {
  type Api,
  type AssistantMessage,
  type Model,
  normalizeContext,
  type ProviderStreams,
  type SimpleStreamOptions,
  type ToolCall,
} from "@earendil-works/pi-ai";
import { anthropicMessagesApi } from "@earendil-works/pi-ai/api/anthropic-messages.lazy";
import { googleGenerativeAIApi } from "@earendil-works/pi-ai/api/google-generative-ai.lazy";
import { openAICompletionsApi } from "@earendil-works/pi-ai/api/openai-completions.lazy";
import { openAIResponsesApi } from "@earendil-works/pi-ai/api/openai-responses.lazy";
import { type HistoryMessage, type Prompt, textBlock } from "../context/history.ts";
import type { Protocol, ReasoningLevel } from "../protocol/models.ts";
import { type Connection, providerOf } from "../providers/connection.ts";
import { NO_KEY } from "../providers/exchange.ts";
import type { Fetch } from "../providers/network.ts";
import { chatFields } from "../providers/reasoning.ts";
import { fillRequiredReasoning, PI_APIS } from "../providers/replay.ts";

/** Pi's hooks around a request, through which extensions see it. */
export type RequestHooks = Pick<
  SimpleStreamOptions,
  "onPayload" | "onResponse" | "onProviderStreamEvent" | "sessionId"
>;

export interface WireRequest {
  prompt: Prompt;
  level: ReasoningLevel | null;
  maxTokens: number;
  key: string | null;
  fetch: Fetch;
  signal: AbortSignal;
  hooks: RequestHooks;
}

export interface WireListener {
  /** Each event as the server sent it, before anything reads it. */
  onRaw(event: unknown): void;
  onText(channel: "text" | "thinking", delta: string): void;
  /** `call` is the same object for all of one call's deltas, and is in the final message. */
  onCall(call: ToolCall, argumentsDelta: string): void;
}

/** Sends one request in one protocol. A failure comes back as a message whose stop reason says so. */
export type Wire = (connection: Connection, request: WireRequest, listener: WireListener) => Promise<AssistantMessage>;

const PI_STREAMS: Partial<Record<Protocol, () => ProviderStreams>> = {
  "openai-chat": openAICompletionsApi,
  "openai-responses": openAIResponsesApi,
  anthropic: anthropicMessagesApi,
  google: googleGenerativeAIApi,
};

const FREE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
/** Claude's smallest thinking budget, and as much again for the answer. */
const MIN_CLAUDE_THINKING_TOKENS = 2048;

/** The connection's model as Pi describes one. */
export function piModel(connection: Connection): Model<Api> {
  const { endpoint, api, model, prices, contextWindow } = connection;
  return {
    id: model.id,
    name: model.id,
    api: PI_APIS[api.protocol],
    provider: providerOf(connection),
    baseUrl: api.baseUrl,
    reasoning: model.levels.length > 0,
    input: model.vision ? ["text", "image"] : ["text"],
    cost: prices ?? FREE,
    contextWindow,
    maxTokens: model.maxOutput ?? contextWindow,
    thinkingLevelMap: { xhigh: "xhigh", max: "max" },
    compat: {
      supportsDeveloperRole: endpoint.developerRole,
      forceAdaptiveThinking: endpoint.extraHighLevel || endpoint.maxLevel,
    } as Model<Api>["compat"],
  };
}

/** The model and level that make Pi send what this server expects. */
function dressed(connection: Connection, { level, maxTokens }: WireRequest): [Model<Api>, ReasoningLevel | null] {
  const { catalogModel, api, endpoint } = connection;
  const own = piModel(connection);
  const hasRoomToThink = api.protocol !== "anthropic" || maxTokens >= MIN_CLAUDE_THINKING_TOKENS;
  const possible = level && !hasRoomToThink ? "off" : level;
  if (catalogModel?.api === own.api) {
    // Pi cannot leave the level to the vendor: without one it turns thinking off.
    const usual = hasRoomToThink && endpoint.reasoning !== false ? "medium" : "off";
    return [{ ...catalogModel, input: own.input, cost: own.cost }, possible ?? usual];
  }
  // Pi uses the developer role only for a model that reasons, and sends no level to one that has no Off.
  if (api.protocol === "openai-responses" && !level) {
    return [{ ...own, reasoning: true, thinkingLevelMap: { off: null } }, null];
  }
  if (api.protocol !== "openai-chat") return [{ ...own, reasoning: possible !== null }, possible];

  // Kochab sends the level itself, in this server's form, and decides what a missing finish reason means.
  const compat = {
    supportsDeveloperRole: endpoint.developerRole,
    supportsReasoningEffort: false,
    thinkingFormat: "openai",
    supportsFinishReason: false,
    supportsStore: false,
    maxTokensField: endpoint.developerRole || endpoint.url.includes("openai.") ? "max_completion_tokens" : "max_tokens",
  } as Model<Api>["compat"];
  return [{ ...own, reasoning: true, compat, samplingParams: chatFields(connection, level) }, null];
}

/** Thinking that came as tags in the text goes back the same way: the server has no field for it. */
function withThinkTags(message: HistoryMessage): HistoryMessage {
  if (message.role !== "assistant") return message;
  const content = message.content.map((block) =>
    block.type === "thinking" && block.thinkingSignature === undefined
      ? textBlock(`<think>\n${block.thinking}\n</think>\n\n`)
      : block,
  );
  return { ...message, content };
}

export const piWire: Wire = async (connection, request, listener) => {
  const { protocol } = connection.api;
  const { prompt, maxTokens, hooks } = request;
  const streams = PI_STREAMS[protocol]?.();
  if (!streams) throw new Error(`Pi does not speak ${protocol}`);
  const [model, level] = dressed(connection, request);
  const messages = protocol === "openai-chat" ? prompt.messages.map(withThinkTags) : [...prompt.messages];
  const context = normalizeContext({ systemPrompt: prompt.system, tools: [...prompt.tools], messages });

  // With a window, Pi would keep 4,096 tokens of it back, and ask a small model for one token.
  const events = streams.streamSimple({ ...model, contextWindow: 0, maxTokens }, context, {
    ...hooks,
    apiKey: request.key ?? NO_KEY,
    fetch: request.fetch,
    signal: request.signal,
    reasoning: level === "off" ? undefined : (level ?? undefined),
    timeoutMs: LONGEST_TIMEOUT_MS,
    maxRetries: 0,
    // Otherwise Pi has Anthropic keep the conversation, and sends only what is new.
    disableContinuation: true,
    onPayload(payload, sentModel) {
      fillRequiredReasoning(payload as object, connection);
      return hooks.onPayload?.(payload, sentModel);
    },
    onProviderStreamEvent(event, sentModel) {
      listener.onRaw(event);
      return hooks.onProviderStreamEvent?.(event, sentModel);
    },
  });

  for await (const event of events) {
    if (event.type === "text_delta") listener.onText("text", event.delta);
    else if (event.type === "thinking_delta") listener.onText("thinking", event.delta);
    else if (event.type === "toolcall_delta")
      listener.onCall(event.partial.content[event.contentIndex] as ToolCall, event.delta);
  }
  return events.result();
};
