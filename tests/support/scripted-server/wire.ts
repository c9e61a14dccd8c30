import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { setImmediate as nextTick, setTimeout as sleep } from "node:timers/promises";
import type { Progress } from "./flavour.ts";
import type { Protocol, Turn } from "./protocol.ts";
import type { Answer, Reply } from "./types.ts";

const PROGRESS_INTERVAL_MS = 50;

export function send(response: ServerResponse, { status, body, headers }: Answer): void {
  const isText = typeof body === "string";
  response.setHeader("content-type", isText ? "text/plain" : "application/json");
  response.writeHead(status, headers).end(isText ? body : JSON.stringify(body));
}

export async function sendProgress(response: ServerResponse, { lines }: Progress): Promise<void> {
  response.writeHead(200, { "content-type": "application/x-ndjson" });
  for (const line of lines) {
    response.write(line);
    await sleep(PROGRESS_INTERVAL_MS);
    if (response.destroyed) return;
  }
  response.end();
}

/** Writes all of a turn that its script lets through. Rejects when `left` aborts. */
export async function deliver(
  response: ServerResponse,
  protocol: Protocol,
  turn: Turn,
  reply: Reply,
  left: AbortSignal,
): Promise<void> {
  const { stream } = turn.prompt;
  response.writeHead(200, { "content-type": stream ? protocol.contentType : "application/json" }).flushHeaders();
  if (reply.end === "empty") return void response.end();

  const { content, ending } = stream
    ? protocol.stream(turn)
    : { content: [], ending: [JSON.stringify(protocol.whole(turn))] };
  // Unpaced, an endless reply would be in the socket's buffer before the client could leave.
  const delay = reply.chunkDelayMs ?? (reply.endless ? 1 : 0);
  const write = async (frame: string): Promise<void> => {
    const bytes = Buffer.from(frame);
    const size = reply.packetBytes ?? bytes.length;
    for (let at = 0; at < bytes.length; at += size) {
      if (!response.write(bytes.subarray(at, at + size))) await once(response, "drain", { signal: left });
      if (reply.packetBytes) await nextTick();
    }
  };
  for (const frame of content) {
    await write(frame);
    if (delay > 0) await sleep(delay, undefined, { signal: left });
  }

  if (reply.end === "hang") return;
  if (reply.end === "break") return void response.socket?.destroySoon();
  if (reply.streamError) await write(protocol.failure(reply.streamError));
  else await write((reply.end === "no-done" ? ending.slice(0, -1) : ending).join(""));
  response.end();
}
