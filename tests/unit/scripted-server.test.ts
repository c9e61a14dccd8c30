import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { Ollama } from "ollama";
import OpenAI from "openai";
import { describe, expect, onTestFinished, test } from "vitest";
import { startScriptedServer } from "../support/scripted-server/index.ts";

const working = {
  thinking: "Read it first.",
  text: "Reading 报告 🙂",
  calls: [{ name: "read", args: { path: "a.txt" } }],
};
const user = { role: "user", content: "Fix it" };
const long = { role: "user", content: "word ".repeat(6000) };
const readTool = { type: "function", function: { name: "read", parameters: { type: "object" } } };

async function start(options) {
  const server = await startScriptedServer(options);
  onTestFinished(() => server.close());
  const { url } = server;
  const json = (body) => JSON.stringify({ model: "m", messages: [user], ...body });
  return {
    server,
    openai: new OpenAI({ baseURL: `${url}/v1`, apiKey: "k", maxRetries: 0 }),
    anthropic: new Anthropic({ baseURL: url, apiKey: "k", maxRetries: 0 }),
    google: new GoogleGenAI({ vertexai: false, apiKey: "k", httpOptions: { baseUrl: url } }),
    ollama: new Ollama({ host: url }),
    get: async (path) => (await fetch(url + path)).json(),
    chat: (body, signal) => fetch(`${url}/v1/chat/completions`, { method: "POST", signal, body: json(body) }),
  };
}

/** Each protocol's replay of `working` must come out the same. */
function expectReplayed({ requests: [first, second] }) {
  expect(second.messages).toMatchObject([
    { role: "user", text: "Fix it" },
    { role: "assistant", ...working },
    { role: "tool", text: "contents", callId: second.messages[1].calls[0].id },
  ]);
  expect(second.cachedTokens).toBe(first.promptTokens);
}

