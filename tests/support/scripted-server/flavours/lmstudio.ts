import { z } from "zod";
import { type Flavour, modelList, ok, type Settings, trainedWindow } from "../flavour.ts";
import { openaiChat } from "../protocols/openai-chat.ts";
import type { Answer } from "../types.ts";
import { openaiError } from "./openai.ts";

const loadRequest = z.object({ model: z.string(), context_length: z.int().positive().optional() });

function error(status: number, message: string): Answer {
  return { status, body: { error: message } };
}

function unknownModel(model: string): Answer {
  return openaiError(
    404,
    `Invalid model identifier "${model}". Please specify a valid downloaded model.`,
    "model_not_found",
  );
}

export function lmstudio(settings: Settings, loadedWindows = new Map<string, number>()): Flavour {
  const { models, contextWindow, capabilities } = settings;

  function describe(key: string): object {
    const context_length = loadedWindows.get(key);
    return {
      type: "llm",
      key,
      display_name: key,
      loaded_instances: context_length ? [{ id: key, config: { context_length } }] : [],
      max_context_length: trainedWindow(settings),
      capabilities: {
        vision: capabilities.vision,
        trained_for_tool_use: capabilities.tools,
        ...(capabilities.thinking && { reasoning: { allowed_options: ["off", "on"], default: "on" } }),
      },
    };
  }

  return {
    protocols: [openaiChat({ reasoningField: "reasoning_content", reportsCache: false })],
    routes: {
      "GET /v1/models": () => modelList(models, { owned_by: "organization_owner" }),
      "GET /api/v1/models": () => ok({ models: models.map(describe) }),
      "POST /api/v1/models/load": ({ body }) => {
        const { model, context_length = contextWindow } = loadRequest.parse(body);
        if (!models.includes(model)) return unknownModel(model);
        loadedWindows.set(model, context_length);
        return ok({ type: "llm", instance_id: model, load_time_seconds: 0, status: "loaded" });
      },
    },
    error,
    wrongKey: () =>
      openaiError(401, "An LM Studio API token is required to make requests to this server.", "invalid_api_key"),
    unknownModel,
    unknownPath: ({ method, path }) => error(200, `Unexpected endpoint or method. (${method} ${path})`),
    admit({ model }, tokens) {
      const window = loadedWindows.get(model) ?? contextWindow;
      loadedWindows.set(model, window);
      if (tokens < window) return { window };
      return error(
        400,
        `Trying to keep the first ${tokens} tokens when context the overflows. However, the model is loaded with context length of only ${window} tokens, which is not enough. Try to load the model with a larger context length, or provide a shorter input`,
      );
    },
  };
}

/** Before 0.4: another list, and no way to load a model but to chat with it. */
export function oldLmstudio(settings: Settings): Flavour {
  const { models, capabilities } = settings;
  const loadedWindows = new Map<string, number>();
  const describe = (id: string): object => ({
    id,
    type: capabilities.vision ? "vlm" : "llm",
    state: loadedWindows.has(id) ? "loaded" : "not-loaded",
    max_context_length: trainedWindow(settings),
    loaded_context_length: loadedWindows.get(id),
    ...(capabilities.tools && { capabilities: ["tool_use"] }),
  });
  const embedder = { id: "embedder", type: "embeddings", state: "not-loaded" };
  return {
    ...lmstudio(settings, loadedWindows),
    routes: {
      "GET /v1/models": () => modelList(models, { owned_by: "organization_owner" }),
      "GET /api/v0/models": () => ok({ object: "list", data: [...models.map(describe), embedder] }),
    },
  };
}
