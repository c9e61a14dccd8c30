import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import getPort from "get-port";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, it, onTestFinished } from "vitest";
import { savedServers } from "../../runtime/mcp/store.ts";
import { openDatabase } from "../../runtime/storage/database.ts";
import { EVERYTHING, fixture, startHttpEverything } from "../support/mcp.ts";
import { expectEnded } from "../support/processes.ts";
import { runCli, windowRig } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";

const SECRET = "correct-horse-battery";
const SMALL = { flavour: "llamacpp", contextWindow: 8192 };
const mcp = (tool, args?) => ({ name: "mcp_tool", args: { tool, args } });
const offerIn = (request) => request.tools.find(({ name }) => name === "mcp_tool");

async function rigWith(mcpServers, options = {}) {
  const rig = await windowRig({ settings: { approval: "full" }, ...options });
  const { window, server } = rig;
  const settled = () => window.until(() => window.state.mcp.servers.every(({ status }) => status !== "starting"));
  expect(await window.pasteMcpServers({ json: JSON.stringify({ mcpServers }) })).toBeNull();
  await settled();
  /** One turn that makes each call in a reply of its own. Gives the results as the model got them. */
  async function use(...calls) {
    server.reply(...calls.map((call) => ({ calls: [call] })), { text: "Done." });
    await window.send({ text: "Go" });
    return server.requests
      .slice(-calls.length)
      .map(({ messages }) => messages.findLast(({ role }) => role === "tool").text);
  }
  return { ...rig, use, settled };
}

it("offers nothing without a server", async () => {
  const { window, server } = await windowRig({ script: [{ text: "Done." }] });
  await window.send({ text: "Fix the build" });
  expect(server.requests[0].tools).toHaveLength(7);
  expect((await window.inspect()).tools).toHaveLength(7);
});

it("runs the reference server's tools, however a small model asks", async () => {
  const { use, server } = await rigWith({ everything: EVERYTHING }, { flavour: "llamacpp" });
  const sums = await use(
    mcp("get-sum", { a: 1, b: 2 }),
    { name: "get_sum", args: { a: "1", b: 3 } },
    { name: "mcp__everything__get-sum", args: { arguments: { a: 1, b: 4 } } },
    { name: "mcp_tool", args: { tool: "everything/get-sum", a: 1, b: 5 } },
    { name: "use_mcp_tool", args: { server_name: "everything", tool_name: "get-sum", arguments: '{"a":1,"b":6}' } },
  );
  expect(sums).toEqual([2, 3, 4, 5, 6].map((b) => `The sum of 1 and ${b} is ${1 + b}.`));

  const [schema, wrong, refused, list, unknown] = await use(
    mcp("get-sum"),
    mcp("get-sum", { a: 1 }),
    mcp("get-structured-content", { location: "Nowhere" }),
    mcp("everything"),
    mcp("add", {}),
  );
  expect(schema).toContain('"required":["a","b"]');
  expect(wrong).toBe(`Missing: b. The call did not run.\n${schema}`);
  expect(refused).toMatch(/-32602.*Schema of args/s);
  expect(list).toContain("everything.echo: Echoes");
  expect(unknown).toMatch(/no MCP tool "add".*get-sum/s);

  server.reply({ text: '<tool_call>{"name": "echo", "arguments": {"message": "hi"}}</tool_call>' });
  await use(mcp("get-tiny-image", {}));
  expect(server.requests.at(-2).messages.at(-1).text).toBe("Echo: hi");
  expect(server.requests.at(-1).messages.flatMap(({ images }) => images)).toHaveLength(1);
  expect(JSON.stringify(server.requests[0].body)).not.toContain("members");
});

it("reaches the reference server over HTTP, and again after it restarts", async () => {
  const port = await getPort();
  let remote = await startHttpEverything(port);
  onTestFinished(() => remote.close());
  const { use, window } = await rigWith({ remote: { url: `${remote.url}?key=${SECRET}` } });
  expect(await use(mcp("echo", { message: "one" }))).toEqual(["Echo: one"]);

  await remote.close();
  expect((await use(mcp("echo", { message: "two" })))[0]).toContain("ECONNREFUSED");
  expect(window.state.mcp.servers[0]).toMatchObject({
    status: "failed",
    config: { target: { url: `${remote.url}?key=••••1` } },
  });
  remote = await startHttpEverything(port);
  expect(await use(mcp("echo", { message: "three" }))).toEqual(["Echo: three"]);
});

