import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { _electron, expect, type Locator, type Page } from "@playwright/test";
import { openDatabase } from "../../runtime/storage/database.ts";
import { savedRoutines, setNextTime } from "../../runtime/teammates/routines.ts";
import { runHistory, sendMessage } from "../../runtime/teammates/runs.ts";
import { removeTeammate } from "../../runtime/teammates/store.ts";
import { type App, appEnvironment, scratchFolder } from "../support/app.ts";
import { hire } from "../support/hire.ts";
import { CONTAINER, canRunTargets, startTargets } from "../support/targets.ts";
import { seriousFindings } from "./axe.ts";
import { answers, approval, button, composer, openSettings, prompts, region, send, test } from "./fixtures.ts";
import { closeWindow, connectWithKey, ENDLESS_TREE, expectEnded, treePids } from "./process-helpers.ts";
import { createSampleProject, shell } from "./sample-project.ts";

const APPEND = `node -e "require('fs').appendFileSync('ran.txt', 'x')"`;

const row = (page: Page, name: string): Locator => button(region(page, "Teammates"), new RegExp(`^${name}`));
const field = (scope: Locator, name: string): Locator => scope.getByLabel(name, { exact: true });
const inbox = (page: Page): Locator => page.getByRole("dialog", { name: "Inbox" });

/** A test's display has no notification service. */
async function notifications({ electronApp }: App) {
  const shown = await electronApp.evaluateHandle(({ Notification }) => {
    const shown = [];
    Notification.prototype.show = function () {
      shown.push(this);
    };
    return shown;
  });
  return {
    texts: () => shown.evaluate((all) => all.map(({ title, body }) => `${title}: ${body}`)),
    click: () => shown.evaluate((all) => void all.at(-1).emit("click")),
  };
}

function teammateWorkers({ electronApp }: App): Promise<number> {
  return electronApp.evaluate(({ app }) => app.getAppMetrics().filter(({ name }) => name === "Kochab teammate").length);
}

test("a teammate runs on schedule with its window closed, asks, survives a restart and finishes", async ({
  start,
  launch,
}) => {
  const app = await start({ script: [shell(APPEND), { text: "All 12 tests pass." }] });
  const { page, dataDir, workspace, server } = app;
  const notices = await notifications(app);
  await expect(region(page, "Teammates")).toBeHidden();

  const settings = await openSettings(page);
  await button(settings, "Teammates").click();
  await button(settings, "New teammate").click();
  await button(settings, "Save").click();
  await expect(settings.getByRole("alert")).toHaveText([/^Give a name/, /^Describe its job/]);
  await field(settings, "Name").fill("Tess");
  await field(settings, "Job").fill("Keep the tests green.");
  await field(settings, "Workspace").fill(join(workspace, "nowhere"));
  await button(settings, "Save").click();
  await expect(settings.getByRole("alert")).toContainText("nowhere");
  await app.answerDialogs(workspace);
  await button(settings, "Choose…").click();
  await expect(field(settings, "Workspace")).toHaveValue(workspace);
  expect(await seriousFindings(page, "teammate form")).toEqual([]);
  await button(settings, "Save").click();

  await field(settings, "Notes").fill("The slow suite is flaky.");
  await button(settings, "Save notes").click();
  await expect(button(settings, "Save notes")).toBeHidden();
  await button(settings, "Add routine").click();
  await field(settings, "What to do").fill("Run the tests.");
  await settings.getByRole("checkbox", { name: "Fri" }).uncheck();
  expect(await seriousFindings(page, "routine form")).toEqual([]);
  await button(settings, "Save").click();
  await expect(settings.getByRole("article", { name: /^Mon, Tue, Wed, Thu at 9:00/ })).toContainText("Next run:");

  await closeWindow(app, page);
  const db = openDatabase(dataDir);
  expect(await teammateWorkers(app)).toBe(0);
  setNextTime(db, savedRoutines(db)[0].id, Date.now() + 200);
  await expect.poll(notices.texts).toEqual(["Tess: Needs your approval to go on."]);
  expect(server.requests[0].system).toMatch(/Keep the tests green\.[\s\S]*The slow suite is flaky\./);
  const opened = app.electronApp.waitForEvent("window");
  await notices.click();
  await expect(approval(inbox(await opened))).toContainText("ran.txt");
  db.close();
  await app.close();
  expect(existsSync(join(workspace, "ran.txt"))).toBe(false);

  const again = await launch({ dataDir, env: { KOCHAB_DISCOVERY: server.url } });
  await expect(row(again.page, "Tess")).toContainText("Needs you");
  await row(again.page, "Inbox").click();
  await button(approval(inbox(again.page)), "Allow").click();
  await expect(inbox(again.page)).toContainText("Nothing waits for you");
  await again.page.keyboard.press("Escape");
  await expect(row(again.page, "Tess")).toHaveAccessibleName(/Idle 1 unread/);
  expect(readFileSync(join(workspace, "ran.txt"), "utf8")).toBe("x");
  await expect.poll(() => teammateWorkers(again)).toBe(0);

  await row(again.page, "Tess").click();
  await expect(answers(again.page)).toHaveText("All 12 tests pass.");
  await expect(row(again.page, "Tess")).not.toContainText("unread");
  await button(again.page, "Routines and notes").click();
  await button(again.page, /^History/).click();
  await expect(again.page.getByRole("list", { name: "History" })).toContainText("DoneAll 12 tests pass.");
  await button(again.page, "Pause").click();
  await expect(again.page.getByText("Paused")).toBeVisible();
  expect(await seriousFindings(again.page, "routines and notes")).toEqual([]);
});

