import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { Ollama } from "ollama";
import { cachedFolder } from "../../../scripts/toolchain/cache.mjs";
import { condaProgram } from "../../../scripts/toolchain/conda.mjs";
import { serveModelfile } from "./ollama-process.ts";

/** Small enough for two CPU cores: it checks plumbing, not intelligence. Both servers cap its window at 8,192. */
const REPOSITORY = "HuggingFaceTB/SmolLM2-135M-Instruct";
const FILES = [
  "model.safetensors",
  "config.json",
  "generation_config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "special_tokens_map.json",
];
const GGUF_FILE = "model.gguf";

export const MODEL_NAME = "smollm2";

/** The path of the test model, downloaded and converted on first use. */
export async function modelGguf(): Promise<string> {
  const cached = await cachedFolder(MODEL_NAME, REPOSITORY, async (folder) => {
    const safetensors = join(folder, "safetensors");
    await download(safetensors);
    await convert(safetensors, join(folder, GGUF_FILE));
    await rm(safetensors, { recursive: true });
  });
  return join(cached, GGUF_FILE);
}

async function download(folder: string): Promise<void> {
  const hf = await condaProgram("huggingface_hub", "hf");
  await execa(hf, ["download", REPOSITORY, ...FILES, "--local-dir", folder], {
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
