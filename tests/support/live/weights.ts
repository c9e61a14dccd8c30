import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { Ollama } from "ollama";
import { cachedFolder } from "../../../scripts/toolchain/cache.mjs";
import { condaProgram } from "../../../scripts/toolchain/conda.mjs";
import { serveModelfile } from "./ollama-process.ts";

interface Weights {
  /** Its folder in the cache. */
  name: string;
  repository: string;
  /** One of llama-quantize's types. */
  quantization?: string;
}

export const MODEL_NAME = "smollm2";

/** Small enough for two CPU cores: it checks plumbing, not intelligence. Both servers cap its window at 8,192. */
const TEST_WEIGHTS: Weights = { name: MODEL_NAME, repository: "HuggingFaceTB/SmolLM2-135M-Instruct" };
const FILES = [
  "model.safetensors",
  "config.json",
  "generation_config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
];
const GGUF_FILE = "model.gguf";

/** The path of a model, downloaded and converted on first use. */
export async function modelGguf({ name, repository, quantization }: Weights = TEST_WEIGHTS): Promise<string> {
  const cached = await cachedFolder(name, repository + (quantization ?? ""), async (folder) => {
    const [sources, gguf] = [join(folder, "sources"), join(folder, GGUF_FILE)];
    const converted = quantization ? join(sources, GGUF_FILE) : gguf;
    await download(repository, sources);
    await convert(sources, converted);
    if (quantization) await execa(await llamaProgram("llama-quantize"), [converted, gguf, quantization]);
    await rm(sources, { recursive: true });
  });
  return join(cached, GGUF_FILE);
}

export function llamaProgram(name: string): Promise<string> {
  return condaProgram("llama.cpp=*=cpu*", name);
}

async function download(repository: string, folder: string): Promise<void> {
  const hf = await condaProgram("huggingface_hub", "hf");
  await execa(hf, ["download", repository, ...FILES, "--local-dir", folder], {
    env: { HF_HUB_DISABLE_TELEMETRY: "1", HF_HUB_DISABLE_UPDATE_CHECK: "1" },
  });
}

/** Ollama stores what it imports as plain GGUF, and unlike llama.cpp's converter it needs no PyTorch. */
async function convert(safetensors: string, gguf: string): Promise<void> {
  const server = await serveModelfile(MODEL_NAME, `FROM "${safetensors}"`);
  try {
    const { modelfile } = await new Ollama({ host: server.url }).show({ model: MODEL_NAME });
    const blob = modelfile.match(/^FROM (.+)$/m)?.[1];
    if (!blob) throw new Error(`Ollama names no weights file in:\n${modelfile}`);
    await copyFile(blob, gguf);
  } finally {
    await server.stop();
  }
}