test("a teammate's conversation streams, queues and stops, and neither a quit nor a move cuts it short unasked", async ({
  start,
}) => {
  const app = await start({
    script: [{ text: "Looking into it", end: "hang" }, shell(ENDLESS_TREE), { text: "Still here." }],
  });
  const { page, dataDir, workspace, electronApp } = app;
  const db = openDatabase(dataDir);
  hire(db, "Tess", workspace);
  db.close();
  await row(page, "Tess").click();
  await expect(page.getByRole("heading", { name: "Tess is ready" })).toBeVisible();

  await send(page, "What broke?");
  await expect(region(page, "Conversation")).toContainText("Looking into it");
  await expect(row(page, "Tess")).toContainText("Working");
  for (const text of ["Never mind", "Start the server"]) {
    await composer(page).fill(text);
    await composer(page).press("Enter");
    await expect(page.getByRole("list", { name: "Waiting their turn" })).toContainText(text);
  }
  await button(page, "Take out of the queue").first().click();
  await button(page, "Stop").click();
  await expect(approval(page)).toBeVisible();
  await button(approval(page), "Allow").click();
  const pids = await treePids(page);
  await expect(prompts(page)).toHaveText(["What broke?", "Start the server"]);

  await app.answerQuestions(1);
  await electronApp.evaluate(({ app }) => app.quit());
  expect(await app.questions()).toEqual([["A teammate is still working.", "Stop and quit", "Keep running"]]);
  const moved = scratchFolder("moved");
  await app.answerDialogs(moved);
  const move = () => page.evaluate(() => window.desktop.moveData());
  expect(await move()).toMatchObject({ problem: { code: "teammatesWorking" } });

  await button(page, "Stop").click();
  await expectEnded(pids);
  expect(await move()).toEqual({ status: "moved" });
  await expect(page.getByRole("heading", { name: /What should we work on/ })).toBeVisible();
  await row(page, "Tess").click();
  await expect(prompts(page)).toHaveCount(2);
  await send(page, "Are you there?");
  await expect(answers(page).last()).toHaveText("Still here.");
  expect([moved, dataDir].map((folder) => existsSync(join(folder, "teammates")))).toEqual([true, false]);

  await button(page, "Files").click();
  await expect(page.getByRole("treeitem", { name: "package.json" })).toBeVisible();
  await button(page, "Routines and notes").click();
  await button(page.getByRole("dialog"), "Edit").click();
  await button(page, "Remove teammate").click();
  await button(page, "Delete its conversation and notes").click();
  await expect(page.getByText("No teammates yet")).toBeVisible();
  const quit = electronApp.waitForEvent("close");
  await closeWindow(app, page);
  await quit;
});