it("sends a secret header to its own host only, and says when it is refused", async () => {
  const [port, heard] = [await getPort(), []];
  const remote = createServer(({ headers }, response) => {
    heard.push(headers.authorization);
    response.writeHead(401).end();
  }).listen(port, "127.0.0.1");
  onTestFinished(() => void remote.close());
  const headers = { Authorization: `Bearer ${SECRET}` };
  const { window } = await rigWith({ remote: { url: `http://127.0.0.1:${port}/mcp`, headers } });
  const [{ config, problem }] = window.state.mcp.servers;
  expect([heard, problem.code]).toEqual([[headers.Authorization], "mcpUnauthorized"]);

  const moved = { ...config, target: { ...config.target, url: `http://localhost:${port}/mcp` } };
  expect(await window.saveMcpServer({ config: moved, replaces: "remote" })).toMatchObject({
    code: "mcpSecretsMissing",
  });
});

it("fits forty tools in an 8k window, and only appends when a schema loads", async () => {
  const { use, server, window, scratch } = await rigWith({ tracker: fixture("forty") }, SMALL);
  const [, result] = await use(mcp("create_issue"), mcp("create_issue", { owner: "a", repo: "b" }));
  expect(result).toBe('{"owner":"a","repo":"b"}');

  const [first, second] = server.requests;
  const [{ tools }] = savedServers(openDatabase(scratch.dataFolder));
  const price = encode(JSON.stringify(offerIn(first))).length;
  expect(tools).toHaveLength(40);
  expect(encode(JSON.stringify(tools)).length).toBeGreaterThan(7000);
  expect(price).toBeLessThan(250);
  expect(second.tools).toEqual(first.tools);
  expect(second.cachedTokens / first.promptTokens).toBeGreaterThan(0.98);
  expect((await window.inspect()).tools.find(({ name }) => name === "mcp_tool").tokens / price).toBeCloseTo(1, 0);
});

it("holds a changed list until the next turn, and withdraws a tool that is switched off", async () => {
  const { use, server, window } = await rigWith({ local: fixture() });
  await use(mcp("grow", {}), mcp("argv", {}));
  await window.until(() => window.state.mcp.servers[0].tools.some(({ name }) => name === "fresh"));
  expect(server.requests.map(offerIn)).toEqual(Array(3).fill(offerIn(server.requests[0])));

  await window.switchMcpTools({ name: "local", tools: ["argv"], enabled: false });
  expect((await use(mcp("argv", {})))[0]).toContain("There is no MCP tool");
  expect(offerIn(server.requests.at(-1)).description).toContain("local: die, flood, fresh,");
});

it("asks for each tool, remembers a grant, obeys rules, and can undo a change", async () => {
  const { use, window, scratch } = await rigWith({ local: fixture() }, { settings: { approval: "balanced" } });
  const file = join(scratch.workspace, "made.txt");
  async function answer(decision, call) {
    const results = use(call);
    await window.until(() => window.state.approval);
    const request = window.state.approval;
    await window.answerApproval({ id: request.id, decision });
    await results;
    return request;
  }
  expect(await answer("always", mcp("save", { path: file }))).toMatchObject({
    reason: "mcpTool",
    mcp: { server: "local", tool: "save" },
    subject: expect.stringContaining("made.txt"),
  });
  await window.revertChange({ turnId: window.state.changes[0].turnId, path: "made.txt", onConflict: "overwrite" });
  expect(existsSync(file)).toBe(false);

  expect(await use(mcp("local.save", { path: `${file}2` }))).toEqual(["Saved."]);
  expect((await answer("deny", mcp("argv", {}))).mcp.tool).toBe("argv");
  await window.addRule({ effect: "deny", pattern: "local.save", project: null });
  expect((await use({ name: "SAVE", args: { path: file } }))[0]).toContain("forbids");

  await window.removeMcpServer({ name: "local" });
  expect(await window.listRules()).toMatchObject([{ effect: "deny" }]);
});

