import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { serveModelfile } from "../../../tests/support/live/ollama-process.ts";
import type { Chat } from "../../../tests/support/live/recorder.ts";
import type { ServerProcess } from "../../../tests/support/live/server-process.ts";
import { modelGguf } from "../../../tests/support/live/weights.ts";
import { sum } from "../sampling.ts";
import { MODEL } from "../stage.ts";

export const WEIGHTS = {
  name: "smollm2-1.7b",
  repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
  quantization: "Q8_0",
};
export const CONTEXT_WINDOW = 8192;

const PARAMETERS = {
  num_ctx: CONTEXT_WINDOW,
  // Greedy at any temperature: Ollama's OpenAI endpoint sets its own.
  top_k: 1,
  repeat_penalty: 1,
  // Threads spin while they wait for each other, which is very slow on a busy machine.
  num_thread: 1,
};

export interface Tokens {
  sent: number;
  uncached: number;
  /** The first request, which a server that is already warm would mostly find in its cache. */
  first: number;
  output: number;
}

/** Ollama, because conda-forge builds llama.cpp without AVX. */
export async function startModel(): Promise<ServerProcess> {
  const template = await readFile(join(import.meta.dirname, "smollm2-tools.gotmpl"), "utf8");
  const parameters = Object.entries(PARAMETERS).map(([name, value]) => `PARAMETER ${name} ${value}`);
  const modelfile = [`FROM "${await modelGguf(WEIGHTS)}"`, ...parameters, `TEMPLATE """${template}"""`];
  return serveModelfile(MODEL, modelfile.join("\n"));
}

/** The server's own counts. Only its debug log says how much of a prompt was cached. */
export function tokensOf(log: string, chats: readonly Chat[]): Tokens {
  const figures = (text: string, pattern: RegExp): number[] => [...text.matchAll(pattern)].map(([, n]) => Number(n));
  const prompts = figures(log, /loading cache slot.* prompt=(\d+)/g);
  return {
    sent: sum(prompts),
    uncached: sum(figures(log, /loading cache slot.* remaining=(\d+)/g)),
    first: prompts[0] ?? 0,
    output: sum(chats.flatMap(({ response }) => figures(response, /"(?:eval_count|completion_tokens)":(\d+)/g))),
  };
}
