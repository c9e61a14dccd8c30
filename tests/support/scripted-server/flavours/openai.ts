import { type Flavour, modelList, type Settings } from "../flavour.ts";
import { openaiChat } from "../protocols/openai-chat.ts";
import { openaiResponses } from "../protocols/openai-responses.ts";
import type { Answer } from "../types.ts";

export function openaiError(status: number, message: string, code: string | null = null): Answer {
  const type = status >= 500 ? "server_error" : "invalid_request_error";
  return { status, body: { error: { message, type, param: null, code } } };
}

export function openai({ models, contextWindow }: Settings): Flavour {
  return {
    // OpenAI itself shows no reasoning on this route; the servers that copy it use DeepSeek's field.
    protocols: [
      openaiChat({ reasoningField: "reasoning_content", reportsCache: true, reportsReasoning: true }),
      openaiResponses,
    ],
    routes: { "GET /v1/models": () => modelList(models, { owned_by: "system" }) },
    error: (status, message) => openaiError(status, message),
    wrongKey: () => openaiError(401, "Incorrect API key provided.", "invalid_api_key"),
    unknownModel: (model) =>
      openaiError(404, `The model \`${model}\` does not exist or you do not have access to it.`, "model_not_found"),
    unknownPath: ({ method, path }) => openaiError(404, `Invalid URL (${method} ${path})`),
    admit(_prompt, tokens, { path }) {
      if (tokens < contextWindow) return { window: contextWindow };
      const message = path.endsWith("/responses")
        ? "Your input exceeds the context window of this model. Please adjust your input and try again."
        : `This model's maximum context length is ${contextWindow} tokens. However, your messages resulted in ${tokens} tokens. Please reduce the length of the messages.`;
      return openaiError(400, message, "context_length_exceeded");
    },
  };
}