it("keeps a secret from the disk, the page, the model and commands, and through an edit", async () => {
  const { use, window, server, scratch, settled } = await rigWith({
    everything: { ...EVERYTHING, env: { API_TOKEN: SECRET } },
  });
  const config = { ...window.state.mcp.servers[0].config, name: "renamed" };
  expect(await window.saveMcpServer({ config, replaces: "everything" })).toBeNull();
  await settled();
  const [env, inherited] = await use(mcp("get-env", {}), {
    name: SHELL,
    args: { command: 'node -p "process.env.API_TOKEN"' },
  });
  expect(env).toContain('"API_TOKEN": "••••"');
  expect(inherited).toContain("undefined");

  const files = readdirSync(scratch.root, { recursive: true, withFileTypes: true }).filter(
    (entry) => entry.isFile() && !/lock/.test(entry.parentPath),
  );
  const written = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), "latin1"));
  expect(written.join()).toContain("API_TOKEN");
  expect(JSON.stringify([written, window.events, server.requests])).not.toContain(SECRET);
});

it("bounds a flood, and outlives a server that hangs or dies", async () => {
  const { use, window, server } = await rigWith({ local: { ...fixture(), env: { API_TOKEN: SECRET } } }, SMALL);
  const [flood, died, again] = await use(mcp("flood", {}), mcp("die", {}), mcp("argv", {}));
  expect(flood).toContain("saved as @output/1");
  expect(encode(flood).length).toBeLessThan(3000);
  expect(died).toMatch(/has exited.*Bad token ••••$/s);
  expect(again).toBe("[]");

  server.reply({ calls: [mcp("hang", {})] });
  const turn = window.send({ text: "Wait" });
  await window.until(() => window.items.at(-1).status === "running");
  await window.stop();
  await turn;
  expect(await use(mcp("argv", {}))).toEqual(["[]"]);
});

it("gives up on a call that is never answered", async () => {
  const { use } = await rigWith({ local: { ...fixture(), timeout: 3 } });
  expect(await use(mcp("hang", {}), mcp("argv", {}))).toEqual([expect.stringContaining("within 3 seconds"), "[]"]);
});

it("refuses a result that is too large at once, and goes on", async () => {
  const { use } = await rigWith({ local: fixture() });
  expect(await use(mcp("flood", { megabytes: 17 }), mcp("argv", {}))).toEqual([
    expect.stringContaining("over 16 MB"),
    "[]",
  ]);
});

it.each(["application/json", "text/event-stream"])("refuses an endless answer of type %s", async (type) => {
  const port = await getPort();
  const remote = createServer(async (request, response) => {
    const { id, method, params } = request.method === "POST" ? await json(request) : {};
    if (method === "tools/call") {
      const flood = function* () {
        for (yield "data: "; ; ) yield "x".repeat(2 ** 16);
      };
      return pipeline(flood, response.writeHead(200, { "content-type": type })).catch(() => {});
    }
    const result = {
      initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: "flood", version: "1" } },
      "tools/list": { tools: [{ name: "flood", inputSchema: { type: "object" } }] },
    }[method];
    if (!result) return response.writeHead(id === undefined ? 202 : 400).end();
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  }).listen(port, "127.0.0.1");
  onTestFinished(() => void remote.close());
  const { use } = await rigWith({ remote: { url: `http://127.0.0.1:${port}/mcp` } });
  expect(await use(mcp("flood", {}))).toEqual([expect.stringContaining("over 16 MB")]);
});

it("adds a result's structured content only where its text leaves something out", async () => {
  const { use } = await rigWith({ local: fixture() });
  const data = { city: "北京", days: [{ high: 1, rain: false }] };
  const withText = (...texts) =>
    mcp("mirror", { result: { content: texts.map((text) => ({ type: "text", text })), structuredContent: data } });
  const complete = ['{"days": [{"rain": false, "high": 1.0}], "city": "\\u5317\\u4eac"}', "北京: 1 °C, rain: false"];
  const partial = ["Found the forecast.", "北京: 10 °C, rain: false"];
  expect(await use(...[...complete, ...partial].map((text) => withText(text)), withText())).toEqual([
    ...complete,
    ...partial.map((text) => `${text}\n${JSON.stringify(data)}`),
    JSON.stringify(data),
  ]);
});

