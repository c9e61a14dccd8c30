import { test as base, expect, type Locator, type Page } from "@playwright/test";
import { type App, type LaunchOptions, launchApp } from "../support/app.ts";
import type { ScriptedServer, ScriptedServerOptions } from "../support/scripted-server/index.ts";
import { startLocalModel } from "./local-model.ts";
import { createSampleProject } from "./sample-project.ts";

interface Session extends App {
  server: ScriptedServer;
  workspace: string;
}

interface Fixtures {
  serve(options?: ScriptedServerOptions): Promise<ScriptedServer>;
  launch(options?: LaunchOptions): Promise<App>;
  /** A window on the sample project that has found a scripted server and chosen its model. */
  start(options?: ScriptedServerOptions): Promise<Session>;
}

/** Closes what a test started, and fails it if a window logged an error. */
export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async serve({}, use) {
    const servers: ScriptedServer[] = [];
    await use(async (options) => {
      const server = await startLocalModel(options);
      servers.push(server);
      return server;
    });
    await Promise.all(servers.map((server) => server.close()));
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  async launch({}, use) {
    const apps: App[] = [];
    await use(async (options) => {
      const app = await launchApp(options);
      apps.push(app);
      return app;
    });
    await Promise.all(apps.map((app) => app.close()));
    expect(apps.flatMap(({ errors }) => errors)).toEqual([]);
  },
  async start({ serve, launch }, use) {
    await use(async (options) => {
      const server = await serve(options);
      const workspace = createSampleProject();
      const app = await launch({ workspace, env: { KOCHAB_DISCOVERY: server.url } });
      await expect(app.page.getByRole("heading", { name: "What should we work on in checkout?" })).toBeVisible();
      return { ...app, server, workspace };
    });
  },
});

export function button(scope: Page | Locator, name: string | RegExp): Locator {
  return scope.getByRole("button", { name, exact: true });
}

export function region(scope: Page | Locator, name: string | RegExp): Locator {
  return scope.getByRole("region", { name, exact: true });
}

export const composer = (page: Page): Locator => page.getByRole("textbox", { name: "Prompt", exact: true });
export const transcript = (page: Page): Locator => region(page, "Conversation");
export const answers = (page: Page): Locator => page.getByRole("article", { name: "Answer" });
export const prompts = (page: Page): Locator => page.getByRole("article", { name: "Your prompt" });
export const approval = (page: Page): Locator => region(page, "Approval needed");
export const ring = (page: Page): Locator => button(page, /^Context and usage dashboard/);

export const changesPanel = (page: Page): Locator => page.getByRole("complementary", { name: "Changes" });

export async function send(page: Page, text: string): Promise<void> {
  await expect(button(page, "Send")).toBeVisible();
  await composer(page).fill(text);
  await composer(page).press("Enter");
}

/** Sends a prompt, and waits for the turn to end with an answer that holds `expected`. */
export async function ask(page: Page, text: string, expected: string): Promise<void> {
  await send(page, text);
  await expect(answers(page).last()).toContainText(expected);
  await expect(button(page, "Send")).toBeVisible();
}

/** Picks from one of the menus beneath the composer. */
export async function choose(page: Page, menu: string, item: string): Promise<void> {
  await button(page, new RegExp(`^${menu}: `)).click();
  await page
    .getByRole("menuitemradio")
    .filter({ has: page.getByText(item, { exact: true }) })
    .click();
  await expect(button(page, `${menu}: ${item}`)).toBeVisible();
}

export async function openDashboard(page: Page, tab: string): Promise<Locator> {
  if ((await ring(page).getAttribute("aria-expanded")) === "false") await ring(page).click();
  await page.getByRole("tab", { name: tab }).click();
  return page.getByRole("tabpanel", { name: tab });
}

export async function openSettings(page: Page): Promise<Locator> {
  await button(page, "Settings").click();
  return page.getByRole("dialog", { name: "Settings" });
}

/** The value beside a label in one of the dashboard's groups. */
export function figure(page: Page, group: string, label: string): Locator {
  return region(page, group).locator(`dt:text-is("${label}") + dd`);
}

export function count(value: number): string {
  return value.toLocaleString("en");
}
