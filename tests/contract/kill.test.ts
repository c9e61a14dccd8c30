import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { PATIENT } from "../support/processes.ts";
import { runCli, serverAndProject } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";

const KILLS = 50;
const AT_A_TIME = 2;

/** A parent and a daemon that ignore SIGTERM. Each lives for as long as its connection to the test, which counts them. */
const CHILDREN = `
process.on("SIGTERM", () => {});
const [port, isDaemon] = process.argv.slice(2);
require("net").connect(port, "127.0.0.1", () => {
  if (isDaemon) return console.log("up");
  const options = { detached: true, windowsHide: true, stdio: ["ignore", "pipe", "ignore"] };
  const daemon = require("child_process").spawn(process.execPath, [__filename, port, "daemon"], options);
  daemon.stdout.on("data", () => setTimeout(process.exit, 50));
});`;

const PADDING = `${"0123456789".repeat(100)}\n`.repeat(500);
const VERSIONS = ["first", "second", "third"].map((word) => `${word}\n${PADDING}`);
const NOTES = "新的一行\n".repeat(20);

async function childCounter() {
  const living = new Set();
  const server = createServer((socket) => {
    living.add(socket);
    socket.on("close", () => living.delete(socket)).on("error", () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of living) socket.destroy();
    server.close();
  });
  return { living, port: server.address().port };
}

/** Starts a turn of four calls. `reached[n]` resolves with the request that follows n of them; the last is never answered. */
async function startTurn() {
  const { living, port } = await childCounter();
  const calls = [
    { name: "edit", args: { path: "big.txt", oldText: "first", newText: "second" } },
    { name: SHELL, args: { command: `node children.cjs ${port}` } },
    { name: "write", args: { path: "notes.md", content: NOTES } },
    { name: "edit", args: { path: "big.txt", oldText: "second", newText: "third" } },
  ];
  const steps = Array.from({ length: calls.length + 1 }, () => Promise.withResolvers());
  const { server, scratch } = await serverAndProject({
    files: { "big.txt": VERSIONS[0], "children.cjs": CHILDREN },
    rules: ["strict-template"],
    script({ messages }) {
      if (messages.at(-1).text.endsWith("Go on")) return { text: "Back." };
      const done = messages.filter(({ role }) => role === "tool").length;
      steps[done].resolve(performance.now());
      return done < calls.length ? { calls: [calls[done]] } : { end: "hang" };
    },
  });
  const args = ["run", "--url", server.url, "--model", "m", "--approve", "full"];
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const exited = runCli(scratch, [...args, "Change it"], { kill: stop.signal });

  async function killAndCheck(moment) {
    stop.abort();
    expect(await exited, moment).toMatchObject({ isCanceled: true });
    const read = (name) => readFileSync(join(scratch.workspace, name), "utf8");
    expect(VERSIONS.includes(read("big.txt")), `big.txt is whole ${moment}`).toBe(true);
    if (existsSync(join(scratch.workspace, "notes.md"))) expect(read("notes.md"), moment).toBe(NOTES);

    expect(await runCli(scratch, [...args, "--continue", "Go on"]), moment).toMatchObject({
      exitCode: 0,
      stdout: "Back.",
    });
    expect(server.requests.at(-1).messages[0].text, moment).toContain("Change it");
    const files = readdirSync(scratch.workspace).filter((name) => name !== "notes.md");
    expect(files.sort(), moment).toEqual(["big.txt", "children.cjs"]);
    await expect.poll(() => living.size, { ...PATIENT, message: `orphans ${moment}` }).toBe(0);
  }
  return { reached: steps.map(({ promise }) => promise), killAndCheck };
}

it(`SIGKILL at ${KILLS} moments of a turn leaves whole files, no process, and a session that goes on`, async () => {
  const rehearsal = await startTurn();
  const times = await Promise.all(rehearsal.reached);
  await rehearsal.killAndCheck("at the end");

  const moments = await fc.sample(fc.noBias(fc.tuple(fc.nat(times.length - 2), fc.nat(100))), {
    seed: 5,
    numRuns: KILLS,
  });
  const lane = async () => {
    for (let next = moments.pop(); next; next = moments.pop()) {
      const [step, percent] = next;
      const turn = await startTurn();
      await turn.reached[step];
      await delay(((times[step + 1] - times[step]) * percent) / 100);
      await turn.killAndCheck(`after ${percent}% of call ${step + 1}`);
    }
  };
  await Promise.all(Array.from({ length: AT_A_TIME }, lane));
}, 600_000);
