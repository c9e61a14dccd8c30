import { z } from "zod";
import type { Block } from "../output.ts";
import {
  eventFrame,
  imageData,
  jsonOrText,
  message,
  newId,
  type Protocol,
  sign,
  splitSystem,
  type Turn,
} from "../protocol.ts";
import type { Message } from "../types.ts";

const parts = z.preprocess(
  (value) => (typeof value === "string" ? [{ text: value }] : value),
  z.array(z.object({ text: z.string().optional(), image_url: z.string().optional() })),
);
const id = z.string().optional();
const inputItem = z.union([
  z.object({
    type: z.literal("message").default("message"),
    id,
    role: z.enum(["system", "developer", "user", "assistant"]),
    content: parts,
  }),
  z.object({ type: z.literal("reasoning"), id: z.string(), summary: parts, encrypted_content: z.string().nullish() }),
  z.object({ type: z.literal("function_call"), id, call_id: z.string(), name: z.string(), arguments: z.string() }),
  z.object({ type: z.literal("function_call_output"), id, call_id: z.string(), output: parts }),
]);
type InputItem = z.infer<typeof inputItem>;

const responsesRequest = z.object({
  model: z.string(),
  instructions: z.string().nullish(),
  input: z.preprocess(
    (value) => (typeof value === "string" ? [{ role: "user", content: value }] : value),
    z.array(inputItem),
  ),
  tools: z
    .array(z.object({ name: z.string(), description: z.string().optional(), parameters: z.unknown() }))
    .default([]),
  max_output_tokens: z.int().min(16).optional(),
  stream: z.boolean().default(false),
  store: z.boolean().default(true),
});

export const openaiResponses: Protocol = {
  name: "openai-responses",
  path: /^\/v1\/responses$/,
  contentType: "text/event-stream",

  parse({ body }) {
    const { model, instructions, input, tools, max_output_tokens, stream, store } = responsesRequest.parse(body);
    const lead = instructions ? [message("system", { text: instructions })] : [];
    const fault = replayFault(input, store);
    return {
      ...splitSystem([...lead, ...normalise(input)]),
      model,
      tools,
      maxTokens: max_output_tokens,
      stream,
      fault,
    };
  },

  stream(turn) {
    const key = newId("");
    const response = responseOf(turn, key);
    let sequence = 0;
    const event = (type: string, fields: object): string =>
      eventFrame(`response.${type}`, { ...fields, sequence_number: sequence++ });

    const started = { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null };
    const content = [event("created", { response: started })];
    for (const [output_index, block] of turn.blocks.entries()) {
      const item_id = itemId(turn, key, output_index);
      content.push(event("output_item.added", { output_index, item: itemOf(block, item_id, false) }));
      for (const [type, fields] of itemEvents(block)) content.push(event(type, { item_id, output_index, ...fields }));
      content.push(event("output_item.done", { output_index, item: itemOf(block, item_id, true) }));
    }
    return { content, ending: [event(response.incomplete_details ? "incomplete" : "completed", { response })] };
  },

  failure: (message) =>
    eventFrame("response.failed", { response: { status: "failed", error: { code: "server_error", message } } }),

  whole: (turn) => responseOf(turn, newId("")),
};

/** The id of a reasoning item's partner holds that item's id, so the pairing is checked with no state. */
function itemId({ blocks }: Turn, key: string, index: number): string {
  const reasoning = blocks[0]?.kind === "thinking" ? `rs_${key}` : undefined;
  if (reasoning && index === 0) return reasoning;
  return `${blocks[index]?.kind === "call" ? "fc" : "msg"}_${index}_${reasoning ?? key}`;
}

function replayFault(input: InputItem[], stored: boolean): string | undefined {
  const reasoningIds = new Set<string>();
  for (const [index, item] of input.entries()) {
    if (item.type !== "reasoning") {
      const needed = item.id?.match(/rs_[0-9a-f]+$/)?.[0];
      if (!needed || reasoningIds.has(needed)) continue;
      return `Item '${item.id}' of type '${item.type}' was provided without its required 'reasoning' item: '${needed}'.`;
    }
    reasoningIds.add(item.id);
    if (!item.encrypted_content && !stored) {
      return `Item with id '${item.id}' not found. Items are not persisted when \`store\` is set to false.`;
    }
    if (item.encrypted_content && item.encrypted_content !== sign(item.id)) {
      return `The encrypted content for item ${item.id} could not be verified.`;
    }
    if (!input[index + 1]?.id?.endsWith(`_${item.id}`)) {
      return `Item '${item.id}' of type 'reasoning' was provided without its required following item.`;
    }
  }
  return undefined;
}

