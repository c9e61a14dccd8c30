import { type Flavour, modelList, ok, type Settings, trainedWindow } from "../flavour.ts";
import { type Turn, timingsOf } from "../protocol.ts";
import { openaiChat } from "../protocols/openai-chat.ts";
import type { Answer } from "../types.ts";

const errorTypes: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  404: "not_found_error",
  503: "unavailable_error",
};

function error(status: number, message: string): Answer {
  return { status, body: { error: { code: status, message, type: errorTypes[status] ?? "server_error" } } };
}

export function llamacppOverflow(tokens: number, window: number): object {
  const message = `request (${tokens} tokens) exceeds the available context size (${window} tokens), try increasing it`;
  return { error: { code: 400, message, type: "exceed_context_size_error", n_prompt_tokens: tokens, n_ctx: window } };
}

function progress({ hit, inputTokens: total, cachedTokens: cache }: Turn): object[] {
  if (hit.body.return_progress !== true) return [];
  return [cache, Math.round((cache + total) / 2), total].map((processed) => ({
    prompt_progress: { total, cache, processed, time_ms: processed - cache },
  }));
}

function timings(turn: Turn): object {
  const { readMs, writeMs } = timingsOf(turn);
  return {
    timings: {
      cache_n: turn.cachedTokens,
      prompt_n: turn.inputTokens - turn.cachedTokens,
      prompt_ms: readMs,
      predicted_n: turn.outputTokens,
      predicted_ms: writeMs,
    },
  };
}

export function llamacpp(settings: Settings): Flavour {
  const { models, contextWindow, capabilities } = settings;
  const list = (): Answer =>
    modelList(models, { owned_by: "llamacpp", meta: { n_ctx_train: trainedWindow(settings) } });
  return {
    protocols: [openaiChat({ reasoningField: "reasoning_content", reportsCache: true, progress, timings })],
    routes: {
      "GET /health": () => ok({ status: "ok" }),
      "GET /models": list,
      "GET /v1/models": list,
      "GET /props": () =>
        ok({
          default_generation_settings: { n_ctx: contextWindow, params: {} },
          total_slots: 1,
          model_alias: models[0],
          modalities: { vision: capabilities.vision, audio: false },
          chat_template: `{{ messages }}${capabilities.thinking ? "{% if enable_thinking %}<think>{% endif %}" : ""}`,
          chat_template_caps: { supports_tools: capabilities.tools, supports_tool_calls: capabilities.tools },
        }),
    },
    error,
    wrongKey: () => error(401, "Invalid API Key"),
    unknownModel: (model) => error(404, `model '${model}' not found`),
    unknownPath: () => error(404, "File Not Found"),
    admit: (_prompt, tokens) =>
      tokens < contextWindow
        ? { window: contextWindow }
        : { status: 400, body: llamacppOverflow(tokens, contextWindow) },
  };
}

/** Started with no model: each is loaded when a request names it. */
export function llamacppRouter(settings: Settings): Flavour {
  const single = llamacpp(settings);
  const loaded = new Set<string>();
  return {
    ...single,
    routes: {
      ...single.routes,
      "GET /props": (hit) => {
        const model = hit.query?.get("model");
        if (!model) return ok({ role: "router", default_generation_settings: { n_ctx: 0, params: {} } });
        if (hit.query?.get("autoload") !== "false") loaded.add(model);
        return loaded.has(model) ? single.routes["GET /props"]?.(hit) : error(400, "model is not loaded");
      },
    },
    admit(prompt, tokens, hit) {
      loaded.add(prompt.model);
      return single.admit(prompt, tokens, hit);
    },
  };
}
