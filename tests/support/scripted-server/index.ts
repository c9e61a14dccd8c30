import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { anthropic } from "./flavours/anthropic.ts";
import { google } from "./flavours/google.ts";
import { llamacpp, llamacppRouter } from "./flavours/llamacpp.ts";
import { lmstudio, oldLmstudio } from "./flavours/lmstudio.ts";
import { ollama } from "./flavours/ollama.ts";
import { openai } from "./flavours/openai.ts";
import { vllm } from "./flavours/vllm.ts";
import { createModel } from "./model.ts";
import { jsonOrText } from "./protocol.ts";
import type { Hit, RecordedRequest, ScriptedServer, ScriptedServerOptions } from "./types.ts";
import { send, sendProgress } from "./wire.ts";

export type { RecordedRequest, Reply, ScriptedServer, ScriptedServerOptions } from "./types.ts";

const flavours = {
  openai,
  llamacpp,
  "llamacpp-router": llamacppRouter,
  ollama,
  lmstudio,
  "lmstudio-0.3": oldLmstudio,
  vllm,
  anthropic,
  google,
};
const jsonObject = z.record(z.string(), z.unknown()).catch({});

/** A loopback model server that says what its script says, and otherwise behaves as the real one does. */
export async function startScriptedServer(options: ScriptedServerOptions = {}): Promise<ScriptedServer> {
  const { models = ["m"], contextWindow = 32_768, rules = [], host = "127.0.0.1", port = 0, script = [] } = options;
  const { tools = true, thinking = true, vision = true } = options.capabilities ?? {};
  const settings = { models: [...models], contextWindow, rules, capabilities: { tools, thinking, vision } };
  const flavour = flavours[options.flavour ?? "openai"](settings);
  const queue = Array.isArray(script) ? [...script] : [];
  const hits: Hit[] = [];
  const requests: RecordedRequest[] = [];
  const unclaimed = new Set<RecordedRequest>();
  const waiters: ((request: RecordedRequest) => void)[] = [];

  const chat = createModel(flavour, settings, {
    record(request) {
      requests.push(request);
      const waiter = waiters.shift();
      if (waiter) return waiter(request);
      unclaimed.add(request);
      void request.closed.then(() => unclaimed.delete(request));
    },
    next: (request) => queue.shift() ?? (Array.isArray(script) ? undefined : script(request)),
  });

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const receivedAt = performance.timeOrigin + performance.now();
    const { method = "GET", url = "/", headers } = incoming;
    const [path = "", query] = url.split("?");
    const hit: Hit = { method, path, query: new URLSearchParams(query), headers, body: {} };
    hits.push(hit);
    try {
      hit.body = jsonObject.parse(jsonOrText(await text(incoming)));
      const authorised = options.apiKey === undefined || keyOf(hit) === options.apiKey;
      const answer = options.intercept?.(hit) ?? (authorised ? flavour.routes[`${method} ${path}`]?.(hit) : undefined);
      if (answer) return "lines" in answer ? await sendProgress(response, answer) : send(response, answer);
      const protocol = flavour.protocols.find(({ path }) => method === "POST" && path.test(hit.path));
      if (protocol) return await chat(protocol, { hit, response, receivedAt, authorised });
      send(response, authorised ? flavour.unknownPath(hit) : flavour.wrongKey(hit));
    } catch (error) {
      if (response.headersSent || response.destroyed) return void response.destroy();
      // A script that throws also gets 400, which clients show at once instead of retrying.
      send(response, flavour.error(400, error instanceof z.ZodError ? z.prettifyError(error) : String(error), hit));
    }
  }

  // Idle connections stay open: closing one just as a client reuses it would look like a broken stream.
  const server = createServer({ keepAliveTimeout: 0 }, serve).listen(port, host);
  await once(server, "listening");

  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    requests,
    hits,
    reply: (...replies) => void queue.push(...replies),
    async nextRequest() {
      const [open] = unclaimed;
      if (!open) return new Promise((resolve) => waiters.push(resolve));
      unclaimed.delete(open);
      return open;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function keyOf({ headers }: Hit): unknown {
  return headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization?.replace(/^Bearer /, "");
}
