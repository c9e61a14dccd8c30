import { once } from "node:events";
import { Agent, request as httpRequest, type IncomingMessage, type RequestOptions } from "node:http";
import { Readable } from "node:stream";

const NO_BODY = [204, 205, 304];

/** The global agent may be set to use a proxy, and keeps sockets that a restarted server has dropped. */
const agent = new Agent();

/** Both loopback addresses, whatever the hosts file says: a server may listen on either. */
const LOCALHOST: Pick<RequestOptions, "lookup"> & { autoSelectFamily: true } = {
  autoSelectFamily: true,
  lookup: (_name, _options, answer) =>
    setImmediate(answer, null, [
      { address: "127.0.0.1", family: 4 },
      { address: "::1", family: 6 },
    ]),
};

/**
 * One plain HTTP exchange, on Node's own client. Unlike `fetch` it has no timeout and follows no proxy or redirect,
 * and it spares each start the 25 MB of undici and its WebAssembly parser.
 */
export async function directFetch(url: URL, { method, headers, body, signal }: RequestInit = {}): Promise<Response> {
  const request = httpRequest(url, {
    agent,
    ...(url.hostname === "localhost" && LOCALHOST),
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
  const isGzip = answer.headers["content-encoding"] === "gzip";
  const pairs = Object.entries(answer.headers).map(([name, value]): [string, string] => [name, String(value)]);
  return new Response(isGzip ? stream?.pipeThrough(new DecompressionStream("gzip")) : stream, {
    status,
    headers: pairs,
  });
}
