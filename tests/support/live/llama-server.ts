import { join } from "node:path";
import { type LiveServer, LOOPBACK, startServerProcess } from "./server-process.ts";
import { llamaProgram, MODEL_NAME, modelGguf } from "./weights.ts";

interface LlamaServerOptions {
  contextWindow: number;
  extraArgs?: string[];
}

/** A real llama.cpp server on CPU, with its model loaded. */
export async function startLlamaServer({ contextWindow, extraArgs = [] }: LlamaServerOptions): Promise<LiveServer> {
  const program = await llamaProgram("llama-server");
  const gguf = await modelGguf();
  const { url, log, stop } = await startServerProcess(program, "/health", (port) => ({
    args: [
      ["--host", LOOPBACK, "--port", String(port), "--offline"],
      ["--model", gguf, "--alias", MODEL_NAME, "--ctx-size", String(contextWindow), "--temp", "0"],
      // The model's own template leaves tools out of the prompt.
      ["--jinja", "--chat-template-file", join(import.meta.dirname, "chatml-tools.jinja")],
      extraArgs,
    ].flat(),
  }));
  return { url, model: MODEL_NAME, log, stop };
}
