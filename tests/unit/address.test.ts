import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { isLocal, isSameServer, normaliseAddress } from "../../runtime/providers/address.ts";
import { discoveryAddresses } from "../../runtime/providers/server.ts";
import { apiOf } from "../../runtime/providers/vendor-models.ts";

test.each([
  ["localhost:11434/api", "http://localhost:11434"],
  ["http://localhost:11434/api/generate", "http://localhost:11434"],
  ["http://localhost:1234/api/v1/models", "http://localhost:1234"],
  ["HTTP://LocalHost:8080/", "http://localhost:8080"],
  ["１２７.０.０.１：８０８０", "http://127.0.0.1:8080"],
  ["http://0.0.0.0:8000/v1", "http://127.0.0.1:8000"],
  ["http://[::]:8000", "http://[::1]:8000"],
  ["gpu-box", "http://gpu-box"],
  ["models.test", "https://models.test"],
  ["models.test:8000", "http://models.test:8000"],
  ["models.test/api/v1", "https://models.test/api"],
  ["https://models.test/api/paas/v4/chat/completions", "https://models.test/api/paas/v4"],
])("%s is %s", (typed, root) => {
  expect(normaliseAddress(typed)).toBe(root);
});

test("every spelling of one server gives one root", async () => {
  const spellings = fc.tuple(
    fc.constantFrom("", "http://", " http://"),
    fc.constantFrom("localhost", "127.0.0.1", "[::1]", "192.168.1.20"),
    fc.integer({ min: 1024, max: 65_535 }),
    fc.constantFrom("", "/v1", "/v1/chat/completions", "/v1/responses", "/v1/messages", "/v1beta/models", "/api/chat"),
    fc.constantFrom("", "/", "//", "/ \n"),
  );
  const holds = fc.property(spellings, ([scheme, host, port, route, end]) => {
    expect(normaliseAddress(`${scheme}${host}:${port}${route}${end}`)).toBe(`http://${host}:${port}`);
  });
  await fc.assert(holds, { seed: 3 });
});

test.each([
  "",
  "not an address",
  "ftp://localhost",
  "localhost:99999",
  "http://me:secret@localhost",
  "localhost?key=secret",
])("“%s” is refused, and no secret in it is quoted", (typed) => {
  expect(() => normaliseAddress(typed)).toThrow(/^(?!.*secret).*is not a server address/);
});

test("this machine and its networks are local, and nothing else is", () => {
  const local = [
    "localhost",
    "127.0.0.2",
    "[::1]",
    "[::ffff:127.0.0.1]",
    "10.1.2.3",
    "172.31.0.1",
    "192.168.0.9",
    "100.64.0.1",
    "[fd00::1]",
    "gpu-box",
    "nas.local",
    "pc.tail1.ts.net",
  ];
  const hosted = ["models.test", "localhost.models.test", "172.32.0.1", "203.0.113.7", "[2001:db8::1]"];
  expect([...local, ...hosted].filter((host) => isLocal(`http://${host}`))).toEqual(local);
});

test("the spellings of loopback are one server, and another port is not", () => {
  expect(isSameServer("http://127.0.0.1:8080", "http://[::1]:8080")).toBe(true);
  expect(isSameServer("http://127.0.0.1:8080", "http://localhost:8081")).toBe(false);
});

test("a root that names its version gets no /v1", () => {
  expect(apiOf("openai-chat", "https://models.test/api").baseUrl).toBe("https://models.test/api/v1");
  expect(apiOf("openai-chat", "https://models.test/api/paas/v4").baseUrl).toBe("https://models.test/api/paas/v4");
});

test("servers are looked for on their usual loopback ports", () => {
  expect(discoveryAddresses()).toEqual([11434, 1234, 8080, 9931, 8000].map((port) => `http://localhost:${port}`));
});

test("KOCHAB_DISCOVERY takes addresses as --url does", () => {
  vi.stubEnv("KOCHAB_DISCOVERY", "localhost:8081, http://127.0.0.1:8082/v1/,");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(discoveryAddresses()).toEqual(["http://localhost:8081", "http://127.0.0.1:8082"]);
});
