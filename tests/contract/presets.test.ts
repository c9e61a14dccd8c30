import { beforeEach, expect, test, vi } from "vitest";
import { catalogOf } from "../../runtime/pi/catalog.ts";
import { Endpoint, type ReasoningLevel } from "../../runtime/protocol/models.ts";
import { PRESETS } from "../../runtime/protocol/presets.ts";
import { normaliseAddress } from "../../runtime/providers/address.ts";
import { type RigOptions, windowRig } from "../support/rig.ts";
import { readCall } from "../support/scripted-server/setups.ts";
import { lastTurn, shownProblem } from "../support/transcript-lines.ts";

const wire = vi.hoisted(() => ({ standIn: "", asked: [] as string[] }));

// Whatever is addressed to a vendor goes to the scripted server instead, so no request leaves this machine.
vi.mock("../../runtime/providers/network.ts", async (original) => {
  const { createFetch } = await original<typeof import("../../runtime/providers/network.ts")>();
  const local = createFetch(async () => null);
  const fetch: typeof local = (input, init) => {
    const { origin, pathname, search } = new URL(String(input));
    if (init?.method === "POST") wire.asked.push(origin + pathname);
    return local(
      wire.standIn + pathname.replace(/^(\/api\/v1|\/compatible-mode\/v1|(?=\/chat))/, "/v1") + search,
      init,
    );
  };
  return { createFetch: () => fetch };
});
beforeEach(() => {
  vi.stubGlobal("fetch", () => expect.unreachable("a request went around Kochab's fetch"));
  wire.asked = [];
});

const KEY = "sk-test-0123456789";
const CLOUD = PRESETS.filter(({ homepage }) => !homepage);

async function presetRig(name: string, id: string, options: RigOptions) {
  const rig = await windowRig({
    models: [id],
    apiKey: KEY,
    contextWindow: 2_000_000,
    files: { "a.txt": "alpha" },
    ...options,
    endpoint: {},
    settings: { model: null },
  });
  wire.standIn = rig.server.url;
  const endpoint = Endpoint.parse({
    ...CLOUD.find((preset) => preset.endpoint.name === name)?.endpoint,
    ...options.endpoint,
  });
  await rig.window.saveEndpoint({ endpoint, key: KEY });
  await rig.window.configure({ model: { url: endpoint.url, id }, mode: "ghost" });
  return { ...rig, endpoint };
}

test.each(CLOUD)(
  "$endpoint.name has a normal address, under which its catalogue's models lie",
  ({ endpoint, catalog }) => {
    expect(normaliseAddress(endpoint.url)).toBe(endpoint.url);
    const models = catalogOf(endpoint.url);
    expect(models.length > 0).toBe(catalog !== undefined);
    for (const { baseUrl } of models) expect(normaliseAddress(baseUrl)).toBe(endpoint.url);
  },
);

const disabled = { thinking: { type: "disabled" } };
const enabled = { thinking: { type: "enabled" } };
const claude: RigOptions = { flavour: "anthropic", rules: ["bound-thinking"] };
const gemini = (thinkingConfig: object) => ({ generationConfig: { thinkingConfig } });
const GOOGLE = "https://generativelanguage.googleapis.com/v1beta/models";

