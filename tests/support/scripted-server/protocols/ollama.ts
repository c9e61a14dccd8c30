import { z } from "zod";
import { type Block, textOf } from "../output.ts";
import { linkCalls } from "../pairing.ts";
import { jsonLine, jsonOrText, message, type Protocol, splitSystem, type Turn, timingsOf } from "../protocol.ts";
import { chatTools } from "./openai-chat.ts";

const NANOSECONDS_PER_MS = 1e6;

const call = z.object({
  id: z.string().optional(),
  function: z.object({ name: z.string(), arguments: z.looseObject({}) }),
});
const chatMessage = z.object({
  role: z.enum(["system", "user", "assistant", "tool"]),
  content: z.string().default(""),
  thinking: z.string().optional(),
  images: z.array(z.string()).default([]),
  tool_calls: z.array(call).default([]),
  tool_name: z.string().optional(),
  tool_call_id: z.string().optional(),
});
const chatRequest = z.object({
  model: z.string(),
  messages: z.array(chatMessage),
  tools: chatTools,
  stream: z.boolean().default(true),
  options: z.object({ num_predict: z.int().optional() }).optional(),
});

export const ollamaChat: Protocol = {
  name: "ollama",
  path: /^\/api\/chat$/,
  contentType: "application/x-ndjson",

  parse({ body }) {
    const { model, messages, tools, stream, options } = chatRequest.parse(body);
    const link = linkCalls();
    const all = messages.map((raw) =>
      message(raw.role, {
        text: raw.content,
        thinking: raw.thinking,
        images: raw.images,
        calls: raw.tool_calls.map(({ id, function: { name, arguments: args } }) => ({
          id: link.call(name, id),
          name,
          args,
        })),
        callId: raw.role === "tool" ? link.result(raw.tool_name, raw.tool_call_id) : undefined,
      }),
    );
    const limit = options?.num_predict ?? -1;
    return { ...splitSystem(all), model, tools, stream, maxTokens: limit > 0 ? limit : undefined };
  },

  stream(turn) {
    function* content(): Generator<string> {
      for (const block of turn.blocks) {
        if (block.kind === "call") continue;
        const field = block.kind === "text" ? "content" : "thinking";
        for (const chunk of block.chunks) yield jsonLine(line(turn, { [field]: chunk }));
      }
      for (const whole of callsOf(turn.blocks)) yield jsonLine(line(turn, { tool_calls: [whole] }));
    }
    return { content: content(), ending: [jsonLine(lastLine(turn, {}))] };
  },

  failure: (error) => jsonLine({ error }),

  whole(turn) {
    const calls = callsOf(turn.blocks);
    return lastLine(turn, {
      content: textOf(turn.blocks, "text") ?? "",
      thinking: textOf(turn.blocks, "thinking"),
      ...(calls.length > 0 && { tool_calls: calls }),
    });
  },
};

/** Ollama parses a call before it sends it, so one that was cut off never arrives. */
function callsOf(blocks: Block[]): object[] {
  return blocks
    .filter((block) => block.kind === "call")
    .filter(({ cut }) => !cut)
    .map(({ id, index, name, text }) => ({ id, function: { index, name, arguments: jsonOrText(text) } }));
}

function line({ prompt }: Turn, fields: object): object {
  const said = { role: "assistant", content: "", ...fields };
  return { model: prompt.model, created_at: new Date().toISOString(), message: said, done: false };
}

function lastLine(turn: Turn, fields: object): object {
  const { readMs, writeMs } = timingsOf(turn);
  const metrics = {
    total_duration: (readMs + writeMs) * NANOSECONDS_PER_MS,
    load_duration: 0,
    prompt_eval_count: turn.inputTokens,
    prompt_eval_cached_count: turn.cachedTokens,
    prompt_eval_duration: readMs * NANOSECONDS_PER_MS,
    eval_count: turn.outputTokens,
    eval_duration: writeMs * NANOSECONDS_PER_MS,
  };
  const done_reason = turn.finish === "tool_calls" ? "stop" : turn.finish;
  return { ...line(turn, fields), done: true, done_reason, ...(turn.reportsUsage && metrics) };
}
