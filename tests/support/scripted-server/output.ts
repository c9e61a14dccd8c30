import { countTokens, cutToTokens } from "./tokens.ts";
import type { Reply } from "./types.ts";

const ENDLESS_LIMIT = 32_768;

interface Span {
  /** For a call, its arguments. */
  text: string;
  chunks: string[];
  tokens: number;
  cut: boolean;
}

type Head =
  | { kind: "thinking" }
  | { kind: "text" }
  | { kind: "call"; name: string; id: string | undefined; index: number | undefined };

export type Block = Head & Span;

export interface Output {
  blocks: Block[];
  finish: string | undefined;
  /** Includes the thinking. */
  outputTokens: number;
  thinkingTokens: number;
}

/** What the model writes of a reply when it may use `budget` tokens. */
export function generate(reply: Reply, budget: number, newCallId: () => string): Output {
  const chunk = new RegExp(`.{1,${reply.chunkChars ?? 16}}`, "gsu");
  const blocks: Block[] = [];
  let left = budget;
  let ranOut = reply.endless !== undefined;

  for (const [head, whole] of drafts(reply, budget, newCallId)) {
    const needed = countTokens(whole);
    const cut = needed > left;
    const text = cut ? cutToTokens(whole, left) : whole;
    const tokens = Math.min(needed, left);
    if (left > 0) blocks.push({ ...head, text, chunks: text.match(chunk) ?? [], tokens, cut });
    left -= tokens;
    ranOut ||= cut;
  }

  const natural = reply.calls?.length ? "tool_calls" : "stop";
  return {
    blocks,
    finish: ranOut ? "length" : scripted(reply.finish, natural),
    outputTokens: budget - left,
    thinkingTokens: blocks.find((block) => block.kind === "thinking")?.tokens ?? 0,
  };
}

export function textOf(blocks: Block[], kind: "thinking" | "text"): string | undefined {
  return blocks.find((block) => block.kind === kind)?.text;
}

function* drafts(reply: Reply, budget: number, newCallId: () => string): Generator<[Head, string]> {
  if (reply.thinking !== undefined) yield [{ kind: "thinking" }, reply.thinking];
  const loop = reply.endless?.repeat(Math.ceil(Math.min(budget, ENDLESS_LIMIT) / countTokens(reply.endless)));
  const text = (reply.text ?? "") + (loop ?? "");
  if (text) yield [{ kind: "text" }, text];
  for (const [position, { name, args, id, index }] of (reply.calls ?? []).entries()) {
    const head = { kind: "call", name, id: scripted(id, newCallId()), index: scripted(index, position) } as const;
    yield [head, typeof args === "string" ? args : JSON.stringify(args)];
  }
}

/** In a script, null means "leave it out" and undefined means "as usual". */
function scripted<T>(value: T | null | undefined, usual: T): T | undefined {
  return value === null ? undefined : (value ?? usual);
}
