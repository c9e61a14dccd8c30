import { type Flavour, modelList, type Settings } from "../flavour.ts";
import { openaiChat } from "../protocols/openai-chat.ts";
import type { Answer } from "../types.ts";

const errorTypes: Record<number, string> = { 400: "BadRequestError", 404: "NotFoundError" };

function error(status: number, message: string): Answer {
  const type = errorTypes[status] ?? "InternalServerError";
  return { status, body: { error: { message, type, param: null, code: status } } };
}

/** As started without the flags that report cached tokens and timings. */
export function vllm({ models, contextWindow, capabilities }: Settings): Flavour {
  return {
    protocols: [openaiChat({ reasoningField: "reasoning", reportsCache: false })],
    routes: { "GET /v1/models": () => modelList(models, { owned_by: "vllm", max_model_len: contextWindow }) },
    error,
    wrongKey: () => ({ status: 401, body: { error: "Unauthorized" } }),
    unknownModel: (model) => error(404, `The model \`${model}\` does not exist.`),
    unknownPath: () => ({ status: 404, body: { detail: "Not Found" } }),
    admit({ tools, maxTokens = 0 }, tokens) {
      if (tools.length > 0 && !capabilities.tools) {
        return error(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set');
      }
      if (tokens + Math.max(maxTokens, 1) <= contextWindow) return { window: contextWindow };
      return error(
        400,
        `This model's maximum context length is ${contextWindow} tokens. However, you requested ${maxTokens} output tokens and your prompt contains ${tokens} input tokens, for a total of ${tokens + maxTokens} tokens. Please reduce the length of the input prompt or the number of requested output tokens.`,
      );
    },
  };
}