function visible(content: z.infer<typeof parts>): Pick<Message, "text" | "images"> {
  return {
    text: content.flatMap(({ text }) => text ?? []).join("\n"),
    images: content.flatMap(({ image_url }) => (image_url ? imageData(image_url) : [])),
  };
}

/** A run of the model's items is one assistant message. */
function normalise(input: InputItem[]): Message[] {
  const messages: Message[] = [];
  for (const item of input) {
    if (item.type === "function_call_output") {
      messages.push(message("tool", { ...visible(item.output), callId: item.call_id }));
    } else if (item.type === "message" && item.role !== "assistant") {
      messages.push(message(item.role, visible(item.content)));
    } else {
      const last = messages.at(-1);
      const reply = last?.role === "assistant" && item.type !== "reasoning" ? last : message("assistant", {});
      if (reply !== last) messages.push(reply);
      if (item.type === "reasoning") reply.thinking = visible(item.summary).text;
      else if (item.type === "message") reply.text += visible(item.content).text;
      else reply.calls.push({ id: item.call_id, name: item.name, args: jsonOrText(item.arguments) });
    }
  }
  return messages;
}

function partOf(kind: "thinking" | "text", text: string): object {
  return kind === "text" ? { type: "output_text", text, annotations: [] } : { type: "summary_text", text };
}

function itemOf(block: Block, id: string, done: boolean): object {
  const ended = block.cut ? "incomplete" : "completed";
  const status = done ? ended : "in_progress";
  if (block.kind === "call") {
    return {
      type: "function_call",
      id,
      status,
      call_id: block.id,
      name: block.name,
      arguments: done ? block.text : "",
    };
  }
  const content = done ? [partOf(block.kind, block.text)] : [];
  if (block.kind === "text") return { type: "message", id, status, role: "assistant", content };
  return { type: "reasoning", id, summary: content, encrypted_content: done ? sign(id) : null };
}

function* itemEvents({ kind, chunks, text }: Block): Generator<[string, object]> {
  if (kind === "call") {
    for (const delta of chunks) yield ["function_call_arguments.delta", { delta }];
    yield ["function_call_arguments.done", { arguments: text }];
    return;
  }
  const [partEvent, textEvent, place] =
    kind === "text"
      ? ["content_part", "output_text", { content_index: 0 }]
      : ["reasoning_summary_part", "reasoning_summary_text", { summary_index: 0 }];
  yield [`${partEvent}.added`, { ...place, part: partOf(kind, "") }];
  for (const delta of chunks) yield [`${textEvent}.delta`, { ...place, delta }];
  yield [`${textEvent}.done`, { ...place, text }];
  yield [`${partEvent}.done`, { ...place, part: partOf(kind, text) }];
}

function responseOf(turn: Turn, key: string): Record<string, unknown> {
  const { finish, inputTokens, outputTokens } = turn;
  const complete = finish === undefined || finish === "stop" || finish === "tool_calls";
  const usage = {
    input_tokens: inputTokens,
    input_tokens_details: { cached_tokens: turn.cachedTokens },
    output_tokens: outputTokens,
    output_tokens_details: { reasoning_tokens: turn.thinkingTokens },
    total_tokens: inputTokens + outputTokens,
  };
  return {
    id: `resp_${key}`,
    object: "response",
    model: turn.prompt.model,
    status: finish && (complete ? "completed" : "incomplete"),
    incomplete_details: complete ? null : { reason: finish === "length" ? "max_output_tokens" : finish },
    output: turn.blocks.map((block, index) => itemOf(block, itemId(turn, key, index), true)),
    usage: turn.reportsUsage ? usage : null,
  };
}
