// Runs on Windows Node: plays main and the page to a payload's worker, for one turn that greps and runs a command.
import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { createBirpc } from "birpc";
import { makeScratch } from "../support/scratch.ts";
import { startScriptedServer } from "../support/scripted-server/index.ts";

/** A port as Electron gives it to the worker, with `functions` at its other end. */
function portTo(functions) {
  const port = Object.assign(new EventEmitter(), { start() {}, postMessage: (data) => port.emit("posted", data) });
  const rpc = createBirpc(functions, {
    post: (data) => setImmediate(() => port.emit("message", { data, ports: [] })),
    on: (listener) => port.on("posted", listener),
    timeout: 120_000,
  });
  return { port, rpc };
}

const scratch = makeScratch({ "笔记.txt": "a needle\n" });
const calls = [
  { name: "grep", args: { pattern: "needle" } },
  { name: "powershell", args: { command: "Write-Output (6 * 7)" } },
];
const server = await startScriptedServer({ script: [{ calls }, { text: "Done." }] });
Object.assign(process.env, scratch.env);

const memory = { workspace: scratch.workspace, sessionFile: null, settings: null };
const main = portTo({
  start: () => ({ dataFolder: scratch.dataFolder, memory, restarted: false }),
  remember() {},
  readCredential: () => null,
});
const page = portTo({});
const isAttached = once(page.port, "posted");
process.parentPort = main.port;
await import(pathToFileURL(resolve(process.argv[2], "dist", "worker.js")).href);
main.port.emit("message", { ports: [page.port] });
await isAttached;

await page.rpc.configure({ model: { url: server.url, id: "m" }, approval: "full" });
await page.rpc.send({ text: "Find the needle" });
const [found, printed] = server.requests[1].messages.filter(({ role }) => role === "tool");
assert.match(found.text, /笔记\.txt/);
assert.match(printed.text, /42/);
assert.equal((await page.rpc.usageHistory({ by: "model" })).length, 1);
await main.rpc.close();
process.exit(0);
