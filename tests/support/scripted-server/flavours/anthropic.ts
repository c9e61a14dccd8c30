import { type Flavour, ok, type Settings } from "../flavour.ts";
import { anthropicMessages } from "../protocols/anthropic.ts";
import type { Answer } from "../types.ts";

const errorTypes: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function error(status: number, message: string): Answer {
  return { status, body: { type: "error", error: { type: errorTypes[status] ?? "api_error", message } } };
}

export function anthropic({ models, contextWindow, capabilities }: Settings): Flavour {
  const data = models.map((id) => ({
    type: "model",
    id,
    display_name: id,
    created_at: new Date(0).toISOString(),
    max_input_tokens: contextWindow,
    capabilities: { thinking: { supported: capabilities.thinking }, image_input: { supported: capabilities.vision } },
  }));
  return {
    protocols: [anthropicMessages],
    routes: { "GET /v1/models": () => ok({ data, has_more: false, first_id: models[0], last_id: models.at(-1) }) },
    error,
    wrongKey: () => error(401, "invalid x-api-key"),
    unknownModel: (model) => error(404, `model: ${model}`),
    unknownPath: () => error(404, "Not found"),
    admit: (_prompt, tokens) =>
      tokens < contextWindow
        ? { window: contextWindow }
        : error(400, `prompt is too long: ${tokens} tokens > ${contextWindow} maximum`),
  };
}
