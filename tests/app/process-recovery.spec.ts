import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import Database from "better-sqlite3";
import { execa } from "execa";
import { repoRoot } from "../../scripts/toolchain/cache.mjs";
import { electronExecutable } from "../../scripts/toolchain/electron.ts";
import { type App, scratchFolder } from "../support/app.ts";
import { answers, ask, button, choose, prompts, region, send, test, transcript } from "./fixtures.ts";
import {
  ENDLESS_TREE,
  expectEnded,
  newWindow,
  sessionFiles,
  textsOf,
  treePids,
  workerPids,
} from "./process-helpers.ts";
import { BUG, readSource, SOURCE, shell } from "./sample-project.ts";

const RESTARTED = "The agent's process ended unexpectedly and was restarted. Every finished message was kept.";
const NEWER = "was written by a newer Kochab and is untouched. Update Kochab to open it.";

async function killWorker(app: App, message = RESTARTED): Promise<void> {
  const [worker] = await workerPids(app);
  process.kill(worker, "SIGKILL");
  await expect(app.page.getByText(message)).toBeVisible();
}

function setDatabaseVersion(dataDir: string, version: number): string {
  const path = join(dataDir, "kochab.db");
  const db = new Database(path);
  db.pragma(`user_version = ${version}`);
  db.close();
  return path;
}

test("a worker killed while idle comes back on its session and settings", async ({ start }) => {
  const app = await start({ flavour: "vllm", models: ["one", "two"], script: [{ text: "Before." }] });
  const { page, server } = app;
  await choose(page, "Model", "two");
  await ask(page, "first question", "Before.");

  await killWorker(app);
  await expect(answers(page)).toContainText("Before.");
  server.reply({ text: "After." });
  await ask(page, "second question", "After.");
  await expect(page.getByText(RESTARTED)).toBeHidden();
  expect(server.requests[1].model).toBe("two");
  expect(textsOf(server.requests[1])).toEqual(["first question", "Before.", "second question"]);
  expect(sessionFiles(app)).toHaveLength(1);
});

test("a worker killed in a stream loses only the unfinished reply, and Retry goes on", async ({ start }) => {
  const app = await start({ flavour: "vllm", script: [readSource, { text: "Half an answer", end: "hang" }] });
  const { page, server } = app;
  await send(page, "explain the discount");
  await expect(transcript(page)).toContainText("Half an answer");
  // A change made during a turn reaches the session file only when the turn ends.
  await choose(page, "Mode", "Benchmark");

  await killWorker(app);
  await server.requests[1].closed;
  await expect(button(page, "Mode: Benchmark")).toBeVisible();
  await expect(region(page, `Read ${SOURCE}`)).toBeVisible();
  await expect(transcript(page)).not.toContainText("Half an answer");
  server.reply({ text: "A whole answer." });
  await button(page, "Retry").click();
  await expect(answers(page)).toContainText("A whole answer.");
  await expect(prompts(page)).toHaveText(["explain the discount"]);
  expect(server.requests[2].messages).toEqual(server.requests[1].messages);
  expect(server.requests[2].messages.at(-1).text).toContain(BUG);
});

test("a worker killed in a command takes its processes along, and Retry does not run it again", async ({ start }) => {
  const app = await start({ flavour: "vllm", script: [shell(ENDLESS_TREE), { text: "It was interrupted." }] });
  const { page, server } = app;
  await send(page, "start the watcher");
  await button(page, "Allow").click();
  const pids = await treePids(page);

  await killWorker(app);
  await expectEnded(pids);
  await expect(region(page, /^Run node/)).toContainText("Interrupted");
  await button(page, "Retry").click();
  await expect(answers(page)).toContainText("It was interrupted.");
  expect(server.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "tool"]);
  expect(server.requests[1].messages[2].text).not.toContain("pids");
});

test("a torn last line costs nothing, now or after the next restart", async ({ start, launch }) => {
  const app = await start({ flavour: "vllm", script: [{ text: "One." }, { text: "Two." }, { text: "Three." }] });
  await ask(app.page, "first", "One.");
  await app.close();
  appendFileSync(sessionFiles(app)[0], '{"type":"message","id":"0badc0de","message":{"role":"us');

  for (const [prompt, answer] of [
    ["second", "Two."],
    ["third", "Three."],
  ]) {
    const reopened = await launch({ dataDir: app.dataDir });
    await expect(answers(reopened.page).first()).toContainText("One.");
    await ask(reopened.page, prompt, answer);
    await reopened.close();
  }
  expect(textsOf(app.server.requests[2])).toEqual(["first", "One.", "second", "Two.", "third"]);
});

test("a restart that cannot read its session says that, not that all was kept", async ({ start }) => {
  const app = await start({ flavour: "vllm", script: [{ text: "One." }] });
  await ask(app.page, "first", "One.");
  const [file] = sessionFiles(app);
  writeFileSync(file, "not a session\n");

  await killWorker(app, "could not be opened");
  expect(readFileSync(file, "utf8")).toBe("not a session\n");
});

test("a worker that keeps ending is given up", async ({ start }) => {
  const app = await start({ flavour: "vllm" });
  await expect(async () => {
    for (const pid of await workerPids(app)) process.kill(pid, "SIGKILL");
    await expect(app.page.getByText("The agent's process keeps ending")).toBeVisible({ timeout: 100 });
  }).toPass({ intervals: [100] });
  expect(await workerPids(app)).toEqual([]);
});

test("a page that crashes is loaded again, and its turn goes on meanwhile", async ({ start }) => {
  const app = await start({ flavour: "vllm", script: [{ text: "Half an answer", end: "hang" }] });
  await send(app.page, "explain the project");
  await expect(transcript(app.page)).toContainText("Half an answer");

  const window = await app.electronApp.browserWindow(app.page);
  await window.evaluate(async ({ webContents }) => {
    process.kill(webContents.getOSProcessId(), "SIGKILL");
    await new Promise((resolve) => webContents.once("did-finish-load", resolve));
  });
  // Playwright does not follow a page past its crash.
  const text = () => window.evaluate(({ webContents }) => webContents.executeJavaScript("document.body.innerText"));
  await expect.poll(text).toContain("Half an answer");
  expect(app.server.requests[0].closedEarly).toBe(false);
});

test("a database from a newer version is named at launch, and left as it is", async () => {
  const dataDir = scratchFolder("data");
  const path = setDatabaseVersion(dataDir, 999);
  const before = readFileSync(path);
  const stub = join(scratchFolder("stub"), "print-dialog.cjs");
  writeFileSync(stub, 'require("electron").dialog.showErrorBox = (_title, text) => console.log(text);');

  const args = ["--require", stub, repoRoot, ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  const env = { KOCHAB_DATA_DIR: dataDir, KOCHAB_DISCOVERY: "", ELECTRON_RUN_AS_NODE: undefined };
  const { exitCode, stdout } = await execa(await electronExecutable(), args, { env, reject: false });
  expect({ exitCode, stdout: stdout.trim() }).toEqual({ exitCode: 1, stdout: `${path} ${NEWER}` });
  expect(readFileSync(path)).toEqual(before);
});

test("a database that a newer version takes over meanwhile is named by the next window", async ({ start }) => {
  const app = await start({ flavour: "vllm" });
  setDatabaseVersion(app.dataDir, 999);
  const second = await newWindow(app);
  await expect(second.getByText(NEWER)).toBeVisible();
});
