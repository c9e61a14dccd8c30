import type { Prompt, Protocol } from "./protocol.ts";
import type { Answer, Hit, ReplayRule } from "./types.ts";

export interface Settings {
  models: string[];
  contextWindow: number;
  capabilities: { tools: boolean; thinking: boolean; vision: boolean };
  rules: ReplayRule[];
}

/** JSON lines that report on slow work. */
export interface Progress {
  lines: Iterable<string>;
}

/** One kind of server: what it speaks, what it says of itself, and how it refuses. */
export interface Flavour {
  protocols: Protocol[];
  /** Keyed by "METHOD /path". A route that returns nothing leaves the request to the protocols. */
  routes: Record<string, (hit: Hit) => Answer | Progress | undefined>;
  error(status: number, message: string, hit: Hit): Answer;
  wrongKey(hit: Hit): Answer;
  unknownModel(model: string, hit: Hit): Answer;
  unknownPath(hit: Hit): Answer;
  /** A refusal, or the window that serves this prompt. A prompt that is admitted but does not fit is cut silently. */
  admit(prompt: Prompt, promptTokens: number, hit: Hit): Answer | { window: number };
}

export function ok(body: unknown): Answer {
  return { status: 200, body };
}

export function modelList(models: string[], fields: object): Answer {
  return ok({ object: "list", data: models.map((id) => ({ id, object: "model", created: 0, ...fields })) });
}

/** What a model advertises: more than is loaded, so that a client that reads the wrong field is caught. */
export function trainedWindow({ contextWindow }: Settings): number {
  return Math.max(131_072, contextWindow * 2);
}
