import { once } from "node:events";
import { Agent, request as httpRequest, type IncomingMessage } from "node:http";
import { Readable } from "node:stream";

const NO_BODY = [204, 205, 304];

/** The global agent may be set to use a proxy, and keeps sockets that a restarted server has dropped. */
const agent = new Agent();

/**
 * One plain HTTP exchange, on Node's own client. Unlike `fetch` it has no timeout and follows no proxy or redirect,
 * and it spares each start the 25 MB of undici and its WebAssembly parser.
 */
export async function directFetch(url: URL, { method, headers, body, signal }: RequestInit = {}): Promise<Response> {
  const request = httpRequest(url, {
    agent,
    method,
    headers: Object.fromEntries(new Headers(headers)),
    signal: signal ?? undefined,
  });
  // After the answer has begun, a failure shows on its body.
  request.on("error", () => {});
  request.end(body == null || typeof body === "string" ? body : Buffer.from(await new Response(body).arrayBuffer()));
  const [answer] = (await once(request, "response")) as [IncomingMessage];
  const status = answer.statusCode ?? 200;
  const stream = NO_BODY.includes(status) ? void answer.resume() : (Readable.toWeb(answer) as ReadableStream);
  const pairs = Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(stream, { status, headers: pairs });
}
