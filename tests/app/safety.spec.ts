import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { isRunning } from "../support/processes.ts";
import {
  answers,
  approval,
  ask,
  button,
  choose,
  openSettings,
  prompts,
  region,
  ring,
  send,
  test,
  transcript,
} from "./fixtures.ts";
import { createSampleProject, editSource, FIX, SHELL, SOURCE, shell } from "./sample-project.ts";

const APPEND = `node -e "fs.appendFileSync('runs.txt', 'x')"`;
const done = (text = "Done.") => ({ text });
const read = (workspace, path) => readFileSync(join(workspace, path), "utf8");

async function openPermissions(page) {
  const settings = await openSettings(page);
  await button(settings, "Permissions").click();
  await expect(settings).toContainText("Approvals are not a sandbox");
  return settings;
}

test("Ask asks before an edit, Full asks nothing, and a new launch is not in Full", async ({ start, launch }) => {
  const app = await start({
    models: ["qwen3-coder-30b-a3b-instruct-q4_k_m"],
    script: [editSource, done("Edited."), shell(APPEND), done()],
  });
  const { page, workspace, dataDir } = app;
  await choose(page, "Approvals", "Ask");
  await send(page, "Fix it");
  await expect(approval(page)).toContainText("Change this file?");
  await expect(button(page, /^Always allow/)).toBeHidden();
  expect(read(workspace, SOURCE)).not.toContain(FIX);
  await button(page, "Allow").click();
  await expect(answers(page)).toContainText("Edited.");
  expect(read(workspace, SOURCE)).toContain(FIX);

  await choose(page, "Approvals", "Full");
  await ask(page, "Run it", "Done.");
  expect(read(workspace, "runs.txt")).toBe("x");

  await choose(page, "Mode", "Quantum Collapse");
  await page.setViewportSize({ width: 800, height: 600 });
  for (const menu of ["Agent or Chat", "Model", "Reasoning", "Mode", "Approvals"]) {
    await expect(button(page, new RegExp(`^${menu}: `))).toBeInViewport({ ratio: 1 });
  }
  await app.close();
  const next = await launch({ dataDir });
  await expect(prompts(next.page).last()).toBeVisible();
  await expect(button(next.page, "Approvals: Balanced")).toBeVisible();
});

test("a command that is always allowed runs unasked until its grant is revoked", async ({ start }) => {
  const { page, workspace } = await start({ script: [shell(APPEND), shell(APPEND), done(), shell(APPEND)] });
  await send(page, "Run it twice");
  await button(page, "Always allow this command in this project").click();
  await expect(answers(page)).toContainText("Done.");
  expect(read(workspace, "runs.txt")).toBe("xx");

  const settings = await openPermissions(page);
  await button(region(region(settings, "Always allowed"), "checkout"), `Revoke ${APPEND}`).click();
  await expect(settings).not.toContainText(APPEND);
  await expect(settings.getByLabel("Shell for commands")).toHaveCount(process.platform === "win32" ? 1 : 0);
  await button(settings, "Close").click();
  await send(page, "Again");
  await expect(approval(page)).toContainText(APPEND);
  expect(read(workspace, "runs.txt")).toBe("xx");
});

test("rules tighten Full until they are removed", async ({ start }) => {
  const { page, workspace, server } = await start({ script: [editSource, shell(APPEND), done()] });
  await choose(page, "Approvals", "Full");
  const settings = await openPermissions(page);
  const pattern = settings.getByLabel("Command or path");
  await pattern.fill("  ");
  await expect(button(settings, "Add")).toBeDisabled();
  await pattern.fill("node*runs.txt");
  await pattern.press("Enter");
  await expect(region(settings, "checkout").getByRole("listitem")).toHaveText(/^Asknode\*runs\.txt/);
  await settings.getByLabel("Effect").selectOption("Deny");
  await settings.getByLabel("Applies to").selectOption("All projects");
  await pattern.fill("src/*.js");
  await button(settings, "Add").click();
  await expect(region(settings, "All projects").getByRole("listitem")).toHaveText(/^Denysrc/);
  await button(settings, "Close").click();

  await send(page, "Fix it");
  await expect(approval(page)).toContainText("One of your rules asks about it");
  await expect(button(page, /^Always allow/)).toBeHidden();
  await button(page, "Deny").click();
  await expect(answers(page)).toContainText("Done.");
  expect(read(workspace, SOURCE)).not.toContain(FIX);
  expect(existsSync(join(workspace, "runs.txt"))).toBe(false);

  await button(await openPermissions(page), "Remove src/*.js").click();
  await expect(region(settings, "All projects")).toBeHidden();
  await button(settings, "Close").click();
  server.reply(editSource, done("Edited."));
  await ask(page, "Fix it now", "Edited.");
  expect(read(workspace, SOURCE)).toContain(FIX);
});

test("a write that cannot be undone says so first", async ({ start }) => {
  const { page, workspace, dataDir } = await start({ script: [editSource] });
  writeFileSync(join(dataDir, "checkpoints"), "a file where the store should be");
  await send(page, "Fix it");
  await expect(approval(page)).toContainText("Kochab cannot undo this");
  expect(read(workspace, SOURCE)).not.toContain(FIX);
});