test("one inbox takes a choice, a proposed routine and a failure, with one notification each", async ({ start }) => {
  const app = await start({
    script: [
      { calls: [{ name: "schedule_routine", args: { prompt: "Check the links.", everyMinutes: 120 } }] },
      { calls: [{ name: "ask_choice", args: { question: "Which site?", options: ["Docs", "Blog"] } }] },
      { text: "The blog it is." },
    ],
  });
  const { page, dataDir, workspace, server } = app;
  const notices = await notifications(app);
  const db = openDatabase(dataDir);
  sendMessage(db, hire(db, "Lin", workspace), "Watch the links.");
  await expect.poll(notices.texts).toHaveLength(2);
  sendMessage(db, hire(db, "Max", workspace, { url: server.url, id: "absent" }), "Hello");
  await expect
    .poll(notices.texts)
    .toEqual(["Lin: Proposes a routine.", "Lin: Has a question for you.", "Max: A run has failed."]);
  await expect(row(page, "Max")).toContainText("Failed");

  await notices.click();
  await expect(inbox(page).getByRole("article")).toHaveCount(3);
  expect(await seriousFindings(page, "inbox")).toEqual([]);
  await expect(region(page, "Proposed routine")).toContainText("Every 2 hours");
  await button(inbox(page), "Add routine").click();
  await button(inbox(page), "Blog").click();
  await button(inbox(page), "Dismiss").click();
  await expect(inbox(page).getByRole("article")).toHaveCount(0);
  await page.keyboard.press("Escape");
  await row(page, "Lin").click();
  await expect(answers(page)).toHaveText("The blog it is.");
  expect(server.requests.at(-1).messages.at(-1).text).toContain("Blog");
  expect(savedRoutines(db)).toMatchObject([{ prompt: "Check the links.", schedule: { everyMinutes: 120 } }]);
  db.close();

  await row(page, "Max").click();
  await expect(prompts(page)).toHaveText("Hello");
  await expect(region(page, "Conversation").getByRole("alert")).toContainText("absent");
  expect(await seriousFindings(page, "conversation")).toEqual([]);
});

test("Run now starts a routine, and is refused only while that run lasts", async ({ start }) => {
  const { page, dataDir, workspace, server } = await start({ script: [{ text: "Looking", end: "hang" }] });
  const db = openDatabase(dataDir);
  hire(db, "Tess", workspace);
  db.close();
  await row(page, "Tess").click();
  await button(page, "Routines and notes").click();
  const settings = page.getByRole("dialog", { name: "Settings" });
  await button(settings, "Add routine").click();
  await field(settings, "What to do").fill("Run the tests.");
  await button(settings, "Save").click();
  await button(settings, "Run now").click();
  await expect.poll(() => server.requests.length).toBe(1);
  await expect(settings.getByRole("article")).toContainText("Running");
  await button(settings, "Run now").click();
  await expect(settings.getByRole("alert")).toContainText("has not ended");
  await server.close();
  await expect(settings.getByRole("alert")).toBeHidden();
});

test("started at login, Kochab runs teammates with no window, and ends with the last of them", async ({ start }) => {
  test.skip(process.platform !== "linux", "Elsewhere this would change the real user's login items");
  const app = await start({ script: [{ text: "Good morning." }] });
  const { page, dataDir, workspace } = app;
  await button(await openSettings(page), "Teammates").click();
  await page.getByRole("switch", { name: "Start at login" }).click();
  await expect(page.getByRole("switch", { name: "Start at login" })).toBeChecked();
  await app.close();

  const entry = readFileSync(join(dataDir, "home", ".config", "autostart", "kochab.desktop"), "utf8");
  const [executablePath, ...args] = Array.from(entry.matchAll(/"(.*?)"/g), ([, word]) => word);
  const db = openDatabase(dataDir);
  const id = hire(db, "Tess", workspace);
  sendMessage(db, id, "Hello");
  const atLogin = await _electron.launch({
    executablePath,
    args: [...args, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])],
    env: appEnvironment(dataDir),
  });
  try {
    await expect.poll(() => runHistory(db, id, null)).toMatchObject([{ state: "done", result: "Good morning." }]);
    expect(atLogin.windows()).toEqual([]);
    const quit = atLogin.waitForEvent("close");
    removeTeammate(db, id);
    await quit;
  } finally {
    db.close();
    await atLogin.close();
  }
});

