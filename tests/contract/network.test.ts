import { once } from "node:events";
import { createServer, request } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { createRequire } from "node:module";
import { type AddressInfo, connect } from "node:net";
import { networkInterfaces } from "node:os";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { Endpoint } from "../../runtime/protocol/models.ts";
import { createFetch } from "../../runtime/providers/network.ts";
import { certificateFor } from "../support/cloud-proxy.ts";
import { runCli, serverAndProject, windowRig } from "../support/rig.ts";
import { PROTOCOLS, SETUPS } from "../support/scripted-server/setups.ts";
import type { Reply, ScriptedServer } from "../support/scripted-server/types.ts";
import { lastTurn, shownProblem } from "../support/transcript-lines.ts";

const DONE = { text: "Done." };
/** No resolver knows this name. Only the proxy below sees it. */
const CLOUD = "http://models.test";
const hasIpv6 = Object.values(networkInterfaces()).some((list) => list?.some(({ address }) => address === "::1"));

/** A proxy that notes which host was asked for, and leads every request to `server`. */
async function startProxy(server: ScriptedServer) {
  const { hostname: host, port } = new URL(server.url);
  const asked = new Set<string | undefined>();
  const proxy = createServer((incoming, response) => {
    const { method, headers, url = "" } = incoming;
    const { hostname, pathname, search } = new URL(url);
    asked.add(hostname);
    const onward = request({ host, port, method, headers, path: pathname + search }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    incoming.pipe(onward.on("error", () => response.destroy()));
  });
  proxy.on("connect", ({ url }, socket) => {
    asked.add(url?.replace(/:\d+$/, ""));
    const onward = connect(Number(port), host).on("error", () => socket.destroy());
    socket.on("error", () => onward.destroy()).write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(onward).pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, asked };
}

function useProxyVariables(url: string) {
  for (const name of ["http_proxy", "https_proxy"])
    for (const cased of [name, name.toUpperCase()]) vi.stubEnv(cased, url);
  for (const name of ["no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
}

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
  vi.restoreAllMocks();
});

describe("proxies", () => {
  test.each(["127.0.0.1", "localhost"])("a server on %s is reached directly", async (host) => {
    const { server, scratch } = await serverAndProject({ flavour: "llamacpp", script: [DONE] });
    const proxy = await startProxy(server);
    const env = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url, NODE_USE_ENV_PROXY: "1" };
    const { stdout } = await runCli(scratch, ["run", "--url", server.url.replace("127.0.0.1", host), "Fix it"], {
      env,
    });
    expect(stdout).toBe("Done.");
    expect(proxy.asked).toEqual(new Set());
  });

  test("the built command line reaches a hosted server through HTTP_PROXY", async () => {
    const { server, scratch } = await serverAndProject({ script: [DONE] });
    const env = { HTTP_PROXY: (await startProxy(server)).url };
    expect((await runCli(scratch, ["run", "--url", CLOUD, "Fix it"], { env })).stdout).toBe("Done.");
  });

  test.each(PROTOCOLS)("a hosted %s server is reached through HTTP_PROXY", async (protocol) => {
    const { server, window } = await windowRig({ ...SETUPS[protocol], script: [DONE] });
    const proxy = await startProxy(server);
    useProxyVariables(proxy.url);
    await window.saveEndpoint({ endpoint: Endpoint.parse({ url: CLOUD, protocol }), key: null });
    await window.configure({ model: { url: CLOUD, id: "m" } });
    await window.send({ text: "Fix the test" });

    expect(lastTurn(window)).toEqual(["text: Done."]);
    expect(proxy.asked).toEqual(new Set(["models.test"]));
  });

  test("the system's proxy is used for hosted servers only", async () => {
    const { server } = await serverAndProject();
    const proxy = await startProxy(server);
    const fetch = createFetch(async () => proxy.url);
    for (const root of [server.url, CLOUD])
      expect(await (await fetch(`${root}/v1/models`)).json()).toMatchObject({ object: "list" });
    expect(proxy.asked).toEqual(new Set(["models.test"]));
  });
});

test.runIf(hasIpv6).each(["[::1]", "localhost"])("a server that listens only on ::1 is reached as %s", async (host) => {
  const { server, window } = await windowRig({ flavour: "llamacpp", host: "::1", script: [DONE] });
  await window.configure({ model: { url: server.url.replace("[::1]", host), id: "m" } });
  await window.send({ text: "Fix the test" });
  expect(shownProblem(window)).toBeUndefined();
  expect(lastTurn(window)).toEqual(["text: Done."]);
});

test("a server that has gone is named, with the cause", async () => {
  const { server, window } = await windowRig();
  await server.close();
  expect(await window.send({ text: "Fix the test" })).toEqual({ kept: false });
  expect(shownProblem(window)).toEqual({
    code: "serverDown",
    message: expect.stringContaining(`${server.url} (ECONNREFUSED)`),
  });
});

test.skipIf(process.platform === "win32")("an untrusted certificate is named as the cause", async () => {
  const { scratch } = await serverAndProject();
  const server = createTlsServer(await certificateFor("localhost"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const url = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const { stderr } = await runCli(scratch, ["run", "--url", url, "--model", "m", "Go"]);
  expect(stderr).toContain(`The certificate of ${url} is not trusted (UNABLE_TO_VERIFY_LEAF_SIGNATURE)`);
});

describe("twenty minutes of silence end in an answer", () => {
  test.each(PROTOCOLS)("on %s", async (protocol) => {
    const reply = Promise.withResolvers<Reply>();
    const { server, window } = await windowRig({ ...SETUPS[protocol], script: () => reply.promise });
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    const turn = window.send({ text: "Fix the test" });
    await server.nextRequest();
    await vi.advanceTimersByTimeAsync(20 * 60_000);
    reply.resolve(DONE);
    await turn;

    expect(lastTurn(window)).toEqual(["text: Done."]);
    expect(server.requests).toHaveLength(1);
  });

  test("through a proxy, where undici by itself gives up", async () => {
    const undici = await import("undici");
    // undici keeps a clock of its own, and offers this module for moving it.
    const { tick } = createRequire(import.meta.url)("undici/lib/util/timers.js");
    const reply = Promise.withResolvers<Reply>();
    const { server } = await serverAndProject({ script: () => reply.promise });
    const proxy = await startProxy(server);
    const init = { method: "POST", body: JSON.stringify({ model: "m", messages: [{ role: "user", content: "Hi" }] }) };
    const url = `${CLOUD}/v1/chat/completions`;

    const patient = createFetch(async () => proxy.url)(url, init);
    const plain = undici
      .fetch(url, { ...init, dispatcher: new undici.ProxyAgent(proxy.url) })
      .catch((error) => error.cause.code);
    await expect.poll(() => server.requests).toHaveLength(2);
    for (let minute = 0; minute < 20; minute++) tick(60_000);
    expect(await plain).toBe("UND_ERR_HEADERS_TIMEOUT");
    reply.resolve(DONE);
    expect(await (await patient).text()).toContain("Done.");
  });
});