describe("Chat Completions", () => {
  test("streams a tool loop and reports the shared prefix as cached", async () => {
    const { server, openai } = await start({ script: [working, { text: "Done" }] });
    const request = { model: "m", stream_options: { include_usage: true } };
    const ask = (messages) => openai.chat.completions.stream({ ...request, messages }).finalChatCompletion();
    const { message, finish_reason } = (await ask([user])).choices[0];
    expect(finish_reason).toBe("tool_calls");
    const result = { role: "tool", tool_call_id: message.tool_calls[0].id, content: "contents" };
    const { usage } = await ask([user, { ...message, reasoning_content: working.thinking }, result]);
    expectReplayed(server);
    expect(usage).toMatchObject({
      prompt_tokens: server.requests[1].promptTokens,
      prompt_tokens_details: { cached_tokens: server.requests[0].promptTokens },
      completion_tokens: 1,
    });
    await expect(ask([user])).rejects.toThrow("400 script exhausted");
  });

  test("cuts a reply at max_tokens, and an endless one at the window", async () => {
    const script = [{ text: "one two three four" }, { endless: " again" }];
    const { openai } = await start({ script, contextWindow: 100 });
    const cut = await openai.chat.completions.create({ model: "m", messages: [user], max_tokens: 2 });
    expect(cut.choices[0]).toMatchObject({ message: { content: "one two" }, finish_reason: "length" });
    expect((await openai.chat.completions.create({ model: "m", messages: [user] })).usage.total_tokens).toBe(100);
  });

  const call = (id) => ({ role: "assistant", tool_calls: [{ id, function: { name: "read", arguments: "{}" } }] });
  const result = (id) => ({ role: "tool", tool_call_id: id, content: "" });
  test.each([
    [[], [user, call("a"), user], "have none: a"],
    [[], [user, result("a")], "does not answer"],
    [[], [user, call("a"), result("a"), call("a"), result("a")], "must be unique"],
    [[], [user, call(""), result("")], "must not be empty"],
    [["deepseek"], [user, call("a"), result("a")], "must be passed back"],
    [["kimi"], [user, { ...call("a"), reasoning_content: "" }, result("a")], "reasoning_content is missing"],
    [["strict-template"], [{ role: "developer", content: "x" }, user], "Unexpected message role"],
    [["strict-template"], [user, { role: "system", content: "x" }], "at the beginning"],
    [["strict-template"], [user, user], "must alternate"],
  ])("refuses bad history %#", async (rules, messages, words) => {
    const { server, chat } = await start({ rules, script: [{ text: "Fine" }] });
    expect(await (await chat({ messages })).text()).toContain(words);
    await chat({ messages: [user, { ...call("a"), reasoning_content: "why" }, result("a")] });
    expect(server.requests.map(({ status }) => status)).toEqual([400, 200]);
  });

  test("plays faults of the stream", async () => {
    const { server, chat } = await start();
    const calls = [{ name: "read", args: "{'a", id: null, index: null }];
    server.reply({ calls, finish: null, usage: false, end: "no-done" }, { end: "empty" }, { text: "a", end: "break" });
    server.reply({ error: { status: 429, headers: { "retry-after": "1" } } });
    const read = async () => (await chat({ stream: true, stream_options: { include_usage: true } })).text();
    const events = await read();
    expect(events).toContain(`"tool_calls":[{"function":{"arguments":"{'a"}}]`);
    expect(events).not.toMatch(/DONE|usage|call_|finish_reason":"/);
    expect(await read()).toBe("");
    await expect(read()).rejects.toThrow("terminated");
    expect((await chat()).headers.get("retry-after")).toBe("1");
    expect(server.requests.filter(({ closedEarly }) => closedEarly)).toEqual([]);
  });

  const unending = [{ end: "hang" }, { endless: "again " }, { firstByteDelayMs: 600_000 }];
  test.each(unending)("sees the client leave %o", async (reply) => {
    const { server, chat } = await start({ script: [reply] });
    const stop = new AbortController();
    const answer = chat({ stream: true }, stop.signal).then((response) => response.text());
    const request = await server.nextRequest();
    stop.abort();
    await expect(answer).rejects.toThrow("aborted");
    await request.closed;
    expect(request.closedEarly).toBe(true);
  });
});

test("Responses pairs each reasoning item with its partners", async () => {
  const { server, openai } = await start({ script: () => working });
  const ask = (input) => openai.responses.stream({ model: "m", store: false, input }).finalResponse();
  const [reasoning, said, call] = (await ask([user])).output;
  const result = { type: "function_call_output", call_id: call.call_id, output: "contents" };
  const { usage } = await ask([user, reasoning, said, call, result]);
  expectReplayed(server);
  expect(usage.input_tokens_details.cached_tokens).toBe(server.requests[0].promptTokens);

  const bare = [{ ...said, id: undefined }, { ...call, id: undefined }, result];
  await expect(ask([user, said, call, result])).rejects.toThrow("without its required 'reasoning' item");
  await expect(ask([user, reasoning, ...bare])).rejects.toThrow("without its required following item");
  await expect(ask([user, { ...reasoning, encrypted_content: "x" }, said])).rejects.toThrow("could not be verified");
  await expect(ask([user, { ...reasoning, encrypted_content: null }, said])).rejects.toThrow("not persisted");
  expect((await ask([user, ...bare])).status).toBe("completed");
});