test("a teammate works in a container of its own, which goes with it", async ({ serve, launch }) => {
  test.skip(!canRunTargets, "It needs Podman");
  const targets = await startTargets();
  try {
    // A host that is not listed is never looked up.
    const script = [shell("echo inside > made.txt; wget -qO- http://docs.example.test/"), { text: "It was refused." }];
    const server = await serve({ script });
    const workspace = createSampleProject();
    const { page } = await launch({ workspace, env: { ...targets.env, KOCHAB_DISCOVERY: server.url } });
    await expect(page.getByRole("heading", { name: /What should we work on/ })).toBeVisible();
    const settings = await openSettings(page);
    await button(settings, "Teammates").click();
    await button(settings, "New teammate").click();
    await field(settings, "Name").fill("Box");
    await field(settings, "Job").fill("Read the docs.");
    await settings.getByRole("radio", { name: "Container" }).check();
    await field(settings, "Engine").selectOption("Podman");
    await field(settings, "Image").fill(CONTAINER.image);
    await button(settings, "Save").click();
    await button(settings, "Add routine").click();
    await field(settings, "What to do").fill("Fetch them.");
    await button(settings, "Save").click();
    await button(settings, "Open conversation").click();
    await expect(page.getByRole("heading", { name: "Box is ready" })).toBeVisible();

    await button(page, "Files").click();
    await expect(page.getByRole("complementary", { name: "Files" })).toContainText("is empty");
    await button(page, "Routines and notes").click();
    await button(settings, "Run now").click();
    await button(settings, "Open conversation").click();
    await expect(answers(page)).toHaveText("It was refused.");
    await expect(page.getByRole("treeitem")).toHaveText(["made.txt"]);
    await expect(button(page, "Allow this host")).toHaveCount(1);
    await row(page, "Inbox").click();
    await button(inbox(page), "Allow this host").click();
    await expect(inbox(page)).toContainText("Nothing waits for you");
    await page.keyboard.press("Escape");
    await expect(button(page, "Allow this host")).toBeHidden();
    await button(page, "Routines and notes").click();
    await button(settings, "Edit").click();
    await expect(settings.getByRole("listitem")).toHaveText(["docs.example.test"]);
    await button(settings, "Remove teammate").click();
    await button(settings, /container files$/).click();
    await expect(page.getByText("No teammates yet")).toBeVisible();
    expect(await targets.podman("ps", "--all", "--quiet")).toBe("");
    await page.keyboard.press("Escape");
    await expect(page.getByRole("treeitem", { name: "package.json" })).toBeVisible();
  } finally {
    await targets.close();
  }
});

test("a teammate gets the saved key, and a quit ends its command and leaves the run for the next start", async ({
  serve,
  launch,
}) => {
  const server = await serve({ apiKey: "s3cret", script: [shell(ENDLESS_TREE)] });
  const workspace = createSampleProject();
  const app = await launch({ workspace });
  const { page, dataDir } = app;
  await connectWithKey(page, server.url, "s3cret");
  const db = openDatabase(dataDir);
  const id = hire(db, "Tess", workspace, { url: server.url, id: "m" });
  sendMessage(db, id, "Start the server");
  await row(page, "Tess").click();
  await button(approval(page), "Allow").click();
  const pids = await treePids(page);

  const quit = app.electronApp.waitForEvent("close");
  await app.electronApp.evaluate(({ app }) => app.quit());
  await quit;
  await expectEnded(pids);
  expect(runHistory(db, id, null)).toMatchObject([{ endedAt: null, crashes: 0 }]);
  db.close();
});
