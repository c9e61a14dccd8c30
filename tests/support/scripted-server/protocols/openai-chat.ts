import { z } from "zod";
import { type Block, textOf } from "../output.ts";
import {
  dataFrame,
  imageData,
  jsonOrText,
  message,
  newId,
  type Protocol,
  splitSystem,
  type Turn,
} from "../protocol.ts";
import type { Message, ReplayRule } from "../types.ts";

/** Where servers that speak Chat Completions differ. */
interface ChatDialect {
  reasoningField: "reasoning" | "reasoning_content";
  reportsCache: boolean;
  reportsReasoning?: boolean;
  /** Fields of the chunks that come before any content. */
  progress?(turn: Turn): object[];
  /** Fields of the last chunk. */
  timings?(turn: Turn): object;
}

export const chatTools = z
  .array(
    z.object({
      function: z.looseObject({
        name: z.string(),
        description: z.string().optional(),
        parameters: z.unknown().optional(),
      }),
    }),
  )
  .nullish()
  .transform((tools) => tools?.map((tool) => tool.function) ?? []);

const part = z.object({ text: z.string().optional(), image_url: z.object({ url: z.string() }).optional() });
const chatMessage = z.object({
  role: z.enum(["system", "developer", "user", "assistant", "tool"]),
  content: z.union([z.string(), z.array(part)]).nullish(),
  reasoning: z.string().nullish(),
  reasoning_content: z.string().nullish(),
  tool_call_id: z.string().optional(),
  tool_calls: z
    .array(z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) }))
    .nullish(),
});
const chatRequest = z.object({
  model: z.string(),
  messages: z.array(chatMessage).min(1),
  tools: chatTools,
  max_tokens: z.int().positive().nullish(),
  max_completion_tokens: z.int().positive().nullish(),
  stream: z.boolean().nullish(),
  thinking: z.object({ type: z.string() }).optional(),
});
const asksForUsage = z.object({ stream_options: z.object({ include_usage: z.literal(true) }) });

export function openaiChat(dialect: ChatDialect): Protocol {
  const usageOf = (turn: Turn): object => ({
    prompt_tokens: turn.inputTokens,
    completion_tokens: turn.outputTokens,
    total_tokens: turn.inputTokens + turn.outputTokens,
    ...(dialect.reportsCache && { prompt_tokens_details: { cached_tokens: turn.cachedTokens } }),
    ...(dialect.reportsReasoning && { completion_tokens_details: { reasoning_tokens: turn.thinkingTokens } }),
  });

  function* deltas(block: Block): Generator<object> {
    if (block.kind === "call") {
      const { index, id, name } = block;
      yield { tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] };
      for (const chunk of block.chunks) yield { tool_calls: [{ index, function: { arguments: chunk } }] };
      return;
    }
    for (const chunk of block.chunks) yield { [block.kind === "text" ? "content" : dialect.reasoningField]: chunk };
  }

  return {
    name: "openai-chat",
    path: /^\/v1\/chat\/completions$/,
    contentType: "text/event-stream",

    parse({ body }, rules) {
      const request = chatRequest.parse(body);
      return {
        ...splitSystem(request.messages.map(normalise)),
        model: request.model,
        tools: request.tools,
        maxTokens: request.max_completion_tokens ?? request.max_tokens ?? undefined,
        stream: request.stream ?? false,
        fault: reasoningFault(request, rules) ?? templateFault(request, rules),
      };
    },

    stream(turn) {
      const head = envelope(turn, "chat.completion.chunk");
      const choice = (delta: object, finish: string | null = null): object => ({
        choices: [{ index: 0, delta, finish_reason: finish }],
      });
      const frame = (fields: object): string => dataFrame({ ...head, ...fields });
      function* content(): Generator<string> {
        const opening = choice({ role: "assistant", content: null });
        for (const progress of dialect.progress?.(turn) ?? []) yield frame({ ...opening, ...progress });
        yield frame(opening);
        for (const block of turn.blocks) for (const delta of deltas(block)) yield frame(choice(delta));
      }
      const closing = [choice({}, turn.finish)];
      if (turn.reportsUsage) {
        if (asksForUsage.safeParse(turn.hit.body).success) closing.push({ choices: [], usage: usageOf(turn) });
        closing.push({ ...closing.pop(), ...dialect.timings?.(turn) });
      }
      return { content: content(), ending: [...closing.map(frame), "data: [DONE]\n\n"] };
    },

    failure: (message) => dataFrame({ error: { code: 500, message, type: "server_error" } }),

    whole(turn) {
      const calls = turn.blocks
        .filter((block) => block.kind === "call")
        .map(({ id, name, text }) => ({ id, type: "function", function: { name, arguments: text } }));
      const answer = {
        role: "assistant",
        content: textOf(turn.blocks, "text") ?? null,
        [dialect.reasoningField]: textOf(turn.blocks, "thinking"),
        ...(calls.length > 0 && { tool_calls: calls }),
      };
      return {
        ...envelope(turn, "chat.completion"),
        choices: [{ index: 0, message: answer, finish_reason: turn.finish ?? null }],
        ...(turn.reportsUsage && { usage: usageOf(turn), ...dialect.timings?.(turn) }),
      };
    },
  };
}

function envelope(turn: Turn, object: string): object {
  return { id: newId("chatcmpl-"), object, created: Math.floor(Date.now() / 1000), model: turn.prompt.model };
}

function normalise(raw: z.infer<typeof chatMessage>): Message {
  const parts: z.infer<typeof part>[] = typeof raw.content === "string" ? [{ text: raw.content }] : (raw.content ?? []);
  return message(raw.role, {
    text: parts.flatMap(({ text }) => text ?? []).join("\n"),
    images: parts.flatMap(({ image_url }) => (image_url ? imageData(image_url.url) : [])),
    thinking: raw.reasoning_content ?? raw.reasoning ?? undefined,
    calls: (raw.tool_calls ?? []).map((call) => ({
      id: call.id,
      name: call.function.name,
      args: jsonOrText(call.function.arguments),
    })),
    callId: raw.tool_call_id,
  });
}

function reasoningFault(
  { messages, thinking }: z.infer<typeof chatRequest>,
  rules: readonly ReplayRule[],
): string | undefined {
  if (thinking?.type === "disabled") return undefined;
  let turn = 0;
  const turns = messages.map(({ role }) => (role === "user" ? ++turn : turn));
  const turnsWithCalls = new Set(turns.filter((_, index) => messages[index]?.tool_calls?.length));
  for (const [index, { role, reasoning_content, tool_calls }] of messages.entries()) {
    if (role !== "assistant") continue;
    if (rules.includes("deepseek") && turnsWithCalls.has(turns[index] ?? 0) && typeof reasoning_content !== "string") {
      return "The `reasoning_content` in the thinking mode must be passed back to the API.";
    }
    // Kimi may refuse an empty string too, so the stricter reading holds.
    if (rules.includes("kimi") && tool_calls?.length && !reasoning_content) {
      return `thinking is enabled but reasoning_content is missing in assistant tool call message at index ${index}`;
    }
  }
  return undefined;
}

function templateFault({ messages }: z.infer<typeof chatRequest>, rules: readonly ReplayRule[]): string | undefined {
  if (!rules.includes("strict-template")) return undefined;
  const roles = messages.map(({ role }) => role);
  if (roles.includes("developer")) return "Unexpected message role.";
  if (roles.includes("system", 1)) return "System message must be at the beginning.";
  const repeats = roles.some((role, index) => role === "user" && roles[index + 1] === "user");
  return repeats ? "Conversation roles must alternate user/assistant/user/assistant/..." : undefined;
}
