import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { Endpoint } from "../../runtime/protocol/models.ts";
import { runCli, serverAndProject, windowRig } from "../support/rig.ts";
import type { Scratch } from "../support/scratch.ts";
import { PROTOCOLS, SETUPS } from "../support/scripted-server/setups.ts";
import type { Reply, ScriptedServer } from "../support/scripted-server/types.ts";
import { lastTurn, shownProblem } from "../support/transcript-lines.ts";

const KEY = "sk-kochab-test-0123456789-3f9a";
const DONE = { text: "Done." };

const headersSeenBy = ({ hits }: ScriptedServer) => JSON.stringify(hits.map(({ headers }) => headers));

/** The database, the sessions and the saved outputs. */
function everythingStored({ root }: Scratch) {
  const stored = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(stored.some(({ name }) => name.endsWith(".jsonl"))).toBe(true);
  return stored.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1")).join();
}

/** A command that prints its environment, and then a refusal that quotes the key. */
const revealing: RigScript = (request) =>
  request.messages.at(-1)?.role === "tool"
    ? { error: { status: 400, body: { error: { message: `The key ${KEY} may not use this model` } } } }
    : {
        calls: [
          {
            name: request.tools.find(({ name }) => /bash|shell/.test(name))?.name ?? "",
            args: {
              command: 'node -p "JSON.stringify(process.env, (k, v) => /KOCHAB|KEY/.test(k) || !k ? v : undefined)"',
            },
          },
        ],
      };
type RigScript = (request: ScriptedServer["requests"][number]) => Reply;

afterEach(() => vi.unstubAllEnvs());

describe.each(PROTOCOLS)("on %s", (protocol) => {
  test("a key opens its own server, and is in no event, session, database or command's environment", async () => {
    const rig = await windowRig({
      ...SETUPS[protocol],
      apiKey: KEY,
      key: KEY,
      settings: { approval: "full" },
      script: revealing,
    });
    const { server, scratch, window } = rig;
    await window.send({ text: "Print the environment" });

    expect(server.requests[1]?.messages.at(-1)?.text).toContain("KOCHAB_DATA_DIR");
    expect(shownProblem(window)?.message).toContain("The key … may not use this model");
    const seen = [window.events, window.memory, await window.listServers(), server.requests.map(({ body }) => body)];
    expect(JSON.stringify(seen) + everythingStored(scratch)).not.toContain(KEY);
  });

  test("a server without a key gets none: not another's, and none from the vendors' variables", async () => {
    for (const name of [
      "OPENAI_API_KEY",
      "OPENAI_ORG_ID",
      "OPENAI_PROJECT_ID",
      "ANTHROPIC_API_KEY",
      "ANTHROPIC_AUTH_TOKEN",
      "GEMINI_API_KEY",
      "OLLAMA_API_KEY",
    ]) {
      vi.stubEnv(name, KEY);
    }
    for (const name of ["OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"]) vi.stubEnv(name, `X-Gateway-Key: ${KEY}`);
    const { server: other } = await serverAndProject();
    const { server, window } = await windowRig({ ...SETUPS[protocol], script: [DONE] });
    await window.saveEndpoint({ endpoint: Endpoint.parse({ url: other.url }), key: KEY });
    await window.listServers();
    await window.send({ text: "Fix the test" });

    expect(lastTurn(window)).toEqual(["text: Done."]);
    expect(headersSeenBy(server)).not.toMatch(/sk-kochab|authorization|api-key/);
  });

  test("a redirect to another origin is not followed, and one within the origin is", async () => {
    const { server: elsewhere } = await serverAndProject(SETUPS[protocol]);
    const { server, window } = await windowRig({ ...SETUPS[protocol], apiKey: KEY, key: KEY });
    const redirect = (location: string) => ({ error: { status: 307, headers: { location } } });
    server.reply(redirect(`${elsewhere.url}/v1/chat/completions`));
    await window.send({ text: "Fix the test" });
    expect(shownProblem(window)).toEqual({ code: "redirected", message: expect.stringContaining(elsewhere.url) });
    expect(elsewhere.hits).toEqual([]);

    server.reply(redirect(`${server.requests[0]?.path}?alt=sse`), DONE);
    await window.send({ text: "Fix the test" });
    expect(lastTurn(window)).toEqual(["text: Done."]);
  });
});

