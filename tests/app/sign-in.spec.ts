import { createHash } from "node:crypto";
import { json } from "node:stream/consumers";
import { expect } from "@playwright/test";
import { startCloudProxy } from "../support/cloud-proxy.ts";
import { ask, test as base, button, choose, openSettings } from "./fixtures.ts";
import { filesHolding } from "./process-helpers.ts";
import { createSampleProject } from "./sample-project.ts";

const KEY = "sk-or-test-52be07a1c4d8";
const MODEL = "qwen/qwen3-coder";
const SIGN_IN = "Sign in with your browser";
const WAITING = "Finish signing in in your browser…";

/** OpenRouter's documented routes. A code is good only with the verifier of the challenge that it was given for. */
function playOpenRouter(challenges: Map<string, string>) {
  return async (request, response) => {
    const reply = (status, body) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const refuse = (code, message) => reply(code, { error: { code, message } });
    if (request.url === "/api/v1/models") return reply(200, { data: [{ id: MODEL, context_length: 262_144 }] });
    const body = await json(request);
    if (request.url === "/api/v1/auth/keys") {
      const challenge = createHash("sha256").update(body.code_verifier).digest("base64url");
      return challenges.get(body.code) === challenge
        ? reply(200, { key: KEY })
        : refuse(403, "Invalid code or code_verifier");
    }
    if (request.url !== "/api/v1/chat/completions") return refuse(404, "Not Found");
    if (request.headers.authorization !== `Bearer ${KEY}`) return refuse(401, "No auth credentials found");
    const chunk = { choices: [{ index: 0, delta: { content: `From ${body.model}.` }, finish_reason: "stop" }] };
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  };
}

/** A window behind the proxy, waiting for the browser. */
const test = base.extend({
  async signingIn({ serve, launch }, use) {
    const challenges = new Map<string, string>();
    const proxy = await startCloudProxy("openrouter.ai", playOpenRouter(challenges));
    const local = await serve({ flavour: "llamacpp", script: [{ text: "From this computer." }] });
    const app = await launch({
      switches: [`--proxy-server=${proxy.url}`],
      env: {
        KOCHAB_DISCOVERY: local.url,
        NODE_EXTRA_CA_CERTS: proxy.authorityFile,
        // A request that missed the system's proxy would fail here, and not leave this machine.
        HTTPS_PROXY: (await serve()).url,
      },
    });
    await app.answerDialogs(createSampleProject());
    await button(app.page, "Choose a folder").click();
    await expect(app.page.getByText("m on llama.cpp")).toBeVisible();

    const settings = await openSettings(app.page);
    await button(settings, "Add a server").click();
    await button(settings, /^OpenRouter/).click();
    await settings.getByRole("radio", { name: "Sign in" }).check();

    /** Gives what the browser would do on the page that was opened. */
    async function begin() {
      const opened = (await app.openedUrls()).length;
      await button(settings, SIGN_IN).click();
      await expect(settings.getByText(WAITING)).toBeVisible();
      await expect.poll(app.openedUrls).toHaveLength(opened + 1);
      const { origin, pathname, searchParams } = new URL((await app.openedUrls())[opened]);
      const callback = new URL(searchParams.get("callback_url"));
      expect([origin + pathname, callback.hostname]).toEqual(["https://openrouter.ai/auth", "127.0.0.1"]);
      challenges.set("granted", searchParams.get("code_challenge"));
      return (query: string) => fetch(`${callback}?${query}`);
    }

    await use({ ...app, proxy, settings, begin });
    proxy.close();
  },
});

test("a sign-in gives a key, and only cloud requests use the system's proxy", async ({ signingIn }) => {
  const { page, settings, proxy, begin } = signingIn;
  const redirect = await begin();
  expect((await redirect("code=granted")).status).toBe(200);
  await button(settings, `Use ${MODEL}`).click();
  await expect(settings.getByText(WAITING)).toBeHidden();
  await button(settings, "Close").click();
  await ask(page, "explain the project", `From ${MODEL}.`);

  await choose(page, "Model", "m");
  await ask(page, "and you?", "From this computer.");
  expect(new Set(proxy.targets)).toEqual(new Set(["openrouter.ai:443"]));
  await signingIn.close();
  expect(filesHolding(signingIn, KEY)).toEqual([]);
});

test("Cancel stops listening for the browser, and is no failure", async ({ signingIn }) => {
  const { settings, begin } = signingIn;
  const redirect = await begin();
  await button(settings, "Cancel").click();
  await expect(button(settings, SIGN_IN)).toBeEnabled();
  await expect(redirect("code=granted")).rejects.toThrow("fetch failed");
  await expect(settings.getByRole("alert")).toBeHidden();
});

test("a refusal and a failed exchange are named, and the next attempt works", async ({ signingIn }) => {
  const { page, settings, begin } = signingIn;
  await (await begin())("error=access_denied");
  await expect(settings.getByRole("alert")).toContainText(/Sign-in failed: .*access_denied/);
  await (await begin())("code=stale");
  await expect(settings.getByRole("alert")).toContainText(/Sign-in failed: .*403.*Invalid code/);

  await (await begin())("code=granted");
  await button(settings, `Use ${MODEL}`).click();
  await expect(settings.getByRole("alert")).toBeHidden();
  await button(settings, "Close").click();
  await ask(page, "explain the project", `From ${MODEL}.`);
});