test("Anthropic signs thinking and binds it to the conversation", async () => {
  const { server, anthropic } = await start({ flavour: "anthropic", rules: ["bound-thinking"], script: () => working });
  const ask = (messages, more) =>
    anthropic.beta.messages.stream({ model: "m", max_tokens: 99, messages, ...more }).finalMessage();
  const [thought, said, call] = (await ask([user])).content;
  const history = (block) => [
    user,
    { role: "assistant", content: [block, said, call] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: call.id, content: "contents" }] },
  ];
  const { usage } = await ask(history(thought));
  expectReplayed(server);
  expect(usage.input_tokens + usage.cache_read_input_tokens).toBe(server.requests[1].promptTokens);

  await expect(ask(history({ ...thought, thinking: "Edited" }))).rejects.toThrow('in `thinking` block"');
  await expect(ask(history({ ...thought, signature: undefined }))).rejects.toThrow(/400.*signature/);
  await expect(ask(history(thought), { system: "New" })).rejects.toThrow("bound to a different conversation");
  const thinking = { type: "adaptive", block_binding: { prefix_mismatch_behavior: "drop_block" } };
  await expect(ask(history(thought), { system: "New", thinking })).rejects.toThrow("Extra inputs");
  await ask(history(thought), { system: "New", thinking, betas: ["thinking-binding-controls-2026-08-01"] });
  expect(server.requests.at(-1).messages[1].thinking).toBeUndefined();
});

test("Gemini wants the first call of the current turn signed", async () => {
  const { server, google } = await start({ flavour: "google", script: () => working });
  const ask = async (contents) => Array.fromAsync(await google.models.generateContentStream({ model: "m", contents }));
  const prompt = { role: "user", parts: [{ text: "Fix it" }] };
  const [thought, said, call] = (await ask([prompt])).flatMap((chunk) => chunk.candidates[0].content.parts);
  const history = (thoughtSignature) => [
    prompt,
    { role: "model", parts: [thought, said, { ...call, thoughtSignature }] },
    { role: "user", parts: [{ functionResponse: { name: "read", response: { output: "contents" } } }] },
  ];
  const { usageMetadata } = (await ask(history(call.thoughtSignature))).at(-1);
  expectReplayed(server);
  expect(usageMetadata.thoughtsTokenCount + usageMetadata.candidatesTokenCount).toBe(server.requests[1].outputTokens);

  await expect(ask(history(undefined))).rejects.toThrow("missing a `thought_signature`");
  await expect(ask(history("AAAA"))).rejects.toThrow("Corrupted");
  await ask(history("skip_thought_signature_validator"));
  await ask([...history(undefined), prompt]);
  expect(server.requests.slice(-2).map(({ status }) => status)).toEqual([200, 200]);
});

describe("Ollama", () => {
  test("streams a tool loop on its native route", async () => {
    const { server, ollama } = await start({ flavour: "ollama", script: [working, { text: "Done" }] });
    const lines = await Array.fromAsync(await ollama.chat({ model: "m", messages: [user], stream: true }));
    const all = (field) => lines.flatMap(({ message }) => message[field] ?? []);
    const words = { content: all("content").join(""), thinking: all("thinking").join("") };
    const said = { role: "assistant", ...words, tool_calls: all("tool_calls") };
    const result = { role: "tool", tool_name: "read", content: "contents" };
    const last = await ollama.chat({ model: "m", messages: [user, said, result] });
    expectReplayed(server);
    expect(last).toMatchObject({ message: { content: "Done" }, prompt_eval_count: server.requests[1].promptTokens });
  });

  test("cuts a long prompt silently unless told not to", async () => {
    const { server, ollama, chat } = await start({ flavour: "ollama", script: () => ({ text: "Hi" }) });
    const options = { num_ctx: 8192 };
    await ollama.chat({ model: "m", messages: [long] });
    await chat({ messages: [long], options, truncate: false });
    await expect(ollama.chat({ model: "m", messages: [long], truncate: false })).rejects.toThrow('"n_ctx":4096');
    await ollama.chat({ model: "m", messages: [long], options, truncate: false });
    expect(server.requests.map(({ droppedTokens }) => droppedTokens > 0)).toEqual([true, true, false, false]);
    expect((await ollama.ps()).models).toMatchObject([{ name: "m", context_length: 8192 }]);
  });

  test("pulls a model, and refuses what it cannot do", async () => {
    const { ollama } = await start({ flavour: "ollama", capabilities: { tools: false, thinking: false } });
    const steps = await Array.fromAsync(await ollama.pull({ model: "new", stream: true }));
    expect(steps.some(({ completed, total }) => completed > 0 && completed < total)).toBe(true);
    expect((await ollama.list()).models.map(({ name }) => name)).toEqual(["m", "new"]);
    expect((await ollama.show({ model: "new" })).capabilities).toEqual(["completion", "vision"]);
    await expect(ollama.chat({ model: "m", messages: [user], tools: [readTool] })).rejects.toThrow("support tools");
    await expect(ollama.chat({ model: "m", messages: [user], think: true })).rejects.toThrow("support thinking");
  });
});

