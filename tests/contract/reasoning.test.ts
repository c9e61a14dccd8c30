import { describe, expect, test } from "vitest";
import type { ReasoningLevel } from "../../runtime/protocol/models.ts";
import { type RigOptions, windowRig } from "../support/rig.ts";
import { SETUPS } from "../support/scripted-server/setups.ts";
import type { Hit } from "../support/scripted-server/types.ts";

const FIELDS = [
  "think",
  "thinking",
  "reasoning",
  "reasoning_effort",
  "enable_thinking",
  "chat_template_kwargs",
  "output_config",
];

function levelFields(body: Record<string, unknown>) {
  const fields = Object.fromEntries(Object.entries(body).filter(([name]) => FIELDS.includes(name)));
  return (body.generationConfig as { thinkingConfig?: object } | undefined)?.thinkingConfig ?? fields;
}

const answering = (route: string, body: object) => (hit: Hit) =>
  hit.path === route ? { status: 200, body } : undefined;
const ollamaShowing = (shown: object): RigOptions => ({
  flavour: "ollama",
  intercept: answering("/api/show", { capabilities: ["completion", "tools", "thinking"], ...shown }),
});
const llamacppWith = (chat_template: string, chat_template_caps = {}): RigOptions => ({
  flavour: "llamacpp",
  intercept: answering("/props", { default_generation_settings: { n_ctx: 32_768 }, chat_template, chat_template_caps }),
});
const each = (levels: ReasoningLevel[], fields: (level: string) => object) =>
  Object.fromEntries(levels.map((level) => [level, fields(level)]));
const kwargs = (on: boolean, more = {}) => ({ chat_template_kwargs: { enable_thinking: on, thinking: on, ...more } });
const budget = (budget_tokens: number) => ({ thinking: { type: "enabled", budget_tokens, display: "summarized" } });
const GRADED: ReasoningLevel[] = ["low", "medium", "high"];
const ALL_ON: ReasoningLevel[] = ["minimal", ...GRADED, "xhigh", "max"];
const declared = { reasoning: true, extraHighLevel: true, maxLevel: true };

/** The whole menu of each server, with what each level puts in the request. */
const MENUS: [string, RigOptions, Partial<Record<ReasoningLevel, object>>][] = [
  ["Ollama", SETUPS.ollama, { off: { think: false }, medium: { think: true } }],
  [
    "Ollama with gpt-oss",
    ollamaShowing({ model_info: { "general.architecture": "gptoss" } }),
    each(GRADED, (think) => ({ think })),
  ],
  [
    "Ollama with listed levels",
    ollamaShowing({ thinking: { values: [false, "high", "max"] } }),
    { off: { think: false }, high: { think: "high" }, max: { think: "max" } },
  ],
  ["Ollama with a model that cannot think", { flavour: "ollama", capabilities: { thinking: false } }, {}],
  [
    "Ollama's /v1 route",
    { flavour: "ollama", endpoint: { protocol: "openai-chat" } },
    { off: { reasoning_effort: "none" }, medium: { reasoning_effort: "medium" } },
  ],
  ["llama.cpp", SETUPS["openai-chat"], { off: kwargs(false), medium: kwargs(true) }],
  [
    "llama.cpp with DeepSeek's switch",
    llamacppWith("{% if not thinking is defined %}"),
    { off: kwargs(false), medium: kwargs(true) },
  ],
  [
    "llama.cpp with gpt-oss",
    llamacppWith("Reasoning: {{ reasoning_effort }}{% if message.thinking is defined %}"),
    each(GRADED, (reasoning_effort) => kwargs(true, { reasoning_effort })),
  ],
  [
    "llama.cpp with listed levels",
    llamacppWith("{{ enable_thinking }}", { reasoning_effort_levels: ["low", "xhigh"] }),
    { off: kwargs(false), ...each(["low", "xhigh"], (reasoning_effort) => kwargs(true, { reasoning_effort })) },
  ],
  ["llama.cpp with a template that always thinks", llamacppWith("<think>"), {}],
  ["LM Studio", { flavour: "lmstudio" }, { off: { reasoning_effort: "none" }, medium: { reasoning_effort: "medium" } }],
  [
    "vLLM",
    { flavour: "vllm" },
    { off: kwargs(false), ...each(GRADED, (reasoning_effort) => ({ ...kwargs(true), reasoning_effort })) },
  ],
  [
    "vLLM with gpt-oss",
    { flavour: "vllm", models: ["openai/gpt-oss-20b"] },
    each(GRADED, (reasoning_effort) => ({ ...kwargs(true), reasoning_effort })),
  ],
  [
    "an unknown local server",
    {},
    {
      off: { ...kwargs(false), reasoning_effort: "none" },
      ...each(GRADED, (reasoning_effort) => ({ ...kwargs(true), reasoning_effort })),
    },
  ],
  ["an endpoint declared not to reason", { flavour: "llamacpp", endpoint: { reasoning: false } }, {}],
  [
    "the OpenAI format",
    { endpoint: { ...declared, reasoningFormat: "openai" } },
    { off: { reasoning_effort: "none" }, ...each(ALL_ON, (reasoning_effort) => ({ reasoning_effort })) },
  ],
  [
    "the OpenRouter format",
    { endpoint: { ...declared, reasoningFormat: "openrouter" } },
    { off: { reasoning: { effort: "none" } }, ...each(ALL_ON, (effort) => ({ reasoning: { effort } })) },
  ],
  [
    "the DeepSeek format",
    { endpoint: { reasoningFormat: "deepseek" } },
    { off: { thinking: { type: "disabled" } }, medium: { thinking: { type: "enabled" } } },
  ],
  [
    "the DeepSeek format with Max",
    { endpoint: { reasoningFormat: "deepseek", maxLevel: true } },
    {
      off: { thinking: { type: "disabled" } },
      medium: { thinking: { type: "enabled" } },
      max: { thinking: { type: "enabled" }, reasoning_effort: "max" },
    },
  ],
  [
    "the Qwen format",
    { endpoint: { reasoningFormat: "qwen" } },
    { off: { enable_thinking: false }, medium: { enable_thinking: true } },
  ],
  [
    "Responses",
    { endpoint: { ...declared, protocol: "openai-responses" } },
    {
      off: { reasoning: { effort: "none" } },
      ...each(ALL_ON, (effort) => ({ reasoning: { effort, summary: "auto" } })),
    },
  ],
  [
    "Anthropic",
    SETUPS.anthropic,
    { off: { thinking: { type: "disabled" } }, low: budget(2048), medium: budget(8192), high: budget(16_384) },
  ],
  [
    "Anthropic with Max",
    { flavour: "anthropic", endpoint: { maxLevel: true } },
    {
      off: { thinking: { type: "disabled" } },
      ...each([...GRADED, "max"], (effort) => ({
        thinking: { type: "adaptive", display: "summarized" },
        output_config: { effort },
      })),
    },
  ],
  [
    "Gemini 2.5",
    { flavour: "google", models: ["gemini-2.5-flash"] },
    {
      off: { thinkingBudget: 0 },
      low: { includeThoughts: true, thinkingBudget: 2048 },
      medium: { includeThoughts: true, thinkingBudget: 8192 },
      high: { includeThoughts: true, thinkingBudget: 24_576 },
    },
  ],
];

