import { describe, expect, test } from "vitest";
import { firstChoice } from "../../runtime/session/discovery.ts";
import { windowRig } from "../support/rig.ts";
import { readCall } from "../support/scripted-server/setups.ts";
import type { Hit, RecordedRequest } from "../support/scripted-server/types.ts";
import { lastTurn, shownProblem } from "../support/transcript-lines.ts";

const ollama = { flavour: "ollama", contextWindow: 131_072, script: () => ({ text: "Done." }) } as const;
const SIX_THOUSAND_TOKENS = "one two three four five six. ".repeat(860);

const loadedWith = (window: () => number | undefined) => (hit: Hit) =>
  hit.path === "/api/ps"
    ? { status: 200, body: { models: window() ? [{ name: "m", context_length: window() }] : [] } }
    : undefined;
const loadOptions = ({ body: { options, truncate, shift } }: RecordedRequest) =>
  JSON.stringify([(options as { num_ctx: number }).num_ctx, truncate, shift]);

test("a cloud model is not the first choice, has its whole window and gets no pre-fill", async () => {
  const models = [{ name: "big:cloud", remote_host: "https://ollama.com:443" }, { name: "m" }];
  const shown = { model_info: { "general.architecture": "a", "a.context_length": 131_072 } };
  const bodies: Record<string, object> = { "/api/tags": { models }, "/api/show": shown };
  const { server, window } = await windowRig({
    ...ollama,
    models: models.map(({ name }) => name),
    intercept: ({ path }) => bodies[path] && { status: 200, body: bodies[path] },
    script: () => ({ thinking: "Hm.", text: "Done." }),
    settings: { mode: "ghost" },
  });
  const [listed] = (await window.listServers()).servers;
  expect(listed && firstChoice([listed]).id).toBe("m");

  await window.configure({ model: { url: server.url, id: "big:cloud" } });
  await window.send({ text: "Fix the test" });
  expect(window.state).toMatchObject({ context: { limit: 131_072 }, prefilling: false });
  expect(server.requests).toHaveLength(1);
});

describe("the window", () => {
  test("a 6,000-token prompt is read whole where 4,096 are loaded and 128k advertised", async () => {
    const { server, window } = await windowRig({ ...ollama, intercept: loadedWith(() => 4096) });
    await window.send({ text: SIX_THOUSAND_TOKENS });
    expect(server.requests).toMatchObject([{ status: 200, droppedTokens: 0 }]);
    expect(server.requests[0]?.promptTokens).toBeGreaterThan(6000);
    expect(window.state.context?.limit).toBe(16_384);
  });

  test.each([
    ["the model was trained on 4,096", { contextWindow: 4096 }],
    ["the /v1 route is chosen, which cannot set it", { endpoint: { protocol: "openai-chat" } }],
  ] as const)("the same prompt is refused aloud where %s", async (_, options) => {
    const { server, window } = await windowRig({ ...ollama, ...options });
    expect(await window.send({ text: SIX_THOUSAND_TOKENS })).toEqual({ kept: false });
    expect(shownProblem(window)).toEqual({ code: "promptTooLarge", message: expect.stringContaining("4096") });
    expect(server.requests).toEqual([]);
  });

  test("replies, pre-fills and summaries all carry the same num_ctx, truncate and shift", async () => {
    const { server, window } = await windowRig({
      ...ollama,
      files: { "a.txt": "alpha" },
      endpoint: { contextWindow: 8192, prefill: true },
      settings: { mode: "ghost" },
    });
    server.reply({ thinking: "Look first.", calls: [readCall("a.txt")] });
    await window.send({ text: "Fix the test" });
    await window.until(() => window.state.stats?.prefill.requests);
    server.reply({ text: Array.from({ length: 900 }, (_, line) => line).join(" ") });
    await window.send({ text: "Count" });
    await window.send({ text: "Thanks, go on" });
    await window.compact();

    const purposes = (await window.inspect()).requests.map(({ purpose }) => purpose);
    expect(new Set(purposes)).toEqual(new Set(["reply", "prefill", "summary"]));
    expect(new Set(server.requests.map(loadOptions))).toEqual(new Set(["[8192,false,false]"]));
  });

  test("a larger window that is already loaded is kept, also after Ollama unloads the model", async () => {
    let loaded: number | undefined = 32_768;
    const { server, window } = await windowRig({ ...ollama, intercept: loadedWith(() => loaded) });
    for (loaded of [32_768, undefined, 8192]) await window.send({ text: "Fix the test" });
    expect(server.requests.map(loadOptions)).toEqual(Array(3).fill("[32768,false,false]"));
  });

  test("a Modelfile's num_ctx is respected, and a name needs no :latest", async () => {
    const shown = { status: 200, body: { parameters: "temperature 0.6\nnum_ctx     24000" } };
    const { server, window } = await windowRig({
      ...ollama,
      intercept: ({ path }) =>
        ({ "/api/show": shown, "/api/tags": { status: 200, body: { models: [{ name: "m:latest" }] } } })[path],
    });
    await window.send({ text: "Fix the test" });
    expect(lastTurn(window)).toEqual(["text: Done."]);
    expect(server.requests.map(loadOptions)).toEqual(["[24000,false,false]"]);
  });
});

describe("pulling a model", () => {
  const listed = async ({ window }: Awaited<ReturnType<typeof windowRig>>) =>
    (await window.listServers()).servers.flatMap(({ models }) => models.map(({ id }) => id));

  test("shows progress, and the model is then listed", async () => {
    const rig = await windowRig(ollama);
    const { server, window } = rig;
    expect(await window.pullModel({ url: server.url, model: "new" })).toBeNull();

    const bytes = window.events.flatMap((event) => (event.type === "state" && event.state.pull?.completedBytes) || []);
    expect(new Set(bytes).size).toBeGreaterThan(2);
    expect(bytes).toEqual(bytes.toSorted((a, b) => a - b));
    expect(window.state.pull).toBeNull();
    expect(await listed(rig)).toEqual(["m", "new"]);
  });

  test("Cancel ends it without an error", async () => {
    const rig = await windowRig(ollama);
    const { server, window } = rig;
    const pull = window.pullModel({ url: server.url, model: "new" });
    await window.until(() => window.state.pull?.totalBytes);
    await window.cancelPull();

    expect(await pull).toBeNull();
    expect(window.state.pull).toBeNull();
    expect(await listed(rig)).toEqual(["m"]);
  });

  test("a name that does not exist fails in Ollama's words", async () => {
    const body = '{"status":"pulling manifest"}\n{"error":"pull model manifest: file does not exist"}\n';
    const { server, window } = await windowRig({
      ...ollama,
      intercept: ({ path }) => (path === "/api/pull" ? { status: 200, body } : undefined),
    });
    expect(await window.pullModel({ url: server.url, model: "nope" })).toEqual({
      code: "pullFailed",
      params: { model: "nope", detail: "pull model manifest: file does not exist" },
    });
  });
});
