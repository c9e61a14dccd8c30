import { z } from "zod";
import type { Block } from "../output.ts";
import { eventFrame, jsonOrText, message, newId, type Prompt, type Protocol, sign, type Turn } from "../protocol.ts";
import type { Conversation, Message } from "../types.ts";

const BINDING_BETA = "thinking-binding-controls-2026-08-01";
const stopReasons: Record<string, string> = { stop: "end_turn", length: "max_tokens", tool_calls: "tool_use" };

function blocksOf<T>(block: z.ZodType<T>): z.ZodType<T[]> {
  return z.preprocess((value) => (typeof value === "string" ? [{ type: "text", text: value }] : value), z.array(block));
}

const text = z.object({ type: z.literal("text"), text: z.string() });
const image = z.object({ type: z.literal("image"), source: z.object({ data: z.string() }) });
const contentBlock = z.discriminatedUnion("type", [
  text,
  image,
  z.object({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.object({
    type: z.literal("tool_use"),
    id: z.string().regex(/^[\w-]+$/),
    name: z.string(),
    input: z.looseObject({}),
  }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: blocksOf(z.union([text, image])).default([]),
  }),
]);
type ContentBlock = z.infer<typeof contentBlock>;

const messagesRequest = z.object({
  model: z.string(),
  max_tokens: z.int().positive(),
  stream: z.boolean().default(false),
  system: blocksOf(text).default([]),
  messages: z
    .array(z.object({ role: z.enum(["user", "assistant", "system"]), content: blocksOf(contentBlock) }))
    .min(1),
  tools: z
    .array(z.object({ name: z.string(), description: z.string().optional(), input_schema: z.unknown() }))
    .default([]),
  thinking: z
    .object({
      budget_tokens: z.int().min(1024).optional(),
      block_binding: z.object({ prefix_mismatch_behavior: z.string() }).optional(),
    })
    .optional(),
});

export const anthropicMessages: Protocol = {
  name: "anthropic",
  path: /^\/v1\/messages$/,
  contentType: "text/event-stream",

  parse({ body, headers }, rules) {
    const request = messagesRequest.parse(body);
    const prompt: Prompt = {
      model: request.model,
      maxTokens: request.max_tokens,
      stream: request.stream,
      system: visible(request.system).text,
      tools: request.tools.map(({ name, description, input_schema }) => ({
        name,
        description,
        parameters: input_schema,
      })),
      messages: [],
    };
    if ((request.thinking?.budget_tokens ?? 0) >= request.max_tokens) {
      prompt.fault = "`max_tokens` must be greater than `thinking.budget_tokens`.";
    }
    const binding = request.thinking?.block_binding;
    if (binding && !headers["anthropic-beta"]?.includes(BINDING_BETA)) {
      prompt.fault = "thinking.adaptive.block_binding: Extra inputs are not permitted";
    }

    for (const [index, { role, content }] of request.messages.entries()) {
      const kept = content.filter((block, position) => {
        if (block.type !== "thinking") return true;
        const invalid = `messages.${index}.content.${position}: Invalid \`signature\` in \`thinking\` block`;
        if (!block.signature.startsWith(sign(block.thinking))) prompt.fault ??= invalid;
        if (!rules.includes("bound-thinking") || block.signature === signature(block.thinking, prompt)) return true;
        if (binding?.prefix_mismatch_behavior === "drop_block") return false;
        prompt.fault ??= `${invalid}. The block is bound to a different conversation.`;
        return true;
      });
      prompt.messages.push(...normalise(role, kept));
    }
    return prompt;
  },

  stream(turn) {
    function* content(): Generator<string> {
      yield eventFrame("message_start", { message: { ...envelope(turn), usage: usageOf(turn, 1) } });
      for (const [index, block] of turn.blocks.entries()) {
        yield eventFrame("content_block_start", { index, content_block: opened(block) });
        for (const delta of deltas(block, turn)) yield eventFrame("content_block_delta", { index, delta });
        yield eventFrame("content_block_stop", { index });
      }
    }
    const delta = { stop_reason: stopReason(turn), stop_sequence: null };
    return {
      content: content(),
      ending: [
        eventFrame("message_delta", { delta, usage: usageOf(turn, turn.outputTokens) }),
        eventFrame("message_stop", {}),
      ],
    };
  },

  failure: (message) => eventFrame("error", { error: { type: "api_error", message } }),

  whole: (turn) => ({
    ...envelope(turn),
    content: turn.blocks.map((block) => ({ ...opened(block), ...filled(block, turn) })),
    stop_reason: stopReason(turn),
    usage: usageOf(turn, turn.outputTokens),
  }),
};

/** The first half covers the thinking, and the second all that came before it, earlier thinking included. */
function signature(thinking: string, { system, tools, messages }: Conversation): string {
  return sign(thinking) + sign([system, tools, messages]);
}

function visible(blocks: ContentBlock[]): Pick<Message, "text" | "images"> {
  return {
    text: blocks.flatMap((block) => (block.type === "text" ? block.text : [])).join("\n"),
    images: blocks.flatMap((block) => (block.type === "image" ? block.source.data : [])),
  };
}

function normalise(role: Message["role"], blocks: ContentBlock[]): Message[] {
  const results = blocks
    .filter((block) => block.type === "tool_result")
    .map((block) => message("tool", { ...visible(block.content), callId: block.tool_use_id }));
  if (results.length === blocks.length) return results;
  const own = message(role, {
    ...visible(blocks),
    thinking: blocks.find((block) => block.type === "thinking")?.thinking,
    calls: blocks
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, name, args: input })),
  });
  // The order is kept, because text before a result parts it from its call.
  return blocks[0]?.type === "tool_result" ? [...results, own] : [own, ...results];
}

function envelope({ prompt }: Turn): object {
  return { id: newId("msg_"), type: "message", role: "assistant", model: prompt.model, content: [], stop_reason: null };
}

function opened(block: Block): object {
  if (block.kind === "call") return { type: "tool_use", id: block.id, name: block.name, input: {} };
  return block.kind === "text" ? { type: "text", text: "" } : { type: "thinking", thinking: "", signature: "" };
}

function filled({ kind, text }: Block, turn: Turn): object {
  if (kind === "call") return { input: jsonOrText(text) };
  return kind === "text" ? { text } : { thinking: text, signature: signature(text, turn.prompt) };
}

function* deltas({ kind, chunks, text }: Block, turn: Turn): Generator<object> {
  for (const chunk of chunks) {
    yield kind === "call"
      ? { type: "input_json_delta", partial_json: chunk }
      : { type: `${kind}_delta`, [kind]: chunk };
  }
  if (kind === "thinking") yield { type: "signature_delta", signature: signature(text, turn.prompt) };
}

function stopReason({ finish }: Turn): string | null {
  return finish === undefined ? null : (stopReasons[finish] ?? finish);
}

/** The SDK and Pi both read into `usage`, so unreported usage is an empty object. */
function usageOf({ reportsUsage, inputTokens, cachedTokens }: Turn, outputTokens: number): object {
  if (!reportsUsage) return {};
  return {
    input_tokens: inputTokens - cachedTokens,
    cache_creation_input_tokens: 0,
    cache_read_input_tokens: cachedTokens,
    output_tokens: outputTokens,
  };
}
