import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "@playwright/test";
import { button, composer, openDashboard, ring, transcript } from "../../../tests/app/fixtures.ts";
import { scratchFolder } from "../../../tests/support/app.ts";
import type { Reply } from "../../../tests/support/scripted-server/index.ts";
import { sourceLines } from "../material.ts";
import { now } from "../sampling.ts";
import { answer, type Desk, openStored, untilReady } from "./desk.ts";
import { type Sight, type Timing, timed } from "./stopwatch.ts";

/** One go at a case, in the session "Long". */
export interface Go extends Desk {
  page: Page;
  /** 1 or 10. */
  scale: number;
  /** No other go has it. */
  seed: number;
}

interface Case {
  feature: string;
  /** At scale 1. */
  input: string;
  run(go: Go): Promise<Timing>;
}

const ROW = "[data-row]";
export const LINES = 200;

const lastWords = ({ seed }: Go): string => `That ends part ${seed}.`;
const click = (page: Page, target: Locator, sight: Sight): Promise<Timing> => timed(page, () => target.click(), sight);

/** Times a prompt from its Enter, and leaves the window idle. */
async function turn(go: Go, replies: Reply[], end: Parameters<typeof timed>[2], prompt = "Go on."): Promise<Timing> {
  const { page, server } = go;
  server.reply(...replies);
  await composer(page).fill(prompt);
  const timing = await timed(page, () => page.keyboard.press("Enter"), end);
  await page.locator('[data-part=send][aria-label="Send"]').waitFor();
  return timing;
}

function ask(go: Go, ...steps: Reply[]): Promise<Timing> {
  return turn(go, [...steps, { text: lastWords(go) }], ['article[aria-label="Answer"]', lastWords(go)]);
}

async function writeFiles(go: Go, count = 5 * go.scale, content = "// To do.\n"): Promise<Timing> {
  const paths = Array.from({ length: count }, (_, index) => `src/${go.seed}/part${index}.ts`);
  const timing = await ask(go, { calls: paths.map((path) => ({ name: "write", args: { path, content } })) });
  // A refused call would be quick.
  await go.page
    .locator(ROW)
    .last()
    .getByText(new RegExp(`^${count} files? changed`))
    .waitFor();
  return timing;
}

/** Times the opening of what `toggle` shows, and closes it again. */
async function peek(page: Page, toggle: Locator, sight: Sight): Promise<Timing> {
  const timing = await click(page, toggle, sight);
  await toggle.click();
  return timing;
}

async function dashboard({ page }: Go, tab: string, words: string): Promise<Timing> {
  await openDashboard(page, tab);
  await ring(page).click();
  return peek(page, ring(page), ["[role=tabpanel]:not([inert])", words]);
}

async function preview({ page }: Go, name: string, words: string): Promise<Timing> {
  await button(page, "Files").click();
  await page.locator("aside input").fill(name);
  const timing = await click(page, page.locator(`[role=treeitem] [title="${name}"]`), ["aside section", words]);
  await page.keyboard.press("Escape");
  await button(page, "Files").click();
  return timing;
}

async function exportAs({ app, page }: Go, format: string): Promise<Timing> {
  const file = join(scratchFolder("export"), "session");
  await app.answerDialogs(file);
  await page.locator('nav button[title="Long"]').click({ button: "right" });
  const item = page.getByRole("menuitem", { name: `Export as ${format}…` });
  return timed(
    page,
    () => item.click(),
    async () => {
      while (!statSync(file, { throwIfNoEntry: false })?.size) await sleep(2);
      return now();
    },
  );
}

