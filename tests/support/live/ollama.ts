import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { serveModelfile } from "./ollama-process.ts";
import type { LiveServer } from "./server-process.ts";
import { MODEL_NAME, modelGguf } from "./weights.ts";

/** A real Ollama on CPU. Its model is not loaded until the first request. */
export async function startOllama(): Promise<LiveServer> {
  // Ollama refuses tools unless the template mentions them, and the model's own does not.
  const template = await readFile(join(import.meta.dirname, "chatml-tools.gotmpl"), "utf8");
  const modelfile = `FROM "${await modelGguf()}"\nPARAMETER temperature 0\nTEMPLATE """${template}"""`;
  const { url, log, stop } = await serveModelfile(MODEL_NAME, modelfile);
  return { url, model: `${MODEL_NAME}:latest`, log, stop };
}
