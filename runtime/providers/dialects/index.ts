import type { Dialect } from "./dialect.ts";
import { llamacpp } from "./llamacpp.ts";
import { lmstudio } from "./lmstudio.ts";
import { ollama } from "./ollama.ts";
import { vllm } from "./vllm.ts";

export const DIALECTS: readonly Dialect[] = [ollama, lmstudio, llamacpp, vllm];
