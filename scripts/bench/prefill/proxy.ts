import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { LOOPBACK } from "../../../tests/support/live/server-process.ts";
import { generate } from "../../../tests/support/scripted-server/output.ts";
import { newId, type Prompt } from "../../../tests/support/scripted-server/protocol.ts";
import { openaiChat } from "../../../tests/support/scripted-server/protocols/openai-chat.ts";
import type { Reply } from "../../../tests/support/scripted-server/types.ts";
import { deliver, send } from "../../../tests/support/scripted-server/wire.ts";

export interface Proxy {
  url: string;
  /** For each chat request, the tokens that the real server says it had to read. */
  tokensRead: number[];
  close(): void;
}

const protocol = openaiChat({ reasoningField: "reasoning_content", reportsCache: true });
const Body = z.record(z.string(), z.unknown());
const Completion = z.object({ timings: z.object({ prompt_n: z.number(), cache_n: z.number() }) });
const READ_ONLY = { stream: false, stream_options: undefined, max_tokens: 2, max_completion_tokens: undefined };

export function post(url: string, body: object): Promise<Response> {
  return fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });
}

/** Lets a real llama-server read every request, then answers from a script, with the real server's counts. */
export async function startProxy(upstream: string, script: (prompt: Prompt) => Reply): Promise<Proxy> {
  const tokensRead: number[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = "GET", url: path = "/", headers } = incoming;
    const relay = async (real: Response): Promise<void> =>
      send(response, { status: real.status, body: await real.text() });
    if (method === "GET") return relay(await fetch(upstream + path));
    const hit = { method, path, headers, body: Body.parse(await json(incoming)) };
    if (!protocol.path.test(path)) return relay(await post(upstream + path, hit.body));

    const real = await post(upstream + path, { ...hit.body, ...READ_ONLY });
    if (!real.ok) return relay(real);
    const { prompt_n, cache_n } = Completion.parse(await real.json()).timings;
    tokensRead.push(prompt_n);

    const prompt = protocol.parse(hit, []);
    const reply = script(prompt);
    const output = generate(reply, prompt.maxTokens ?? Number.MAX_SAFE_INTEGER, () => newId("call_"));
    const usage = { inputTokens: prompt_n + cache_n, cachedTokens: cache_n, reportsUsage: true };
    await deliver(response, protocol, { ...output, ...usage, hit, prompt }, reply, new AbortController().signal);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error: Error) => response.destroy(error));
  }).listen(0, LOOPBACK);
  await once(server, "listening");
  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    tokensRead,
    close: () => server.close().closeAllConnections(),
  };
}
