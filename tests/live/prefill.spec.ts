import { expect } from "@playwright/test";
import { button, choose, openSettings } from "../app/fixtures.ts";
import { countsOf } from "../support/live/recorder.ts";
import { converse, patiently, test } from "./fixtures.ts";

test("after a change of mode, pre-fill leaves llama.cpp a tenth as much to read", async ({ live }) => {
  async function tokensRead(prefill: "Auto" | "No"): Promise<number> {
    const app = await live("llama.cpp");
    const { page, chats } = app;
    const settings = await openSettings(page);
    await button(settings, "Advanced").click();
    await settings.getByLabel("Idle pre-fill").selectOption(prefill);
    await button(settings, "Save").click();
    await expect(settings.getByText("Saved.")).toBeVisible();
    await button(settings, "Close").click();

    await converse(app, "What is the capital of France?");
    await choose(page, "Mode", "Ghost Payload");
    await patiently.poll(() => chats.filter(countsOf)).toHaveLength(prefill === "No" ? 1 : 2);
    await converse(app, "What is the capital of Spain?");
    return countsOf(chats.at(-1)).read;
  }

  const [without, withPrefill] = [await tokensRead("No"), await tokensRead("Auto")];
  console.log(`Tokens read: ${withPrefill} with pre-fill, ${without} without`);
  expect(withPrefill * 10).toBeLessThanOrEqual(without);
});
