import type { Endpoint } from "./models.ts";

export interface Preset {
  endpoint: Pick<Endpoint, "name" | "url" | "protocol" | "auth"> & Partial<Endpoint>;
  /** Where to get a local server. */
  homepage?: string;
  /** The provider in Pi's catalogue, which knows its models' windows, prices and quirks. */
  catalog?: "openai" | "anthropic" | "google" | "deepseek" | "openrouter" | "moonshotai";
  /** Sign-in is offered only where the vendor's terms cover third-party apps. */
  signIn?: true;
}

function local(name: string, port: number, homepage: string): Preset {
  return { endpoint: { name, url: `http://localhost:${port}`, protocol: "auto", auth: "none" }, homepage };
}

export const PRESETS: readonly Preset[] = [
  local("Ollama", 11434, "https://ollama.com"),
  local("LM Studio", 1234, "https://lmstudio.ai"),
  local("llama.cpp", 8080, "https://github.com/ggml-org/llama.cpp"),
  local("vLLM", 8000, "https://docs.vllm.ai"),
  {
    endpoint: { name: "OpenAI", url: "https://api.openai.com", protocol: "openai-responses", auth: "key" },
    // No sign-in: a ChatGPT token gets its model list in another form, and its renewal must not race between windows.
    catalog: "openai",
  },
  {
    endpoint: { name: "Anthropic", url: "https://api.anthropic.com", protocol: "anthropic", auth: "key" },
    catalog: "anthropic",
  },
  {
    endpoint: { name: "Google", url: "https://generativelanguage.googleapis.com", protocol: "google", auth: "key" },
    catalog: "google",
  },
  {
    endpoint: {
      name: "DeepSeek",
      url: "https://api.deepseek.com",
      protocol: "openai-chat",
      auth: "key",
      reasoningFormat: "deepseek",
    },
    catalog: "deepseek",
  },
  {
    endpoint: {
      name: "OpenRouter",
      url: "https://openrouter.ai/api",
      protocol: "openai-chat",
      auth: "key",
      reasoningFormat: "openrouter",
    },
    catalog: "openrouter",
    signIn: true,
  },
  {
    endpoint: {
      name: "Kimi",
      url: "https://api.moonshot.ai",
      protocol: "openai-chat",
      auth: "key",
      reasoningFormat: "deepseek",
    },
    catalog: "moonshotai",
  },
  {
    endpoint: {
      name: "Qwen",
      url: "https://dashscope-intl.aliyuncs.com/compatible-mode",
      protocol: "openai-chat",
      auth: "key",
      reasoningFormat: "qwen",
    },
  },
];
