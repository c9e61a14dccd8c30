import { once } from "node:events";
import { createServer, request as httpRequest } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { z } from "zod";
import { LOOPBACK } from "./server-process.ts";

/** One chat request as it crossed the wire. */
export interface Chat {
  request: string;
  status: number;
  response: string;
}

export interface Recorder {
  url: string;
  chats: Chat[];
  close(): void;
}

/** What the server says that it did, in tokens. `cached` is null where it does not tell. */
export interface Counts {
  read: number;
  cached: number | null;
  written: number;
}

const CHAT_PATHS = ["/v1/chat/completions", "/api/chat"];

const LastFrame = z.union([
  z
    .object({ timings: z.object({ prompt_n: z.number(), cache_n: z.number(), predicted_n: z.number() }) })
    .transform(({ timings }) => ({ read: timings.prompt_n, cached: timings.cache_n, written: timings.predicted_n })),
  z
    .object({ prompt_eval_count: z.number(), eval_count: z.number() })
    .transform((frame) => ({ read: frame.prompt_eval_count, cached: null, written: frame.eval_count })),
]);

/** Read here, and not by Kochab's own code, so that the two can be compared. Undefined until the reply has ended. */
export function countsOf({ response }: Chat): Counts | undefined {
  return LastFrame.safeParse(JSON.parse(response.match(/\{.*\}(?=\n)/g)?.at(-1) ?? "null")).data;
}

/** Stands in front of a server, and passes everything on. `amend` may change the body of a chat request. */
export async function startRecorder(target: string, amend = (request: string) => request): Promise<Recorder> {
  const chats: Chat[] = [];
  const server = createServer(async (incoming, outgoing) => {
    const { url = "/", method, headers } = incoming;
    const chat: Chat = { request: await text(incoming), status: 0, response: "" };
    const isChat = CHAT_PATHS.includes(url);
    if (isChat) chats.push(chat);
    const body = isChat ? amend(chat.request) : chat.request;
    if (headers["content-length"]) headers["content-length"] = String(Buffer.byteLength(body));
    const upstream = httpRequest(target + url, { method, headers, agent: false }, (answer) => {
      chat.status = answer.statusCode ?? 0;
      outgoing.writeHead(chat.status, answer.headers);
      answer.setEncoding("utf8").on("data", (chunk) => (chat.response += chunk));
      answer.pipe(outgoing);
    });
    upstream.on("error", () => outgoing.destroy());
    outgoing.on("close", () => upstream.destroy());
    upstream.end(body);
  });
  await once(server.listen(0, LOOPBACK), "listening");

  return {
    url: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    chats,
    close: () => server.close().closeAllConnections(),
  };
}