test("only a window in the background calls the user back to a card", async ({ start }) => {
  const { page, electronApp } = await start({ script: [shell("node -v"), shell("node -p 1")] });
  // A test's display has no window manager and no notification service.
  const system = await electronApp.evaluateHandle(({ BrowserWindow, Notification }) => {
    const system = { focused: true, focusChecks: 0, shown: [], calls: [] };
    const [window] = BrowserWindow.getAllWindows();
    window.isFocused = () => ++system.focusChecks && system.focused;
    window.flashFrame = (on) => system.calls.push(`flash ${on}`);
    window.show = () => system.calls.push("show") && window.emit("focus");
    Notification.prototype.show = function () {
      system.shown.push(this);
    };
    return system;
  });
  const shown = () => system.evaluate(({ shown }) => shown.map(({ title, body }) => [title, body]));

  await send(page, "Run both");
  await expect.poll(() => system.evaluate(({ focusChecks }) => focusChecks)).toBe(1);
  expect(await shown()).toEqual([]);
  await system.evaluate((system) => void Object.assign(system, { focused: false }));
  await button(page, "Allow").click();
  await expect.poll(shown).toEqual([["Approval needed in checkout", "Run this command?"]]);
  await system.evaluate(({ shown }) => shown[0].emit("click"));
  expect(await system.evaluate(({ calls }) => calls)).toEqual(["flash true", "show", "flash false"]);
});

test("a folder's own extension runs only once the folder is trusted", async ({ serve, launch }) => {
  const server = await serve();
  const workspace = createSampleProject();
  const mark = join(workspace, "loaded.txt");
  mkdirSync(join(workspace, ".pi", "extensions"), { recursive: true });
  writeFileSync(
    join(workspace, ".pi", "extensions", "mark.js"),
    `import fs from "node:fs"; export default () => fs.writeFileSync(${JSON.stringify(mark)}, "");`,
  );
  const { page } = await launch({ workspace, env: { KOCHAB_DISCOVERY: server.url } });
  const banner = page.getByRole("status").filter({ hasText: "which can run code" });
  await button(banner, "Don't trust").click();
  await expect(banner).toBeHidden();

  const folder = region(await openPermissions(page), "This folder");
  await expect(folder).toContainText("Not trusted");
  expect(existsSync(mark)).toBe(false);
  await button(folder, "Trust").click();
  await expect(folder).toContainText("Trusted:");
  expect(existsSync(mark)).toBe(true);
});

test("a background command shows its live output, and Stop ends it", async ({ start }) => {
  const background = (command) => ({ calls: [{ name: SHELL, args: { command, background: true } }] });
  const { page, workspace } = await start({
    script: [background(`node -e "process.exit(3)"`), background("node serve.cjs"), done()],
  });
  writeFileSync(
    join(workspace, "serve.cjs"),
    `const fs = require("node:fs");
    console.log("pid " + process.pid);
    fs.watch("src", (_event, name) => console.log("rebuilt " + name));`,
  );
  await choose(page, "Approvals", "Full");
  await expect(button(page, /^Background commands/)).toBeHidden();
  await ask(page, "Start the dev server", "Done.");
  await button(page, "Background commands: 1 running").click();
  const list = page.getByRole("dialog", { name: "Background commands" });
  const job = region(list, "node serve.cjs");
  await expect(region(list, /process\.exit/)).toContainText("Exited with");
  await expect(job).toContainText(/pid \d+/);
  const pid = Number(/pid (\d+)/.exec(await job.innerText())[1]);
  writeFileSync(join(workspace, "src", "later.js"), "");
  await expect(job).toContainText("rebuilt later.js");

  expect(isRunning(pid)).toBe(true);
  await button(job, "Stop").click();
  await expect(job).toContainText("Stopped");
  await expect.poll(() => isRunning(pid)).toBe(false);
  await expect(button(page, "Background commands: 2 ended")).toBeVisible();
});

test("the status row shows how much of the prompt llama.cpp has read", async ({ start }) => {
  const { page } = await start({ script: [{ end: "hang" }] });
  await send(page, "Fix the failing test");
  const bar = page.getByRole("progressbar", { name: "Reading the prompt" });
  await expect(bar).toHaveAttribute("aria-valuenow", "100");
  await button(page, "Stop").click();
  await expect(bar).toBeHidden();
});

test("a window that turns out smaller is adopted, and the transcript says so", async ({ start }) => {
  const claim = { status: 200, body: { default_generation_settings: { n_ctx: 32_768, params: {} }, total_slots: 1 } };
  const names = ["a.py", "b.py", "c.py"];
  const { page, workspace } = await start({
    contextWindow: 8192,
    intercept: ({ path }) => (path === "/props" ? claim : undefined),
    script: [...names.map((path) => ({ calls: [{ name: "read", args: { path } }] })), done()],
  });
  const lines = Array.from({ length: 450 }, (_, line) => `value_${line} = ${line}`).join("\n");
  for (const name of names) writeFileSync(join(workspace, name), lines);
  await expect(ring(page)).toContainText("32,768");
  await ask(page, "Read the three files", "Done.");
  await expect(transcript(page)).toContainText("The server's window is 8,192 tokens.");
  await expect(ring(page)).toContainText("8,192");
});
