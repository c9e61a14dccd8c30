import type { Page } from "@playwright/test";
import { startLocalModel } from "../../../tests/app/local-model.ts";
import { type App, launchApp, scratchFolder } from "../../../tests/support/app.ts";
import type { ScriptedServer } from "../../../tests/support/scripted-server/index.ts";
import { storeSession } from "../../../tests/support/stored-session.ts";
import { sourceLines, thinking } from "../material.ts";
import { type Timing, timed } from "./stopwatch.ts";

export interface Desk {
  app: App;
  server: ScriptedServer;
}

function fenced(seed: number, lines: number): string {
  return ["```ts", ...sourceLines(seed, lines), "```"].join("\n");
}

/** About 300 tokens of prose, a list, a table and code. */
export function answer(seed: number): string {
  const [first, second, ...rest] = thinking(seed, "en").split(/(?<=\.) /);
  const list = rest.map((sentence, index) => `- **Step ${index + 1}.** ${sentence}`).join("\n");
  return [`${first} ${second}`, list, "| case | result |\n|---|---|\n| `empty` | passes |", fenced(seed, 6)].join(
    "\n\n",
  );
}

/** Its worker has opened the project and found the model. Looks in each frame, where a locator waits up to 500 ms. */
export async function untilReady(page: Page): Promise<void> {
  await page.waitForFunction(() => document.body?.textContent.includes("What should we work on"));
}

/** The real app on a project with stored sessions, given as numbers of messages by title. */
export async function withDesk<Result>(
  sessions: Record<string, number>,
  use: (desk: Desk) => Promise<Result>,
  furnish?: (dataDir: string, workspace: string) => void,
): Promise<Result> {
  const [dataDir, workspace] = [scratchFolder("data"), scratchFolder("project")];
  for (const [title, messages] of Object.entries(sessions)) {
    const turns = Array.from({ length: messages / 4 }, (_, turn) => ({
      prompt: turn === 0 ? title : `Go on with part ${turn}.`,
      thinking: thinking(turn, "en"),
      output: sourceLines(turn, 40).join("\n"),
      answer: `${answer(turn)}\n\n${title} ${turn === messages / 4 - 1 ? "ends" : "goes on"}.`,
    }));
    storeSession(dataDir, workspace, turns);
  }
  furnish?.(dataDir, workspace);
  // A request with no reply queued is for a summary.
  const server = await startLocalModel({ contextWindow: 262_144, script: () => ({ text: "The work so far." }) });
  const app = await launchApp({ dataDir, workspace, env: { KOCHAB_DISCOVERY: server.url } });
  try {
    await untilReady(app.page);
    return await use({ app, server });
  } finally {
    await app.close();
    await server.close();
  }
}

/** Clicks a session in the sidebar, and times it until its last words have been painted. */
export function openStored(page: Page, title: string, lastWords = `${title} ends.`): Promise<Timing> {
  return timed(page, () => page.locator(`nav button[title="${title}"]`).click(), ["[data-row]", lastWords]);
}
