import { expect } from "@playwright/test";
import { ask, button, openSettings, region, test } from "./fixtures.ts";
import { createSampleProject } from "./sample-project.ts";

const field = (page, name) => page.getByRole("textbox", { name, exact: true });

test("found servers are listed with their models' facts, and the first needs no typing", async ({ serve, launch }) => {
  const ollama = await serve({ flavour: "ollama", models: ["qwen3:4b"], script: [{ text: "Ready." }] });
  const capabilities = { vision: false, thinking: false };
  const llamacpp = await serve({ flavour: "llamacpp", models: ["coder"], contextWindow: 8192, capabilities });
  const env = { KOCHAB_DISCOVERY: `${ollama.url},${llamacpp.url}` };
  const { page } = await launch({ workspace: createSampleProject(), env });
  await expect(page.getByText("qwen3:4b on Ollama")).toBeVisible();
  await ask(page, "explain the project", "Ready.");

  await button(page, "Model: qwen3:4b").click();
  const model = (server) => page.getByRole("group", { name: server }).getByRole("menuitemradio");
  await expect(model("Ollama")).toHaveAccessibleName(/qwen3:4b Calls tools Sees images Thinks/);
  await expect(model("Ollama")).toBeChecked();
  await expect(model("llama.cpp")).toHaveAccessibleName("coder Calls tools 8k");
  await model("llama.cpp").click();
  await button(page, "Reasoning: Auto").click();
  await expect(page.getByRole("menuitemradio")).toHaveText([/^Auto/]);
});

test("with no server the window says how to get one, and Look again finds it", async ({ serve, launch }) => {
  const stopped = await serve();
  await stopped.close();
  const { page, openedUrls } = await launch({
    workspace: createSampleProject(),
    env: { KOCHAB_DISCOVERY: stopped.url },
  });
  await page.getByRole("link", { name: "Ollama" }).click();
  await expect.poll(openedUrls).toEqual([expect.stringContaining("https://ollama.com")]);

  await serve({ flavour: "lmstudio", port: Number(new URL(stopped.url).port) });
  await button(page, "Look again").click();
  await expect(page.getByText("m on LM Studio")).toBeVisible();
});

test("a remembered model whose server is down says so until the server is back", async ({ start, serve, launch }) => {
  const { server, dataDir, close } = await start();
  await close();
  await server.close();
  const { page } = await launch({ dataDir, env: { KOCHAB_DISCOVERY: server.url } });
  await expect(page.getByRole("heading", { name: "m is not available" })).toBeVisible();

  await serve({ port: Number(new URL(server.url).port) });
  await button(page, "Look again").click();
  await expect(page.getByText("m on llama.cpp")).toBeVisible();
});

test("the first screen asks for a key where the server needs one", async ({ serve, launch }) => {
  const server = await serve({ apiKey: "secret-key-3f9a", script: [{ text: "Let in." }] });
  const { page } = await launch({ workspace: createSampleProject() });
  await field(page, "Address").fill(server.url);
  await button(page, "Connect").click();
  await field(page, "API key").fill("secret-key-3f9a");
  await button(page, "Connect").click();
  await expect(button(page, "Model: m")).toBeVisible();
  await ask(page, "explain the project", "Let in.");
});

test("a long list of models can be searched from the keyboard", async ({ start }) => {
  const { page } = await start({ models: Array.from({ length: 40 }, (_, index) => `model-${index}`) });
  await button(page, /^Model: /).click();
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.keyboard.type("model-37");
  await expect(page.getByRole("menuitemradio")).toHaveCount(1);
  await page.keyboard.press("Enter");
  await expect(button(page, "Model: model-37")).toBeVisible();
});