/** With the model's menu, and what its lowest and its highest level send. */
test.each<[string, string, string, RigOptions, string, object, object]>([
  [
    "OpenAI",
    "gpt-5.5",
    "https://api.openai.com/v1/responses",
    {},
    "off low medium high xhigh",
    { reasoning: { effort: "none" }, store: false },
    { reasoning: { effort: "xhigh" }, include: ["reasoning.encrypted_content"] },
  ],
  [
    "Anthropic",
    "claude-opus-4-6",
    "https://api.anthropic.com/v1/messages",
    claude,
    "off minimal low medium high max",
    disabled,
    { thinking: { type: "adaptive" }, output_config: { effort: "max" } },
  ],
  [
    "Anthropic",
    "claude-sonnet-5-5",
    "https://api.anthropic.com/v1/messages",
    claude,
    "low medium high xhigh max",
    { thinking: { type: "adaptive" } },
    { thinking: { block_binding: { prefix_mismatch_behavior: "drop_block" } } },
  ],
  [
    "Google",
    "gemini-3.7-flash",
    `${GOOGLE}/gemini-3.7-flash:streamGenerateContent`,
    { flavour: "google" },
    "low medium high",
    gemini({ thinkingLevel: "LOW" }),
    gemini({ thinkingLevel: "HIGH" }),
  ],
  [
    "Google",
    "gemini-2.5-pro",
    `${GOOGLE}/gemini-2.5-pro:streamGenerateContent`,
    { flavour: "google" },
    "minimal low medium high",
    gemini({ thinkingBudget: 128 }),
    gemini({ thinkingBudget: 32_768 }),
  ],
  [
    "DeepSeek",
    "deepseek-v4-pro",
    "https://api.deepseek.com/chat/completions",
    { rules: ["deepseek"] },
    "off high max",
    disabled,
    { ...enabled, reasoning_effort: "max" },
  ],
  [
    "Kimi",
    "kimi-k2.6",
    "https://api.moonshot.ai/v1/chat/completions",
    { rules: ["kimi"] },
    "off medium",
    disabled,
    enabled,
  ],
  [
    "Kimi",
    "kimi-k3",
    "https://api.moonshot.ai/v1/chat/completions",
    { rules: ["kimi"] },
    "low high max",
    { reasoning_effort: "low" },
    { reasoning_effort: "max" },
  ],
  [
    "OpenRouter",
    "~deepseek/deepseek-flash-latest",
    "https://openrouter.ai/api/v1/chat/completions",
    {},
    "off low high max",
    { reasoning: { effort: "none" } },
    { reasoning: { effort: "max" } },
  ],
  [
    "OpenRouter",
    "~anthropic/claude-haiku-latest",
    "https://openrouter.ai/api/v1/messages",
    claude,
    "off low medium high xhigh max",
    disabled,
    { output_config: { effort: "max" } },
  ],
  [
    "Qwen",
    "qwen-plus",
    "https://dashscope-intl.aliyuncs.com/compatible-mode/v1/chat/completions",
    {},
    "off medium",
    { enable_thinking: false },
    { enable_thinking: true },
  ],
])("%s's %s holds a conversation with tools in Ghost", async (name, id, address, options, menu, lowest, highest) => {
  const { server, window } = await presetRig(name, id, options);
  const turnAt = async (reasoning: ReasoningLevel | null = null) => {
    await window.configure({ reasoning });
    server.reply({ thinking: "Look.", calls: [readCall("a.txt")] }, { text: "Done." });
    await window.send({ text: "Fix the test" });
    expect(shownProblem(window)).toBeUndefined();
    expect(lastTurn(window).at(-1)).toBe("text: Done.");
    return server.requests.at(-1)?.body;
  };

  await turnAt();
  const { levels } = window.state;
  expect(levels.join(" ")).toBe(menu);
  expect(await turnAt(levels[0])).toMatchObject(lowest);
  expect(await turnAt(levels.at(-1))).toMatchObject(highest);
  expect(wire.asked).toEqual(Array(6).fill(address));
  expect(window.state.context?.limitAssumed).toBe(name === "Qwen");
  expect((window.state.stats?.totals.cost ?? 0) > 0).toBe(name !== "Qwen");
});

test("a preset that is declared not to reason turns thinking off", async () => {
  const { server, window } = await presetRig("DeepSeek", "deepseek-v4-pro", {
    endpoint: { reasoning: false },
    script: [{ text: "Done." }],
  });
  await window.send({ text: "Fix the test" });
  expect(server.requests[0]?.body).toMatchObject(disabled);
});

test.each([
  ["OpenAI", "openai", "gpt-5.5", 272_000],
  ["Anthropic", "anthropic", "claude-opus-4-5", 200_000],
  ["Google", "google", "gemini-2.5-flash", 1_048_576],
] as const)(
  "Test connection lists %s's models, or says that the key is wrong",
  async (name, flavour, id, contextWindow) => {
    const { server, window, endpoint } = await presetRig(name, id, { flavour });
    expect(await window.testEndpoint({ endpoint, key: null })).toMatchObject({
      problem: null,
      models: [{ id, contextWindow, vision: true }],
    });
    expect(await window.testEndpoint({ endpoint, key: "wrong" })).toMatchObject({ problem: { code: "keyRejected" } });
    expect(server.requests).toEqual([]);
  },
);