const viaOpenai = {
  list: async ({ openai }) => (await openai.models.list()).data.map(({ id }) => id),
  ask: ({ openai }, model) => openai.chat.completions.create({ model, messages: [long] }),
};
const viaAnthropic = {
  list: async ({ anthropic }) => (await anthropic.models.list()).data.map(({ id }) => id),
  ask: ({ anthropic }, model) => anthropic.messages.create({ model, max_tokens: 9, messages: [long] }),
};
const viaGoogle = {
  list: async ({ google }) => (await google.models.list()).page.map(({ displayName }) => displayName),
  ask: ({ google }, model) => google.models.generateContent({ model, contents: long.content }),
};

test.each([
  ["openai", viaOpenai, "maximum context length is 999 tokens"],
  ["llamacpp", viaOpenai, "exceeds the available context size (999 tokens)"],
  ["lmstudio", viaOpenai, "context length of only 999 tokens"],
  ["vllm", viaOpenai, "maximum context length is 999 tokens"],
  ["anthropic", viaAnthropic, "tokens > 999 maximum"],
  ["google", viaGoogle, "tokens allowed (999)"],
])("%s lists models, and refuses a long prompt, a wrong model or key", async (flavour, { list, ask }, words) => {
  const clients = await start({ flavour, contextWindow: 999, apiKey: "k" });
  expect(await list(clients)).toEqual(["m"]);
  await expect(ask(clients, "m")).rejects.toThrow(words);
  await expect(ask(clients, "other")).rejects.toMatchObject({ status: 404 });
  await expect(ask(await start({ flavour, apiKey: "secret" }), "m")).rejects.toMatchObject({ status: 401 });
});

test("llama.cpp reports its window, progress and timings", async () => {
  const { server, openai, get } = await start({ flavour: "llamacpp", script: [{ thinking: "Hm" }] });
  expect((await get("/props")).default_generation_settings.n_ctx).toBe(32_768);
  const request = { model: "m", messages: [user], stream: true, return_progress: true };
  const chunks = await Array.fromAsync(await openai.chat.completions.create(request));
  const { promptTokens } = server.requests[0];
  expect(chunks.flatMap((chunk) => chunk.prompt_progress ?? []).at(-1).processed).toBe(promptTokens);
  expect(chunks.at(-2).choices[0].delta).toEqual({ reasoning_content: "Hm" });
  expect(chunks.at(-1).timings).toMatchObject({ cache_n: 0, prompt_n: promptTokens });
});

test("LM Studio loads a model on its first chat, and answers 200 for any path", async () => {
  const { chat, get } = await start({ flavour: "lmstudio", script: [{ text: "Hi" }] });
  const instances = async () => (await get("/api/v1/models")).models[0].loaded_instances;
  expect(await instances()).toEqual([]);
  expect((await (await chat()).json()).usage).not.toHaveProperty("prompt_tokens_details");
  expect(await instances()).toMatchObject([{ config: { context_length: 32_768 } }]);
  expect((await get("/props")).error).toContain("Unexpected endpoint");
});

test("vLLM counts max_tokens against the window, and names the flag that tools need", async () => {
  const { chat } = await start({ flavour: "vllm", capabilities: { tools: false } });
  expect(await (await chat({ max_tokens: 32_768 })).text()).toContain("maximum context length");
  expect(await (await chat({ tools: [readTool] })).text()).toContain("--enable-auto-tool-choice");
});
