import { type Flavour, ok, type Settings } from "../flavour.ts";
import { googleGenerate } from "../protocols/google.ts";
import type { Answer } from "../types.ts";

const statusNames: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
  503: "UNAVAILABLE",
};

function error(status: number, message: string): Answer {
  return { status, body: { error: { code: status, message, status: statusNames[status] ?? "INTERNAL" } } };
}

export function google({ models, contextWindow, capabilities }: Settings): Flavour {
  const described = models.map((id) => ({
    name: `models/${id}`,
    displayName: id,
    inputTokenLimit: contextWindow,
    supportedGenerationMethods: ["generateContent"],
    thinking: capabilities.thinking,
  }));
  const list = (): Answer => ok({ models: described });
  return {
    protocols: [googleGenerate],
    routes: { "GET /v1beta/models": list, "GET /v1/models": list },
    error,
    wrongKey: () => error(401, "API key not valid. Please pass a valid API key."),
    unknownModel: (model) =>
      error(404, `models/${model} is not found for API version v1beta, or is not supported for generateContent.`),
    unknownPath: () => ({ status: 404, body: "" }),
    admit: (_prompt, tokens) =>
      tokens < contextWindow
        ? { window: contextWindow }
        : error(
            400,
            `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${contextWindow}).`,
          ),
  };
}
