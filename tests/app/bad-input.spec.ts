import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { expect } from "@playwright/test";
import { answers, ask, button, choose, composer, openSettings, prompts, send, test } from "./fixtures.ts";
import { createSampleProject } from "./sample-project.ts";

const PROMPT = "fix the failing test";

/** One message, and the prompt in exactly one place: back in the composer, or in the session behind Retry. */
async function expectProblem(page, message) {
  await expect(page.getByRole("alert")).toHaveText([message], { timeout: 60_000 });
  await expect(button(page, "Send")).toBeVisible();
  const kept = [await composer(page).inputValue(), ...(await prompts(page).allInnerTexts())];
  expect(kept.filter((text) => text === PROMPT)).toHaveLength(1);
}

async function tryAgain(page) {
  if (await composer(page).inputValue()) await composer(page).press("Enter");
  else await button(page, "Retry").click();
  await expect(answers(page).last()).toContainText("Back again.");
  await expect(prompts(page).filter({ hasText: PROMPT })).toHaveCount(1);
}

async function restart(server, serve, options) {
  await server.close();
  return serve({ port: Number(new URL(server.url).port), script: [{ text: "Back again." }], ...options });
}

test("a server that is down", async ({ start, serve }) => {
  const { page, server } = await start();
  await server.close();
  await send(page, PROMPT);
  await expectProblem(page, /Nothing answers at .*Start the server or correct the address/);
  await restart(server, serve);
  await tryAgain(page);
});

test("a server that has moved is corrected from the message", async ({ start, serve }) => {
  const { page, server } = await start();
  const moved = await serve({ script: [{ text: "Back again." }] });
  await server.close();
  await send(page, PROMPT);
  await expectProblem(page, /Nothing answers at/);

  await button(page, "Open Models & Access").click();
  await expect(page.getByRole("textbox", { name: "Address" })).toHaveValue(server.url);
  await page.getByRole("textbox", { name: "Address" }).fill(moved.url);
  await button(page, "Save").click();
  await expect(page.getByText("Saved.")).toBeVisible();
  await button(page, "Close").click();
  await tryAgain(page);
});

test("a wrong address", async ({ launch }) => {
  const website = createServer((_request, response) => response.end("<html>A website</html>")).listen(0, "127.0.0.1");
  await once(website, "listening");
  try {
    const { page } = await launch({ workspace: createSampleProject() });
    await composer(page).fill(PROMPT);
    for (const [address, message] of [
      ["not an address", /is not a server address\. Use a form like/],
      [`127.0.0.1:${website.address().port}`, /answers, but not as a model server/],
    ]) {
      await page.getByRole("textbox", { name: "Address" }).fill(address);
      await button(page, "Connect").click();
      await expectProblem(page, message);
    }
    const settings = await openSettings(page);
    await expect(settings.getByRole("navigation").getByRole("button")).toHaveText(["Add a server", "Look again"]);
  } finally {
    website.close().closeAllConnections();
  }
});

test("a wrong key", async ({ start, serve }) => {
  const { page, server } = await start();
  await restart(server, serve, { apiKey: "the-right-key-0001" });
  const enterKey = async (key) => {
    await page.getByRole("radio", { name: "API key" }).check();
    await page.getByRole("textbox", { name: "API key" }).fill(key);
    await button(page, "Save").click();
    await expect(page.getByText(`${key.slice(-4)} is saved`)).toBeVisible();
    await button(page, "Close").click();
  };
  await openSettings(page);
  await enterKey("the-wrong-key-0002");
  await send(page, PROMPT);
  await expectProblem(page, /did not accept the API key/);

  await button(page, "Open Models & Access").click();
  await enterKey("the-right-key-0001");
  await tryAgain(page);
});

test("an unknown model", async ({ start, serve }) => {
  const { page, server } = await start({ models: ["old"] });
  await restart(server, serve, { models: ["new"] });
  await send(page, PROMPT);
  await expectProblem(page, /has no model “old”\. Choose one of its models: new/);
  await button(page, "Choose a model").click();
  await page.getByRole("menuitemradio", { name: "new" }).click();
  await tryAgain(page);
});

test("a stream that keeps breaking", async ({ start }) => {
  const { page, server } = await start({ script: () => ({ text: "Half an ans", end: "break" }) });
  await send(page, PROMPT);
  await expectProblem(page, /broke off .*Check that the server is still running/);
  server.reply({ text: "Back again." });
  await tryAgain(page);
  await expect(button(page, "Retry")).toBeHidden();
});

test("a folder that has gone", async ({ start }) => {
  test.skip(process.platform === "win32", "Windows cannot delete a folder that is in use.");
  const { page, workspace, answerDialogs } = await start({ script: [{ text: "Back again." }] });
  rmSync(workspace, { recursive: true });
  await send(page, PROMPT);
  await expectProblem(page, /The folder .*checkout does not exist\. Choose another folder/);
  await answerDialogs(createSampleProject("other"));
  await button(page, "Choose a folder").click();
  await expect(page).toHaveTitle("other – Kochab");
  await tryAgain(page);
});

test("no folder, and then no model", async ({ launch }) => {
  const { page, answerDialogs } = await launch();
  await send(page, PROMPT);
  await expectProblem(page, /No folder is open/);
  await answerDialogs(createSampleProject());
  await button(page.getByRole("alert"), "Choose a folder").click();
  await expect(page.getByRole("heading", { name: "Connect a model" })).toBeVisible();
  await composer(page).press("Enter");
  await expectProblem(page, /No model server was found/);
  await button(page, "Dismiss").click();
  await expect(page.getByRole("alert")).toBeHidden();
});

test("a model that cannot call tools", async ({ start }) => {
  const { page } = await start({
    flavour: "ollama",
    capabilities: { tools: false },
    script: [{ text: "Back again." }],
  });
  await send(page, PROMPT);
  await expectProblem(page, /cannot call tools/);
  await button(page, "Switch to Chat").click();
  await expect(button(page, "Agent or Chat: Chat")).toBeVisible();
  await tryAgain(page);
});

test("a prompt that cannot fit comes back with both sizes", async ({ start }) => {
  const { page, server } = await start({ flavour: "vllm", contextWindow: 4096, script: [{ text: "Fits." }] });
  const long = "Some words that go on. ".repeat(2000);
  await choose(page, "Agent or Chat", "Chat");
  await send(page, long);
  await expect(page.getByRole("alert")).toContainText(/needs about [\d,]+ tokens, and the model's window holds 4,?096/);
  await expect(composer(page)).toHaveValue(long);
  await ask(page, "something short", "Fits.");
  expect(server.requests).toHaveLength(1);
});

test("a worker that dies leaves the draft, and a turn to retry", async ({ start }) => {
  const script = [{ text: "Earlier." }, { text: "Half an ans", end: "hang" }, { text: "Back again." }];
  const { page, electronApp } = await start({ script });
  await ask(page, "an earlier question", "Earlier.");
  await send(page, PROMPT);
  await expect(page.getByText("Half an ans")).toBeVisible();
  await composer(page).fill("a draft");

  await electronApp.evaluate(({ app }) => {
    const worker = app.getAppMetrics().find(({ serviceName }) => serviceName === "node.mojom.NodeService");
    process.kill(worker.pid, "SIGKILL");
  });
  await expect(page.getByText("ended unexpectedly and was restarted")).toBeVisible();
  await button(page, "Retry").click();
  await expect(answers(page)).toHaveText(["Earlier.", "Back again."]);
  await expect(prompts(page)).toHaveText(["an earlier question", PROMPT]);
  await expect(composer(page)).toHaveValue("a draft");
});