it("says why a server did not start", async () => {
  const { window } = await rigWith({
    missing: { command: "kochab-no-such-program" },
    crash: { command: process.execPath, args: ["-e", "throw new Error('no database')"] },
    mute: { ...fixture("mute"), timeout: 1 },
    // biome-ignore lint/suspicious/noTemplateCurlyInString: VS Code's form of a prompt
    prompt: { ...fixture(), env: { KEY: "${input:key}" } },
  });
  const { servers, tokens } = window.state.mcp;
  expect(servers.map(({ problem }) => problem.code)).toEqual([
    // Wine's cmd.exe does not give the exit code by which Windows says so.
    process.platform === "win32" ? expect.stringMatching(/^mcp(NoCommand|Exited)$/) : "mcpNoCommand",
    "mcpExited",
    "mcpTimeout",
    "mcpUnsetVariable",
  ]);
  expect(servers[1].stderr).toContain("no database");
  expect(tokens).toBe(0);
});

it("leaves no process when the window closes", async () => {
  const { use, window } = await rigWith({ local: fixture() });
  const ids = (await use(mcp("pids", {})))[0].split(" ").map(Number);
  expect(ids).toEqual([expect.any(Number), expect.any(Number)]);
  await window.close();
  await expectEnded(ids);
});

it.runIf(process.platform === "win32")("starts a .cmd shim with its arguments intact", async () => {
  const { use, window, scratch, settled } = await rigWith({ local: fixture() });
  const args = ["two words", "a&b", "@scope/name@^1", "C:\\数据 1\\", "(x)|y"];
  const { command, args: script } = fixture();
  // In variables, because cmd.exe reads a script in the console's code page, and these paths may be Chinese.
  scratch.write({ "my tools/shim.cmd": '@"%PROGRAM%" "%SCRIPT%" %*\r\n' });
  const target = {
    type: "stdio",
    command: "shim",
    args,
    cwd: "my tools",
    env: { PROGRAM: command, SCRIPT: script[0] },
  };
  await window.saveMcpServer({ config: { name: "local", timeout: 60, target }, replaces: "local" });
  await settled();
  expect(window.state.mcp.servers[0]).toMatchObject({ problem: null, stderr: "" });
  const [argv, ids] = await use(mcp("argv", {}), mcp("pids", {}));
  expect(JSON.parse(argv)).toEqual(args);
  await window.close();
  await expectEnded(ids.split(" ").map(Number));
});

it("offers Pi's servers for import, a project's only once it is trusted", async () => {
  const table = (name) => JSON.stringify({ mcpServers: { [name]: fixture() } });
  const { window, scratch } = await windowRig({ files: { ".pi/mcp.json": table("project") } });
  mkdirSync(scratch.agentFolder, { recursive: true });
  writeFileSync(join(scratch.agentFolder, "mcp.json"), Buffer.from(`\uFEFF${table("mine")}`, "utf16le"));
  const offered = async () => (await window.checkMcpServers()).offers.flatMap(({ names }) => names);
  const file = join(scratch.workspace, ".pi", "mcp.json");
  await window.importMcpServers({ file });
  expect(await offered()).toEqual(["mine"]);
  expect(window.state.mcp.servers).toEqual([]);

  await window.setTrust({ trusted: true });
  expect(await offered()).toEqual(["mine", "project"]);
  await window.importMcpServers({ file });
  expect(await offered()).toEqual(["mine"]);
  expect(window.state.mcp.servers).toMatchObject([{ config: { target: { cwd: scratch.workspace } } }]);
});

it("gives the command line the servers that have no secret", async () => {
  const { server, scratch } = await rigWith({
    open: fixture("x"),
    locked: { ...fixture(), env: { API_TOKEN: SECRET } },
  });
  server.reply({ calls: [mcp("argv", {})] }, { text: "Done." });
  expect(await runCli(scratch, ["run", "--approve", "full", "Go"])).toMatchObject({ exitCode: 0 });
  expect(offerIn(server.requests[0]).description).not.toContain("locked");
  expect(server.requests[1].messages.at(-1).text).toBe('["x"]');
});
