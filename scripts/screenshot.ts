// Regenerates docs/images/window.png from the built app: npm run build && node scripts/screenshot.ts
// The window, the tools and the token counts are real. The model's words are scripted.
import { join } from "node:path";
import { expect } from "@playwright/test";
import { answers, ask, button, openDashboard, send } from "../tests/app/fixtures.ts";
import {
  answer,
  createSampleProject,
  editSource,
  readSource,
  shell,
  TEST_COMMAND,
} from "../tests/app/sample-project.ts";
import { launchApp } from "../tests/support/app.ts";
import { startScriptedServer } from "../tests/support/scripted-server/index.ts";
import { repoRoot } from "./toolchain/cache.mjs";
import { hasDisplay, runWithDisplay } from "./toolchain/run.ts";

const EARLIER_PROMPTS = ["Explain how prices are stored", "Which edge cases lack a test?"];
const PACE = { chunkChars: 4, chunkDelayMs: 20, firstByteDelayMs: 200 };

async function takeScreenshot(): Promise<void> {
  const server = await startScriptedServer({ flavour: "llamacpp", models: ["scripted-model"], contextWindow: 8192 });
  const app = await launchApp({ workspace: createSampleProject(), env: { KOCHAB_DISCOVERY: server.url } });
  const { page } = app;
  try {
    await page.setViewportSize({ width: 1280, height: 1072 });
    await expect(button(page, "Model: scripted-model")).toBeVisible();
    for (const prompt of EARLIER_PROMPTS) {
      server.reply({ text: "Noted." });
      await ask(page, prompt, "Noted.");
      await button(page, "New session").click();
      await expect(answers(page)).toBeHidden();
    }

    await openDashboard(page, "Overview");
    server.reply(...[readSource, editSource, shell(TEST_COMMAND), answer].map((reply) => ({ ...reply, ...PACE })));
    await send(page, "Fix the failing test");
    await button(page, "Allow").click();
    await expect(answers(page)).toBeVisible();
    await expect(button(page, "Send")).toBeVisible();
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(repoRoot, "docs", "images", "window.png") });
  } finally {
    await app.close();
    await server.close();
  }
}

await (hasDisplay() ? takeScreenshot() : runWithDisplay("node", [import.meta.filename]));
