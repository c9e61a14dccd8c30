import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { Endpoint } from "../../runtime/protocol/models.ts";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { makeScratch } from "../support/scratch.ts";
import { lastTurn, shownProblem } from "../support/transcript-lines.ts";

/* Answers written byte by byte, so that they share no assumption with the scripted server. */

interface Answer {
  body: string | Buffer;
  headers?: Record<string, string>;
}

const json = JSON.stringify;
const AS_JSON = { "content-type": "application/json" };
const READ = 'read {"path":"a.txt"} done';
const events = (...deltas: object[]) =>
  `${deltas.map((delta) => `data: ${json({ choices: [{ delta }] })}\n\n`).join("")}data: {"choices":[{"delta":{},"finish_reason":"stop"}]}\n\n`;
const says = (content: string) => ({ body: events({ content }) });
const whole = (message: object) => ({
  body: json({ choices: [{ message, finish_reason: "stop" }] }),
  headers: AS_JSON,
});
const call = (name: string, args: object) => ({ id: name, function: { name, arguments: json(args) } });

/** One turn with a server that has no model list, and says "Done." once the answers run out. */
async function turnWith(...answers: Answer[]) {
  const server = createServer(async (request, response) => {
    await once(request.resume(), "end");
    if (request.url !== "/v1/chat/completions") return void response.writeHead(404).end();
    const { body, headers }: Answer = answers.shift() ?? says("Done.");
    response.writeHead(200, { "content-type": "text/event-stream", ...headers }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const scratch = makeScratch({ "a.txt": "A" });
  const window = await openHeadlessWindow(scratch);
  onTestFinished(async () => {
    await window.close();
    server.close();
    scratch.remove();
  });
  await window.saveEndpoint({ endpoint: Endpoint.parse({ url, prefill: false }), key: null });
  await window.configure({ model: { url, id: "m" }, approval: "full" });
  await window.send({ text: "Fix the test" });
  return { window, scratch };
}

test.each<[string, Answer]>([
  ["one JSON completion", whole({ content: "Hi" })],
  ["a stream labelled as JSON", { ...says("Hi"), headers: AS_JSON }],
  [
    "CRLF, comments and null content",
    { body: `: ping\n\n${events({ content: null }, { content: "Hi" })}`.replaceAll("\n", "\r\n") },
  ],
  ["gzip", { body: gzipSync(says("Hi").body), headers: { "content-encoding": "gzip" } }],
])("%s is read", async (_, answer) => {
  expect(lastTurn((await turnWith(answer)).window)).toEqual(["text: Hi"]);
});

test("a call in one JSON completion runs", async () => {
  const { window } = await turnWith(whole({ content: null, tool_calls: [call("read", { path: "a.txt" })] }));
  expect(lastTurn(window)).toEqual([expect.stringContaining(READ), "text: Done."]);
});

test("content that comes as parts is thinking and text", async () => {
  const thinks = (text: string) => ({ content: [{ type: "thinking", thinking: [{ type: "text", text }] }] });
  const body = events(thinks("a"), thinks(" plan"), { content: [{ type: "text", text: "H" }] }, { content: "i" });
  expect(lastTurn((await turnWith({ body })).window).join("\n")).toMatch(/^thinking: a plan.*\ntext: Hi\b.*$/);
});

test.each<[string, Answer]>([
  ["JSON under a 200", { body: '{"error":{"message":"out of memory"}}', headers: AS_JSON }],
  ["an error field", { body: 'error: {"code":500,"message":"out of memory"}\n\ndata: [DONE]\n\n' }],
])("an error as %s is shown in the server's words", async (_, answer) => {
  expect(shownProblem((await turnWith(answer)).window)?.message).toContain("error: out of memory.");
});

test("a file of a hundred equal rows is written", async () => {
  const content = '    <div class="cell" role="gridcell" tabindex="0"></div>\n'.repeat(100);
  const { scratch } = await turnWith({ body: events({ tool_calls: [call("write", { path: "grid.html", content })] }) });
  expect(readFileSync(join(scratch.workspace, "grid.html"), "utf8")).toBe(content);
});

test("arguments that repeat without end are stopped", async () => {
  const tool_calls = [{ id: "a", function: { name: "write", arguments: `{"content":"${"again ".repeat(5000)}` } }];
  expect(shownProblem((await turnWith({ body: events({ tool_calls }) })).window)?.code).toBe("textLoop");
});

test.each(["", "I will read the file.\n\n"])("a fenced call after %j is asked for again", async (lead) => {
  const bare = json({ name: "read", arguments: { path: "a.txt" } });
  const { window } = await turnWith(says(`${lead}\`\`\`json\n${bare}\n\`\`\``), says(bare));
  expect(lastTurn(window).slice(1)).toEqual(["nudge: missingCall", `${READ} [textCall]`, "text: Done."]);
});