/** In order: those that leave the session as it is come first, and the Changes panel shows the turns before it. */
export const CASES: Case[] = [
  {
    feature: "Resume a session",
    input: "200 messages",
    async run({ page }) {
      await openStored(page, "Other");
      return openStored(page, "Long");
    },
  },
  {
    feature: "Search, key to hits",
    input: "50 sessions",
    async run({ page }) {
      await button(page, "Search sessions").click();
      await page.getByRole("combobox").fill("ledgerz");
      await page.getByText("No message holds all of these words.").waitFor();
      const timing = await timed(page, () => page.keyboard.press("Backspace"), ["[role=listbox]", "ledger"]);
      await page.keyboard.press("Escape");
      return timing;
    },
  },
  {
    feature: "Find, from Ctrl+F to the count",
    input: "200 messages",
    async run({ page }) {
      await openStored(page, "Other");
      await openStored(page, "Long");
      const type = async (): Promise<void> => {
        await page.keyboard.press("Control+F");
        await page.locator("search input").fill("ledger");
      };
      const timing = await timed(page, type, ["search output", " of "]);
      await page.locator("search input").fill("");
      await page.keyboard.press("Escape");
      await transcript(page).press("End");
      return timing;
    },
  },
  { feature: "Export as Markdown", input: "200 messages", run: (go) => exportAs(go, "Markdown") },
  { feature: "Export as HTML", input: "200 messages", run: (go) => exportAs(go, "HTML") },
  {
    feature: "Send, to the prompt painted",
    input: "200 messages",
    run: (go) => turn(go, [{ text: "Yes." }], ["[data-part=prompt]", `${go.seed}?`], `Is this part ${go.seed}?`),
  },
  {
    feature: "Send, to the request",
    input: "200 messages",
    run(go) {
      const earlier = go.server.requests.length;
      return turn(go, [{ text: "Yes." }], async () => {
        while (go.server.requests.length === earlier) await sleep(5);
        return go.server.requests[earlier]?.receivedAt ?? NaN;
      });
    },
  },
  {
    feature: "A whole reply, at full speed",
    input: "900 tokens",
    run(go) {
      const parts = Array.from({ length: 3 * go.scale }, (_, part) => answer(go.seed + part));
      return turn(go, [{ text: [...parts, lastWords(go)].join("\n\n"), chunkChars: 4 }], [ROW, lastWords(go)]);
    },
  },
  {
    feature: "A turn that writes a long file",
    input: `${LINES} lines`,
    run: (go) => writeFiles(go, 1, sourceLines(go.seed, LINES * go.scale).join("\n")),
  },
  {
    feature: "Open a result's card",
    input: "50 lines",
    async run(go) {
      // Ten times the whole file would be cut to a result's 12,000 tokens.
      await ask(go, { calls: [{ name: "read", args: { path: "long.ts", limit: 50 * go.scale } }] });
      const card = go.page.locator("[data-part=card] > button").last();
      return click(go.page, card, ["[data-part=card]", "export function"]);
    },
  },
  { feature: "The dashboard", input: "200 messages", run: (go) => dashboard(go, "Overview", "Current run") },
  { feature: "The inspector", input: "200 messages", run: (go) => dashboard(go, "Inspector", "Exact text") },
  {
    feature: "/compact",
    input: "200 messages",
    async run(go) {
      await ask(go, { calls: [{ name: "read", args: { path: "long.ts" } }] });
      await ask({ ...go, seed: -go.seed });
      return turn(go, [], [ROW, " tokens"], "/compact ");
    },
  },
  {
    feature: "The Files panel",
    input: "100 files",
    run: ({ page }) => peek(page, button(page, "Files"), ["aside", "file0.ts"]),
  },
  { feature: "Preview code", input: `${LINES} lines`, run: (go) => preview(go, "long.ts", "export function") },
  { feature: "Preview Markdown", input: "3,000 tokens", run: (go) => preview(go, "long.md", "Step 1.") },
  {
    feature: "The Branches panel",
    input: "200 messages",
    run: ({ page }) => peek(page, button(page, "Branches"), ["aside", "Current"]),
  },
  { feature: "A turn that writes many files", input: "5 files", run: writeFiles },
  {
    feature: "The Changes panel",
    input: "3 turns of 5 files",
    run: ({ page }) => peek(page, button(page, /^Changes/), ["aside", "part0.ts"]),
  },
  {
    feature: "Rewind",
    input: "5 files",
    async run(go) {
      const { page } = go;
      await writeFiles(go);
      await transcript(page).hover();
      const rewind = page.locator('[aria-label="Rewind to here"]').last();
      while (!(await rewind.isVisible())) await page.mouse.wheel(0, -600);
      await rewind.click();
      const timing = await click(page, button(page.getByRole("dialog"), "Rewind"), ["textarea", "Go on."]);
      await composer(page).fill("");
      return timing;
    },
  },
  {
    feature: "A team's round, with its Trace",
    input: "1 member",
    async run(go) {
      const { page, scale, seed } = go;
      await button(page, "New session").click();
      await untilReady(page);
      await button(page, /: (Agent|Crew)$/).click();
      await page.getByRole("menuitemradio", { name: "Crew" }).click();
      await button(page, "Trace").click();
      const members = Array.from({ length: scale }, (_, index) => index);
      const dispatch = { text: members.map((index) => `@Member${index} Review part ${index}.`).join("\n") };
      const replies = [dispatch, ...members.map((index) => ({ text: answer(seed + index) })), { text: lastWords(go) }];
      const timing = await turn(go, replies, ["aside", lastWords(go)]);
      await button(page, "Trace").click();
      return timing;
    },
  },
];