test.each(MENUS)("%s gets each level of its menu in its own form, and none for Auto", async (_, options, menu) => {
  const { server, window } = await windowRig({ ...options, script: () => ({ text: "Done." }) });
  const fieldsAt = async (reasoning: ReasoningLevel | null) => {
    await window.configure({ reasoning });
    await window.send({ text: "Fix the test" });
    const { body, status } = server.requests.at(-1) ?? expect.unreachable();
    expect(status).toBe(200);
    return levelFields(body);
  };

  expect(await fieldsAt(null)).toEqual({});
  const sent: Record<string, object> = {};
  for (const level of window.state.levels) sent[level] = await fieldsAt(level);
  expect(sent).toEqual(menu);
  if (window.state.levels.length === 0) expect(await fieldsAt("high")).toEqual({});
});

test("a level that the model lacks becomes the nearest one, and never Off", async () => {
  const { window } = await windowRig(SETUPS.ollama);
  await window.inspect();
  for (const reasoning of ["minimal", "max"] as const) {
    await window.configure({ reasoning });
    expect(window.state.level).toBe("medium");
  }
});

test.each([1500, 2100, 9000])("Claude's thinking budget fits an output limit of %i", async (maxOutput) => {
  const { server, window } = await windowRig({
    flavour: "anthropic",
    endpoint: { maxOutput },
    settings: { reasoning: "high" },
    script: [{ text: "Done." }],
  });
  await window.send({ text: "Fix the test" });
  expect(server.requests).toMatchObject([{ status: 200, maxTokens: maxOutput }]);
});

describe.each([
  ["openai-chat", "messages"],
  ["openai-responses", "input"],
] as const)("the developer role on %s", (protocol, field) => {
  test.each([true, false])("follows a declaration of %s, at every level", async (developerRole) => {
    const { server, window } = await windowRig({
      endpoint: { protocol, developerRole },
      script: () => ({ text: "Done." }),
    });
    for (const reasoning of [null, "off", "high"] as const) {
      await window.configure({ reasoning });
      await window.send({ text: "Fix the test" });
    }
    const roles = server.requests.map(({ body }) => (body[field] as { role: string }[])[0]?.role);
    expect(roles).toEqual(Array(3).fill(developerRole ? "developer" : "system"));
  });
});
