import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Flavour, Settings } from "./flavour.ts";
import { generate } from "./output.ts";
import { pairingFault } from "./pairing.ts";
import { newId, type Prompt, type Protocol } from "./protocol.ts";
import { createTemplate, sharedPrefix } from "./tokens.ts";
import type { Answer, Hit, RecordedRequest, Reply } from "./types.ts";
import { deliver, send } from "./wire.ts";

export interface Exchange {
  hit: Hit;
  response: ServerResponse;
  receivedAt: number;
  authorised: boolean;
}

interface Script {
  record(request: RecordedRequest): void;
  next(request: RecordedRequest): Reply | Promise<Reply> | undefined;
}

/** The part that all protocols share: it counts, refuses, caches and plays the script. It has one cache slot. */
export function createModel(
  flavour: Flavour,
  settings: Settings,
  script: Script,
): (protocol: Protocol, exchange: Exchange) => Promise<void> {
  const render = createTemplate();
  let slot = { model: "", window: 0, tokens: [] as number[] };

  function admit(prompt: Prompt, promptTokens: number, { hit, authorised }: Exchange): Answer | { window: number } {
    if (!authorised) return flavour.wrongKey(hit);
    if (!settings.models.includes(prompt.model)) return flavour.unknownModel(prompt.model, hit);
    const fault = prompt.fault ?? pairingFault(prompt.messages);
    return fault ? flavour.error(400, fault, hit) : flavour.admit(prompt, promptTokens, hit);
  }

  return async (protocol, exchange) => {
    const { hit, response } = exchange;
    const prompt = protocol.parse(hit, settings.rules);
    const sent = render(prompt);
    const request = newRecord(protocol, prompt, sent.length, exchange);
    const left = new AbortController();
    let breaking = false;
    response.once("close", () => {
      request.closedEarly = !response.writableEnded && !breaking;
      left.abort();
    });
    const refuse = (answer: Answer): void => {
      request.status = answer.status;
      send(response, answer);
    };
    script.record(request);

    const admission = admit(prompt, sent.length, exchange);
    if ("status" in admission) return refuse(admission);
    const { window } = admission;
    const tokens = sent.length < window ? sent : sent.slice(-Math.ceil(window / 2));
    // Another model or window means a reload, which empties the cache.
    const warm = slot.model === prompt.model && slot.window === window;
    request.droppedTokens = sent.length - tokens.length;
    request.cachedTokens = warm ? sharedPrefix(tokens, slot.tokens) : 0;

    const reply = await script.next(request);
    if (!reply) return refuse(flavour.error(400, "script exhausted", hit));
    if (!reply.error) slot = { model: prompt.model, window, tokens };
    if (reply.firstByteDelayMs) await sleep(reply.firstByteDelayMs, undefined, { signal: left.signal });
    if (reply.error) return refuse({ ...flavour.error(reply.error.status, "scripted error", hit), ...reply.error });

    const budget = Math.min(prompt.maxTokens ?? window, window - tokens.length);
    const output = generate(reply, budget, () => newId("call_"));
    request.status = 200;
    request.outputTokens = output.outputTokens;
    const usage = { inputTokens: tokens.length, cachedTokens: request.cachedTokens, reportsUsage: reply.usage ?? true };
    await deliver(response, protocol, { ...output, ...usage, hit, prompt }, reply, left.signal);
    breaking = reply.end === "break";
  };
}

function newRecord(protocol: Protocol, prompt: Prompt, promptTokens: number, exchange: Exchange): RecordedRequest {
  const { path, headers, body } = exchange.hit;
  const { model, system, tools, messages, maxTokens } = prompt;
  return {
    ...{ protocol: protocol.name, path, headers, body, model, system, tools, messages, maxTokens },
    ...{ promptTokens, droppedTokens: 0, cachedTokens: 0, outputTokens: 0 },
    status: 0,
    receivedAt: exchange.receivedAt,
    closedEarly: false,
    closed: new Promise((resolve) => exchange.response.once("close", resolve)),
  };
}
