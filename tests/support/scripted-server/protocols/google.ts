import { z } from "zod";
import { type CallLinker, linkCalls } from "../pairing.ts";
import { dataFrame, jsonOrText, message, type Protocol, sign, type Turn } from "../protocol.ts";
import type { Message } from "../types.ts";

const PATH = /^\/v1(?:beta)?\/models\/(.+):(streamGenerateContent|generateContent)$/;
const CALL_SIGNATURE = sign("call");
const TEXT_SIGNATURE = sign("text");
const SKIP_SIGNATURE = "skip_thought_signature_validator";
const finishReasons: Record<string, string> = { stop: "STOP", tool_calls: "STOP", length: "MAX_TOKENS" };

const media = z.object({ inlineData: z.object({ data: z.string() }).optional() });
const part = media.extend({
  text: z.string().optional(),
  thought: z.boolean().optional(),
  thoughtSignature: z.string().optional(),
  functionCall: z
    .object({ id: z.string().optional(), name: z.string(), args: z.looseObject({}).default({}) })
    .optional(),
  functionResponse: z
    .object({
      id: z.string().optional(),
      name: z.string(),
      response: z.looseObject({}),
      parts: z.array(media).default([]),
    })
    .optional(),
});
const content = z.object({ role: z.enum(["user", "model"]).default("user"), parts: z.array(part).min(1) });
type Content = z.infer<typeof content>;

const declaration = z.object({
  name: z.string(),
  description: z.string().optional(),
  parameters: z.unknown().optional(),
  parametersJsonSchema: z.unknown().optional(),
});
const generateRequest = z.object({
  contents: z.array(content).min(1),
  systemInstruction: z.object({ parts: z.array(part) }).optional(),
  tools: z.array(z.object({ functionDeclarations: z.array(declaration) })).default([]),
  generationConfig: z.object({ maxOutputTokens: z.int().positive().optional() }).optional(),
});

export const googleGenerate: Protocol = {
  name: "google",
  path: PATH,
  contentType: "text/event-stream",

  parse({ path, body }) {
    const { contents, systemInstruction, tools, generationConfig } = generateRequest.parse(body);
    const [, model = "", method] = PATH.exec(path) ?? [];
    const link = linkCalls();
    return {
      model: decodeURIComponent(model),
      stream: method === "streamGenerateContent",
      maxTokens: generationConfig?.maxOutputTokens,
      system: joinText(systemInstruction?.parts ?? []),
      tools: tools
        .flatMap((tool) => tool.functionDeclarations)
        .map(({ parametersJsonSchema, ...tool }) => ({ ...tool, parameters: parametersJsonSchema ?? tool.parameters })),
      messages: contents.flatMap((entry) => normalise(entry, link)),
      fault: signatureFault(contents),
    };
  },

  stream: (turn) => ({
    content: partsOf(turn, true).map((piece) => dataFrame({ candidates: [candidate([piece])] })),
    ending: [dataFrame(finalChunk(turn, []))],
  }),

  failure: (message) => JSON.stringify({ error: { code: 500, message, status: "INTERNAL" } }),

  whole: (turn) => finalChunk(turn, partsOf(turn, false)),
};

function signatureFault(contents: Content[]): string | undefined {
  const turnStart = contents.findLastIndex(
    ({ role, parts }) => role === "user" && !parts.some((p) => p.functionResponse),
  );
  for (const [index, { parts }] of contents.entries()) {
    for (const { thoughtSignature, functionCall } of parts) {
      const valid = [undefined, SKIP_SIGNATURE, functionCall ? CALL_SIGNATURE : TEXT_SIGNATURE];
      if (!valid.includes(thoughtSignature)) return "Corrupted thought signature.";
    }
    const first = parts.find(({ functionCall }) => functionCall);
    if (index > turnStart && first?.functionCall && !first.thoughtSignature) {
      return `Function call \`${first.functionCall.name}\` in the \`${index}.\` content block is missing a \`thought_signature\`.`;
    }
  }
  return undefined;
}

function joinText(parts: Content["parts"]): string {
  return parts.flatMap(({ text }) => text || []).join("\n");
}

function imagesOf(parts: z.infer<typeof media>[]): string[] {
  return parts.flatMap(({ inlineData }) => inlineData?.data ?? []);
}

function normalise({ role, parts }: Content, link: CallLinker): Message[] {
  const results = parts
    .flatMap(({ functionResponse }) => functionResponse ?? [])
    .map(({ id, name, response, parts }) => {
      const result = response.output ?? response.error ?? response;
      const text = typeof result === "string" ? result : JSON.stringify(result);
      return message("tool", { text, images: imagesOf(parts), callId: link.result(name, id) });
    });
  if (results.length === parts.length) return results;
  const own = message(role === "model" ? "assistant" : "user", {
    text: joinText(parts.filter(({ thought }) => !thought)),
    thinking: joinText(parts.filter(({ thought }) => thought)) || undefined,
    images: imagesOf(parts),
    calls: parts
      .flatMap(({ functionCall }) => functionCall ?? [])
      .map(({ id, name, args }) => ({ id: link.call(name, id), name, args })),
  });
  return [...results, own];
}

/** A call arrives whole or not at all. The first call is signed; with no call, the last piece of text is. */
function partsOf({ blocks }: Turn, chunked: boolean): object[] {
  const parts = blocks.flatMap((block): object[] => {
    if (block.kind === "call") {
      return block.cut ? [] : [{ functionCall: { id: block.id, name: block.name, args: jsonOrText(block.text) } }];
    }
    const pieces = chunked ? block.chunks : [block.text];
    return pieces.map((text) => (block.kind === "thinking" ? { text, thought: true } : { text }));
  });
  const firstCall = parts.find((piece) => "functionCall" in piece);
  const thoughtSignature = firstCall ? CALL_SIGNATURE : TEXT_SIGNATURE;
  const signed = firstCall ?? parts.at(-1);
  return parts.map((piece) => (piece === signed ? { ...piece, thoughtSignature } : piece));
}

function candidate(parts: object[]): object {
  return { index: 0, content: { role: "model", parts } };
}

function finalChunk(turn: Turn, parts: object[]): object {
  const { finish, inputTokens, outputTokens, thinkingTokens } = turn;
  const usageMetadata = {
    promptTokenCount: inputTokens,
    // Gemini leaves out counts that are zero.
    cachedContentTokenCount: turn.cachedTokens || undefined,
    thoughtsTokenCount: thinkingTokens || undefined,
    candidatesTokenCount: outputTokens - thinkingTokens || undefined,
    totalTokenCount: inputTokens + outputTokens,
  };
  return {
    candidates: [{ ...candidate(parts), finishReason: finish && (finishReasons[finish] ?? finish) }],
    modelVersion: turn.prompt.model,
    ...(turn.reportsUsage && { usageMetadata }),
  };
}