test("presets fill in the form, and only some offer sign-in", async ({ launch }) => {
  const { page } = await launch();
  const settings = await openSettings(page);
  await expect(region(settings, "On this computer").getByRole("button")).toHaveCount(4);
  await button(settings, /^DeepSeek/).click();
  await expect(field(page, "Address")).toHaveValue("https://api.deepseek.com");
  await expect(settings.getByRole("radio", { name: "API key" })).toBeChecked();
  await expect(settings.getByRole("radio", { name: "Sign in" })).toBeHidden();
  await button(settings, "Advanced").click();
  await expect(settings.getByLabel("Reasoning parameter")).toHaveValue("DeepSeek");

  await button(settings, "Add a server").click();
  await button(settings, /^OpenRouter/).click();
  await settings.getByRole("radio", { name: "Sign in" }).check();
  await expect(button(settings, "Sign in with your browser")).toBeVisible();
});

test("a custom endpoint is tested, saved with a masked key, used and removed", async ({ serve, launch }) => {
  const key = "sk-very-secret-3f9a";
  const server = await serve({
    flavour: "openai",
    apiKey: key,
    models: ["one", "two"],
    script: [{ text: "Declared." }],
  });
  const { page, electronApp } = await launch({ workspace: createSampleProject() });
  const settings = await openSettings(page);
  await button(settings, /^Custom endpoint/).click();
  await field(settings, "Address").fill(`${server.url}/v1/`);
  await field(settings, "Name").fill("Lab");
  await settings.getByRole("radio", { name: "API key" }).check();
  const encrypts = await electronApp.evaluate(({ safeStorage }) => safeStorage.isEncryptionAvailable());
  await expect(settings.getByText("last only until Kochab quits")).toBeVisible({ visible: !encrypts });
  await field(settings, "API key").fill("wrong");
  await button(settings, "Test connection").click();
  await expect(settings.getByRole("alert")).toContainText("did not accept the API key");
  await field(settings, "API key").fill(key);
  await button(settings, "Test connection").click();
  await expect(settings.getByText("Connected. 2 models found.")).toBeVisible();

  await button(settings, "Advanced").click();
  await field(settings, "Context limit").fill("12");
  await settings.getByRole("switch", { name: /developer role/ }).click();
  await button(settings, "Save").click();
  await expect(settings.getByRole("alert")).toHaveText("Enter a whole number of at least 1,024.");
  await field(settings, "Context limit").fill("16,384");
  await field(settings, "Maximum output").fill("700");
  await button(settings, "Save").click();
  await expect(settings.getByText("The key ••••3f9a is saved.")).toBeVisible();
  await expect(field(settings, "API key")).toHaveValue("");
  expect(await page.content()).not.toContain(key);
  expect(server.requests).toEqual([]);

  await button(settings, "Use two").click();
  await button(settings, "Close").click();
  await ask(page, "explain the project", "Declared.");
  await expect(page.getByRole("contentinfo")).toContainText("/ 16,384");
  expect(server.requests[0]).toMatchObject({ model: "two", maxTokens: 700 });
  expect(server.requests[0].body.messages[0].role).toBe("developer");

  await openSettings(page);
  await button(settings, "Remove").click();
  await button(settings, /^Yes, remove/).click();
  await expect(settings.getByRole("heading", { name: "Add a server" })).toBeVisible();
  await expect(button(settings, /^Lab/)).toBeHidden();
});

test("an empty Ollama downloads a model, and a cancelled download leaves none", async ({ serve, launch }) => {
  const server = await serve({ flavour: "ollama", models: [] });
  const { page } = await launch({ workspace: createSampleProject(), env: { KOCHAB_DISCOVERY: server.url } });
  await button(page, "Get a model").click();

  await field(page, "Model name").fill("unwanted");
  // The scripted download is short, so Cancel is pressed from inside the page as soon as progress shows.
  const cancelled = page.waitForFunction(() => {
    const bar = document.querySelector("[role=progressbar][aria-valuenow]");
    bar?.closest("section").querySelector("button").click();
    return bar?.ariaLabel;
  });
  await button(page, "Download").click();
  expect(await (await cancelled).jsonValue()).toBe("Downloading unwanted");

  await field(page, "Model name").fill("qwen3:4b");
  await button(page, "Download").click();
  await expect(region(page, "Models").getByRole("listitem")).toHaveText([/^qwen3:4b.*In use$/]);
  await button(page, "Close").click();
  await expect(page.getByText("qwen3:4b on Ollama")).toBeVisible();
});
