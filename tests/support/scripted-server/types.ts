import type { IncomingHttpHeaders } from "node:http";

type FlavourName =
  "openai" | "llamacpp" | "llamacpp-router" | "ollama" | "lmstudio" | "lmstudio-0.3" | "vllm" | "anthropic" | "google";
export type ProtocolName = "openai-chat" | "openai-responses" | "anthropic" | "google" | "ollama";
export type ReplayRule = "deepseek" | "kimi" | "strict-template" | "bound-thinking";

export interface ScriptedServerOptions {
  /** Decides the routes, the reasoning field, the usage shape and the wording of errors. Default "openai". */
  flavour?: FlavourName;
  /** Default ["m"]. */
  models?: string[];
  /** Default 32768. On Ollama it is the trained maximum, and each request's `num_ctx` sets the window. */
  contextWindow?: number;
  /** When set, a request without this key gets 401. */
  apiKey?: string;
  /** Each is true by default. */
  capabilities?: { tools?: boolean; thinking?: boolean; vision?: boolean };
  rules?: ReplayRule[];
  host?: string;
  port?: number;
  /** Sees each request first. An answer takes the place of the server's own, and is not among `requests`. */
  intercept?(hit: Hit): Answer | undefined;
  /** A function answers whenever no reply is queued. Refused requests use up no reply. */
  script?: Reply[] | ((request: RecordedRequest) => Reply | Promise<Reply>);
}

/** A whole HTTP answer. A string body is sent as it is. */
export interface Answer {
  status: number;
  body: unknown;
  headers?: Record<string, string>;
}

export interface Reply {
  thinking?: string;
  text?: string;
  /** String `args` are the raw arguments text. A null `id` or `index` is left out. */
  calls?: { name: string; args: object | string; id?: string | null; index?: number | null }[];
  /** "stop", "length" and "tool_calls" are put in each protocol's words; others go as they are; null is left out. */
  finish?: string | null;
  usage?: false;
  /** Code points per delta. Default 16. */
  chunkChars?: number;
  /** Bytes per write, whatever frame or character that cuts. */
  packetBytes?: number;
  chunkDelayMs?: number;
  firstByteDelayMs?: number;
  /**
   * "break" destroys the socket after the content, and "hang" leaves it open. "empty" is a 200 with no events.
   * "no-done" ends cleanly without the protocol's last frame, such as `[DONE]`.
   */
  end?: "break" | "hang" | "empty" | "no-done";
  /** The stream ends, after the content, with an error in these words. */
  streamError?: string;
  /** Repeats after `text` until the client leaves. It ends with "length" by `max_tokens` or the window at the latest. */
  endless?: string;
  /** A string `body` is sent as it is. The default is an error in the flavour's form. */
  error?: { status: number; body?: unknown; headers?: Record<string, string> };
}

export interface Message {
  role: "system" | "developer" | "user" | "assistant" | "tool";
  text: string;
  /** Undefined where the request has no reasoning field at all. */
  thinking?: string;
  /** `args` is parsed JSON, or the raw text where that does not parse. */
  calls: { id: string; name: string; args: unknown }[];
  /** The call that a tool message answers. */
  callId?: string;
  /** Base64 data, or the address of a remote image. */
  images: string[];
}

interface Tool {
  name: string;
  description?: string;
  parameters?: unknown;
}

export interface Conversation {
  /** The leading system or developer message. Later ones stay in `messages`. */
  system: string;
  tools: Tool[];
  messages: Message[];
}

export interface Hit {
  method: string;
  /** Without the query. */
  path: string;
  query?: URLSearchParams;
  headers: IncomingHttpHeaders;
  /** Parsed JSON; empty where the request has none. */
  body: Record<string, unknown>;
}

export interface RecordedRequest extends Conversation, Omit<Hit, "method" | "query"> {
  protocol: ProtocolName;
  model: string;
  maxTokens: number | undefined;
  /** The whole prompt as it was sent. */
  promptTokens: number;
  /** The part of the prompt that Ollama cut without saying so. */
  droppedTokens: number;
  /** The prefix shared with the last accepted request, whether or not the flavour reports it. */
  cachedTokens: number;
  /** The whole reply, even where the client left before its end. */
  outputTokens: number;
  /** 0 until the answer is decided. */
  status: number;
  /** `performance.timeOrigin + performance.now()`, so it compares across processes. */
  receivedAt: number;
  /** The client hung up before the answer ended. Read it before `close()`, which cuts open answers too. */
  closedEarly: boolean;
  closed: Promise<void>;
}

export interface ScriptedServer {
  /** Without `/v1`. */
  url: string;
  /** Chat requests, refused ones included. */
  requests: RecordedRequest[];
  /** Every request, discovery included. */
  hits: Hit[];
  reply(...replies: Reply[]): void;
  /** A chat request that is still open and was not returned before, or else the next to arrive. */
  nextRequest(): Promise<RecordedRequest>;
  close(): Promise<void>;
}
