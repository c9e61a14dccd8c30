import * as fc from "fast-check";
import { decode, encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { Protocol } from "../../runtime/protocol/models.ts";
import { Usage } from "../../runtime/protocol/usage.ts";
import { RunMeter } from "../../runtime/telemetry/run-meter.ts";
import { readEvent, type ServerReport, usageOf } from "../../runtime/telemetry/server-report.ts";

function reportOf(protocol: Protocol, events: unknown[]) {
  const report: ServerReport = {};
  for (const event of events) readEvent(report, protocol, event);
  return report;
}

const counts = { prompt_tokens: 100, completion_tokens: 20 };
const UNKNOWN = { input: null, output: null, reasoning: null, cacheRead: null, cacheWrite: null };
const cached = { input: 40, output: 20, cacheRead: 60 };

test.each<[string, Protocol, unknown[], Partial<Usage>]>([
  ["a last chunk with no choices", "openai-chat", [{ choices: [], usage: counts }], { input: 100, output: 20 }],
  ["llama.cpp's timings", "openai-chat", [{ usage: counts, timings: { cache_n: 60 } }], cached],
  ["DeepSeek's cache hits", "openai-chat", [{ usage: { ...counts, prompt_cache_hit_tokens: 60 } }], cached],
  ["Kimi's usage inside a choice", "openai-chat", [{ choices: [{ usage: { ...counts, cached_tokens: 60 } }] }], cached],
  [
    "OpenRouter's cache writes",
    "openai-chat",
    [{ usage: { ...counts, prompt_tokens_details: { cached_tokens: 60, cache_write_tokens: 30 } } }],
    { ...cached, input: 10, cacheWrite: 30 },
  ],
  [
    "running totals",
    "openai-chat",
    [{ usage: { ...counts, completion_tokens: 1 } }, { usage: counts }, { usage: null }],
    { input: 100, output: 20 },
  ],
  [
    "zeros from a server that does not count",
    "openai-chat",
    [{ usage: { prompt_tokens: 0, completion_tokens: 0, cached_tokens: 0 } }],
    {},
  ],
  [
    "a completed response",
    "openai-responses",
    [
      {
        response: {
          usage: {
            input_tokens: 100,
            output_tokens: 20,
            input_tokens_details: { cached_tokens: 60 },
            output_tokens_details: { reasoning_tokens: 5 },
          },
        },
      },
    ],
    { ...cached, reasoning: 5 },
  ],
  [
    "Anthropic's two events",
    "anthropic",
    [
      { message: { usage: { input_tokens: 40, cache_read_input_tokens: 60, output_tokens: 1 } } },
      { usage: { input_tokens: 0, output_tokens: 20 } },
    ],
    cached,
  ],
  [
    "Anthropic's placeholder in a stopped reply",
    "anthropic",
    [{ message: { usage: { input_tokens: 40, output_tokens: 1 } } }],
    { input: 40 },
  ],
  [
    "a prompt that was all in the cache",
    "anthropic",
    [{ message: { usage: { input_tokens: 0, cache_read_input_tokens: 60 } } }, { usage: { output_tokens: 20 } }],
    { input: 0, cacheRead: 60, output: 20 },
  ],
  [
    "a gateway that counts only output",
    "anthropic",
    [{ message: { usage: { input_tokens: 0 } } }, { usage: { output_tokens: 20 } }],
    { output: 20 },
  ],
  [
    "Gemini's thoughts, which it counts apart",
    "google",
    [
      {
        usageMetadata: {
          promptTokenCount: 100,
          cachedContentTokenCount: 60,
          candidatesTokenCount: 15,
          thoughtsTokenCount: 5,
        },
      },
    ],
    { ...cached, reasoning: 5 },
  ],
  [
    "Ollama without a cached count",
    "ollama",
    [{ done: true, prompt_eval_count: 100, eval_count: 20 }],
    { input: 100, output: 20 },
  ],
])("reads %s", (_, protocol, events, usage) => {
  expect(usageOf(reportOf(protocol, events))).toEqual({ ...UNKNOWN, ...usage });
});

test("progress in reading leaves out the cached part", () => {
  const event = { prompt_progress: { total: 1000, cache: 800, processed: 850 } };
  expect(reportOf("openai-chat", [event]).readProgress).toBe(0.25);
});

test("speed comes from the server's own time, unless that is too short to mean anything", () => {
  const speedOf = (protocol: Protocol, event: object) => {
    const { output = null, writingMs } = reportOf(protocol, [event]);
    return new RunMeter().endRequest({ output, writingMs }).tokensPerSecond;
  };
  expect(speedOf("ollama", { done: true, eval_count: 20, eval_duration: 500e6 })).toBe(40);
  expect(speedOf("openai-chat", { usage: counts, timings: { predicted_ms: 250 } })).toBe(80);
  expect(speedOf("openai-chat", { usage: { completion_tokens: 1 }, timings: { predicted_ms: 0.001 } })).toBeNull();
});

test.each([
  "The discount is subtracted before the tax is added, so the total is too low. ",
  "折扣在加税之前就被减去了，所以总价偏低。",
  "  const total = items.reduce((sum, item) => sum + item.priceInCents, 0);\n",
])("the live count of a reply that streams a token at a time is near the true one: %s", (line) => {
  const tokens = encode(line.repeat(100));
  const meter = new RunMeter();
  for (const token of tokens) meter.addOutput("writing", decode([token]));
  expect(Math.abs(meter.run.outputTokens / tokens.length - 1)).toBeLessThan(0.2);
});

test("no event, however odd, throws or gives a figure that is not a count", async () => {
  const key = fc.constantFrom(
    "usage",
    "choices",
    "message",
    "response",
    "usageMetadata",
    "done",
    "timings",
    "prompt_progress",
    "prompt_tokens",
    "input_tokens",
    "eval_count",
  );
  const holds = fc.property(
    fc.constantFrom(...Protocol.options),
    fc.anything({ key, maxDepth: 3 }),
    (protocol, event) => {
      for (const figure of Object.values(Usage.parse(usageOf(reportOf(protocol, [event])))))
        expect(figure ?? 0).toBeGreaterThanOrEqual(0);
    },
  );
  await fc.assert(holds, { seed: 3, numRuns: 1000 });
});
