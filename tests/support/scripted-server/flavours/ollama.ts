import { z } from "zod";
import { type Flavour, modelList, ok, type Progress, type Settings } from "../flavour.ts";
import { jsonLine } from "../protocol.ts";
import { ollamaChat } from "../protocols/ollama.ts";
import { openaiChat } from "../protocols/openai-chat.ts";
import type { Answer, Hit } from "../types.ts";
import { llamacppOverflow } from "./llamacpp.ts";
import { openaiError } from "./openai.ts";

const DEFAULT_WINDOW = 4096;
const MODEL_BYTES = 4_000_000;
const digest = "0".repeat(64);
const details = { format: "gguf", family: "llama", parameter_size: "4B", quantization_level: "Q4_K_M" };

const named = z.object({ model: z.string() });
const nativeOptions = z.object({
  options: z.object({ num_ctx: z.int().positive().optional() }).optional(),
  truncate: z.boolean().default(true),
  think: z.union([z.boolean(), z.enum(["low", "medium", "high", "max"])]).default(false),
});
const pullRequest = z.object({
  model: z.string().optional(),
  name: z.string().default(""),
  stream: z.boolean().default(true),
});

function isNative({ path }: Hit): boolean {
  return path.startsWith("/api/");
}

function error(status: number, message: string, hit: Hit): Answer {
  return isNative(hit) ? { status, body: { error: message } } : openaiError(status, message);
}

function unknownModel(model: string, hit: Hit): Answer {
  return error(404, `model '${model}' not found`, hit);
}

/** The `/v1` route takes none of these, so it always has the default window and always cuts. */
function optionsOf(hit: Hit): z.infer<typeof nativeOptions> {
  const effort = hit.body.reasoning_effort;
  return nativeOptions.parse(isNative(hit) ? hit.body : { think: effort !== undefined && effort !== "none" });
}

function entry(name: string): object {
  return { name, model: name, size: MODEL_BYTES, digest, details };
}

/** As version 0.33. */
export function ollama({ models, contextWindow, capabilities }: Settings): Flavour {
  const loadedWindows = new Map<string, number>();

  function load(model: string, hit: Hit): number {
    const window = Math.min(optionsOf(hit).options?.num_ctx ?? DEFAULT_WINDOW, contextWindow);
    loadedWindows.set(model, window);
    return window;
  }

  function loadOnly(hit: Hit): Answer | undefined {
    if (Array.isArray(hit.body.messages) && hit.body.messages.length > 0) return undefined;
    const { model } = named.parse(hit.body);
    if (!models.includes(model)) return unknownModel(model, hit);
    load(model, hit);
    return ok({ model, message: { role: "assistant", content: "" }, done: true, done_reason: "load" });
  }

  function show(hit: Hit): Answer {
    const { model } = named.parse(hit.body);
    if (!models.includes(model)) return unknownModel(model, hit);
    const able = Object.entries(capabilities).flatMap(([name, has]) => (has ? name : []));
    const model_info = { "general.architecture": "llama", "llama.context_length": contextWindow };
    return ok({ details, model_info, capabilities: ["completion", ...able] });
  }

  /** The model is listed only once the client has stayed to the end. */
  function pull({ body }: Hit): Answer | Progress {
    const { name, model = name, stream } = pullRequest.parse(body);
    const install = (): object => {
      if (!models.includes(model)) models.push(model);
      return { status: "success" };
    };
    if (!stream) return ok(install());
    function* progress(): Generator<string> {
      yield jsonLine({ status: "pulling manifest" });
      const layer = { status: `pulling ${digest.slice(0, 12)}`, digest: `sha256:${digest}`, total: MODEL_BYTES };
      for (let tenth = 0; tenth <= 10; tenth++) yield jsonLine({ ...layer, completed: (MODEL_BYTES * tenth) / 10 });
      yield jsonLine({ status: "verifying sha256 digest" });
      yield jsonLine({ status: "writing manifest" });
      yield jsonLine(install());
    }
    return { lines: progress() };
  }

  return {
    protocols: [ollamaChat, openaiChat({ reasoningField: "reasoning", reportsCache: false })],
    routes: {
      "GET /": () => ok("Ollama is running"),
      "GET /api/version": () => ok({ version: "0.33.0" }),
      "GET /api/tags": () => ok({ models: models.map(entry) }),
      "GET /api/ps": () =>
        ok({ models: [...loadedWindows].map(([name, context_length]) => ({ ...entry(name), context_length })) }),
      "GET /v1/models": () => modelList(models, { owned_by: "library" }),
      "POST /api/show": show,
      "POST /api/pull": pull,
      "POST /api/chat": loadOnly,
    },
    error,
    wrongKey: (hit) => error(401, "unauthorized", hit),
    unknownModel,
    unknownPath: () => ({ status: 404, body: "404 page not found" }),
    admit({ model, tools }, tokens, hit) {
      const { think, truncate } = optionsOf(hit);
      if (tools.length > 0 && !capabilities.tools) return error(400, `${model} does not support tools`, hit);
      if (think && !capabilities.thinking) return error(400, `"${model}" does not support thinking`, hit);
      const window = load(model, hit);
      if (tokens < window || truncate) return { window };
      return error(400, JSON.stringify(llamacppOverflow(tokens, window)), hit);
    },
  };
}
