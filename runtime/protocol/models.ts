import * as z from "zod";
import { Problem } from "./problems.ts";

export const Protocol = z.enum(["openai-chat", "openai-responses", "anthropic", "google", "ollama"]);
export type Protocol = z.infer<typeof Protocol>;

/** In rising order. */
export const ReasoningLevel = z.enum(["off", "minimal", "low", "medium", "high", "xhigh", "max"]);
export type ReasoningLevel = z.infer<typeof ReasoningLevel>;

export const ReasoningFormat = z.enum(["auto", "openai", "openrouter", "deepseek", "qwen"]);
export type ReasoningFormat = z.infer<typeof ReasoningFormat>;

export const MIN_CONTEXT_WINDOW = 1024;

/** US dollars per million tokens. */
export const Prices = z.object({
  input: z.number().nonnegative(),
  output: z.number().nonnegative(),
  cacheRead: z.number().nonnegative(),
  cacheWrite: z.number().nonnegative(),
});
export type Prices = z.infer<typeof Prices>;

/**
 * What the user declared about a server; `null` leaves a fact to the server.
 * The address is the identity, so a key can never follow an endpoint to another origin.
 */
export const Endpoint = z.object({
  url: z.string().min(1).max(2048),
  name: z.string().max(100).default(""),
  protocol: z.enum(["auto", ...Protocol.options]).default("auto"),
  auth: z.enum(["none", "key", "sign-in"]).default("none"),
  contextWindow: z.int().min(MIN_CONTEXT_WINDOW).nullable().default(null),
  maxOutput: z.int().min(16).nullable().default(null),
  reasoning: z.boolean().nullable().default(null),
  images: z.boolean().nullable().default(null),
  developerRole: z.boolean().default(false),
  extraHighLevel: z.boolean().default(false),
  maxLevel: z.boolean().default(false),
  reasoningFormat: ReasoningFormat.default("auto"),
  prices: Prices.nullable().default(null),
  /** Idle pre-fill. `null`: on for an unpriced server on this machine or the LAN. */
  prefill: z.boolean().nullable().default(null),
});
export type Endpoint = z.infer<typeof Endpoint>;

export const ModelRef = z.object({ url: z.string(), id: z.string() });
export type ModelRef = z.infer<typeof ModelRef>;

/** `null` is a fact that the server does not tell. */
export const ModelInfo = z.object({
  id: z.string(),
  contextWindow: z.number().nullable(),
  maxOutput: z.number().nullable(),
  tools: z.boolean().nullable(),
  vision: z.boolean().nullable(),
  thinking: z.boolean().nullable(),
  /** The levels to offer. Empty for a model that cannot think. */
  levels: z.array(ReasoningLevel),
});
export type ModelInfo = z.infer<typeof ModelInfo>;

export const ServerStatus = z.object({
  endpoint: Endpoint,
  /** False for a server that was found and never saved. */
  saved: z.boolean(),
  /** The user's name for it, else the product's ("Ollama"), else its host. */
  label: z.string(),
  canPull: z.boolean(),
  /** Such as "••••3f9a". The key itself never comes back. */
  maskedKey: z.string().nullable(),
  models: z.array(ModelInfo),
  problem: Problem.nullable(),
});
export type ServerStatus = z.infer<typeof ServerStatus>;

export const PullProgress = z.object({
  model: z.string(),
  status: z.string(),
  completedBytes: z.number(),
  totalBytes: z.number().nullable(),
});
export type PullProgress = z.infer<typeof PullProgress>;
