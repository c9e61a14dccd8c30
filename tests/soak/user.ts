// Plays turns through the window, as a user would.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, type Page } from "@playwright/test";
import { conversation } from "../../src/i18n/en/conversation.ts";
import { answers, button, choose, send, transcript } from "../app/fixtures.ts";
import { workerPids } from "../app/process-helpers.ts";
import { shell } from "../app/sample-project.ts";
import type { App } from "../support/app.ts";
import { FAILURES, HICCUPS, STEPS, type Turn } from "./plan.ts";
import { modelName, type Servers } from "./servers.ts";

/** Kochab gives up on a worker that ends five times in 30 s. */
const KILL_GAP_MS = 8000;
const THINKING = "The totals may be off, so I should look first. The cause is probably the shipping rule. ".repeat(6);

const sidebar = (page: Page) => page.getByRole("navigation", { name: "Projects and sessions" });

export async function openSession(page: Page, { title, lastText }: { title: string; lastText: string }): Promise<void> {
  const row = button(sidebar(page), new RegExp(`^${title}`));
  const more = button(sidebar(page), /^Show \d+ more/);
  await expect(row.or(more).first()).toBeVisible();
  if (!(await row.isVisible())) await more.click();
  await row.click();
  await expect(transcript(page)).toContainText(lastText);
}

export class User {
  /** With the last answer that each was given. */
  readonly sessions: { title: string; lastText: string }[] = [];
  /** Of commands that would never end by themselves, and of killed workers. */
  readonly doomedPids: number[] = [];
  readonly #app: App;
  readonly #servers: Servers;
  readonly #workspace: string;
  #session: User["sessions"][number] | undefined;
  #killedAt = 0;

  constructor(app: App, servers: Servers, workspace: string) {
    this.#workspace = workspace;
    this.#app = app;
    this.#servers = servers;
  }

  async newSession(): Promise<void> {
    const { page } = this.#app;
    // A session that is not listed yet has a row of the same name.
    await button(sidebar(page), "New session").first().click();
    await expect(page.getByRole("heading", { name: /^What should we work on/ })).toBeVisible();
    this.#session = undefined;
  }

  /** Whatever goes wrong in it, a turn ends with its answer on the screen. */
  async play(turn: Turn, n: number): Promise<void> {
    const { page } = this.#app;
    await this.#prepare(turn);
    const { trouble, thinks } = turn;
    const title = `Turn ${n}:`;
    const lastText = `Answer ${n}.`;
    const thought = thinks ? { thinking: THINKING } : {};
    const steps = turn.steps.map((step) => ({ ...thought, ...STEPS[step](n) }));
    const answer = { ...thought, text: `${lastText} The **totals** hold:\n\n\`\`\`js\norder${n}(cart);\n\`\`\`` };
    const ask = (script) => {
      this.#servers.play(script);
      return send(page, `${title} check the orders, 并核对运费。`);
    };

    if (!trouble) await ask([...steps, answer]);
    else if ("hiccup" in trouble) await ask([...steps, HICCUPS[trouble.hiccup], answer]);
    else {
      if ("failure" in trouble) {
        await ask([...steps, FAILURES[trouble.failure]]);
        // An earlier turn's message may still be on the screen.
        await expect.poll(() => this.#servers.hasReachedEnd).toBe(true);
        await expect(button(page, "Send")).toBeVisible();
        await expect(page.getByRole("alert").last()).toBeVisible();
      } else await this.#interrupt(trouble, n, (last) => ask([...steps, last]));
      await expect(button(page, "Send")).toBeVisible();
      this.#servers.play([answer]);
      if (await button(page, "Retry").isVisible()) await button(page, "Retry").click();
      else await ask([answer]);
    }
    await expect(answers(page).last()).toContainText(lastText);
    await expect(button(page, "Send")).toBeVisible();

    this.#session ??= this.sessions[this.sessions.push({ title, lastText }) - 1];
    this.#session.lastText = lastText;
  }

  async #prepare({ session, mode, model, size }: Turn): Promise<void> {
    const { page, electronApp } = this.#app;
    if (session === "new") await this.newSession();
    else if (session !== undefined && this.sessions.length > 0) {
      this.#session = this.sessions[session % this.sessions.length];
      await openSession(page, this.#session);
    }
    if (mode) await choose(page, "Mode", conversation.mode[mode].name);
    if (model) await choose(page, "Model", modelName(...model));
    if (size)
      await electronApp.evaluate(({ BrowserWindow }, s) => BrowserWindow.getAllWindows()[0].setSize(...s), size);
  }

  async #interrupt({ by, when, afterMs }, n: number, askUpTo): Promise<void> {
    const { page } = this.#app;
    if (by === "kill") await sleep(Math.max(0, this.#killedAt + KILL_GAP_MS - Date.now()));
    const [worker] = await workerPids(this.#app);
    if (when === "command") {
      const idsFile = join(this.#workspace, "ids");
      await askUpTo(shell("node tree.cjs"));
      await button(page, "Allow").click();
      await expect.poll(() => existsSync(idsFile)).toBe(true);
      this.doomedPids.push(...readFileSync(idsFile, "utf8").split(" ").map(Number));
      rmSync(idsFile);
    } else {
      await askUpTo({ thinking: `Pondering ${n}`, end: "hang" });
      if (when === "anyTime") await sleep(afterMs);
      else await expect(transcript(page)).toContainText(`Pondering ${n}`);
    }
    if (by === "stop") await button(page, "Stop").click();
    else {
      process.kill(worker, "SIGKILL");
      this.#killedAt = Date.now();
      this.doomedPids.push(worker);
      await expect(page.getByText("ended unexpectedly and was restarted")).toBeVisible();
    }
    await expect(button(page, "Send")).toBeVisible();
    this.#servers.noteInterruption();
  }
}
