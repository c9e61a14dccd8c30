import { createHash, randomBytes } from "node:crypto";
import type { Output } from "./output.ts";
import type { Conversation, Hit, Message, ProtocolName, ReplayRule } from "./types.ts";

/** A wire format: it reads a request into the common form, and writes the common output back. */
export interface Protocol {
  name: ProtocolName;
  path: RegExp;
  contentType: string;
  parse(hit: Hit, rules: readonly ReplayRule[]): Prompt;
  stream(turn: Turn): Frames;
  /** The frame that reports an error in a stream that has begun. */
  failure(message: string): string;
  /** The answer to a request that does not stream. */
  whole(turn: Turn): unknown;
}

export interface Prompt extends Conversation {
  model: string;
  maxTokens: number | undefined;
  stream: boolean;
  /** Why this protocol refuses the replayed history. */
  fault?: string;
}

export interface Turn extends Output {
  hit: Hit;
  prompt: Prompt;
  /** Tokens read, the cached ones included. */
  inputTokens: number;
  cachedTokens: number;
  reportsUsage: boolean;
}

/** A broken or hanging stream stops between the two. */
export interface Frames {
  content: Iterable<string>;
  ending: string[];
}

export function message(role: Message["role"], fields: Partial<Message>): Message {
  return { role, text: "", calls: [], images: [], ...fields };
}

export function splitSystem(all: Message[]): Pick<Conversation, "system" | "messages"> {
  const [first, ...rest] = all;
  const leads = first?.role === "system" || first?.role === "developer";
  return leads ? { system: first.text, messages: rest } : { system: "", messages: all };
}

export function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function imageData(url: string): string {
  return url.replace(/^data:[^,]*,/, "");
}

export function dataFrame(data: unknown): string {
  return `data: ${JSON.stringify(data)}\n\n`;
}

export function jsonLine(data: unknown): string {
  return `${JSON.stringify(data)}\n`;
}

export function eventFrame(type: string, fields: object): string {
  return `event: ${type}\n${dataFrame({ type, ...fields })}`;
}

/** Random, so that a session can go on against another server without a clash. */
export function newId(prefix: string): string {
  return `${prefix}${randomBytes(8).toString("hex")}`;
}

/** A signature that needs no state to verify. */
export function sign(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("base64");
}

/** Made-up but steady speeds, so that a test can work out the timings that a server reports. */
export function timingsOf(turn: Turn): { readMs: number; writeMs: number } {
  return { readMs: turn.inputTokens - turn.cachedTokens, writeMs: turn.outputTokens * 20 };
}
