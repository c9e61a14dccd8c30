import { join } from "node:path";
import { chromium, expect, type Page, test } from "@playwright/test";
import { execa } from "execa";
import getPort from "get-port";
import { repoRoot } from "../../scripts/toolchain/cache.mjs";
import { answers, ask, button, region, send } from "./fixtures.ts";

test("the demo is labelled, does its one task, and ends with its window", async () => {
  const port = await getPort({ host: "127.0.0.1" });
  const args = [join(repoRoot, "scripts", "demo.ts"), `--remote-debugging-port=${port}`];
  const demo = execa(process.execPath, args, { reject: false, killDescendants: true });
  try {
    let page: Page;
    await expect(async () => {
      const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
      [page] = browser.contexts()[0].pages();
      await expect(page.getByText("scripted-demo on llama.cpp")).toBeVisible();
    }).toPass();
    await expect(page.getByText("Demo: scripted server, no real model")).toBeVisible();
    await ask(page, "what is the capital of France?", "This reply is scripted");

    await send(page, "Fix the failing test");
    await button(page, "Allow").click();
    await expect(answers(page).last()).toContainText("both tests pass");
    await expect(region(page, /^Run node/)).toContainText("Done");
    await ask(page, "fix it again", "Its one task is done.");

    await page.close();
    expect((await demo).exitCode).toBe(0);
  } finally {
    demo.kill();
  }
});