test("a key in the vendors' header variables does not replace the saved one", async () => {
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer for-another-host");
  const { server, window } = await windowRig({ apiKey: KEY, key: KEY, script: [DONE] });
  await window.send({ text: "Fix the test" });
  expect(lastTurn(window)).toEqual(["text: Done."]);
  expect(headersSeenBy(server)).not.toContain("for-another-host");
});

test("a key is shown masked, stays when its endpoint is edited, and does not follow it to another address", async () => {
  const { server: other } = await serverAndProject();
  const { server, window } = await windowRig({ apiKey: KEY, key: KEY });
  const endpoint = Endpoint.parse({ url: server.url, auth: "key", name: "Renamed" });
  const masks = async () => (await window.listServers()).servers.map(({ maskedKey }) => maskedKey);
  await window.saveEndpoint({ endpoint, key: null });
  expect(await masks()).toEqual(["••••3f9a"]);

  await window.saveEndpoint({ endpoint: { ...endpoint, url: other.url }, key: null });
  expect(await masks()).toEqual(["••••3f9a", null]);
  expect(other.hits).not.toEqual([]);
  expect(headersSeenBy(other)).not.toContain(KEY);

  await window.saveEndpoint({ endpoint, key: "short" });
  expect(await masks()).toEqual(["••••", null]);
  await window.saveEndpoint({ endpoint: { ...endpoint, auth: "none" }, key: null });
  expect(await masks()).toEqual([null, null]);
});

test("a key that cannot be sent, or one inside an address, is refused without being quoted", async () => {
  const { server, window } = await windowRig();
  const answers = [
    await window.saveEndpoint({ endpoint: Endpoint.parse({ url: server.url }), key: `${KEY}\nmore` }),
    await window.testEndpoint({ endpoint: Endpoint.parse({ url: server.url }), key: `${KEY}密` }),
    await window.saveEndpoint({ endpoint: Endpoint.parse({ url: `${server.url}/v1?key=${KEY}` }), key: null }),
  ];
  expect(answers).toMatchObject(["keyRejected", "keyRejected", "badAddress"].map((code) => ({ problem: { code } })));
  expect(JSON.stringify(answers)).not.toContain(KEY);
});

describe("KOCHAB_API_KEY", () => {
  test("goes to the named server, and to no command, file or output", async () => {
    const { server, scratch } = await serverAndProject({ apiKey: KEY, script: revealing });
    const { stdout, stderr } = await runCli(scratch, ["run", "--url", server.url, "--approve", "full", "Print it"], {
      env: { KOCHAB_API_KEY: KEY },
    });
    const printed = server.requests[1]?.messages.at(-1)?.text;
    expect(printed).toContain("KOCHAB_DATA_DIR");
    expect([printed, stdout, stderr, everythingStored(scratch)].join()).not.toContain(KEY);
  });

  test("does not go to a server that was merely found", async () => {
    const { server, scratch } = await serverAndProject({ flavour: "llamacpp", script: [DONE] });
    const { stdout } = await runCli(scratch, ["run", "Fix it"], {
      env: { KOCHAB_API_KEY: KEY, KOCHAB_DISCOVERY: server.url },
    });
    expect(stdout).toBe("Done.");
    expect(headersSeenBy(server)).not.toContain(KEY);
  });

  test("is not quoted when it cannot be sent", async () => {
    const { server, scratch } = await serverAndProject();
    const { stderr } = await runCli(scratch, ["run", "--url", server.url, "Fix it"], {
      env: { KOCHAB_API_KEY: `${KEY}\nmore` },
    });
    expect(stderr).toContain("did not accept the API key");
    expect(stderr).not.toContain(KEY);
  });
});
