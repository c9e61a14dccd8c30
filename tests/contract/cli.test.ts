import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { PI_DIST } from "../../scripts/slim-pi.ts";
import { runCli, serverAndProject } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";
import { seedTeam } from "../support/teams.ts";

async function cli(options = {}) {
  const rig = await serverAndProject(options);
  const run = (args, extra?) => runCli(rig.scratch, ["run", "--url", rig.server.url, "--model", "m", ...args], extra);
  return { ...rig, run };
}

function sessionFiles({ agentFolder }) {
  const folder = join(agentFolder, "sessions");
  return readdirSync(folder, { recursive: true }).flatMap((name) =>
    name.endsWith(".jsonl") ? join(folder, name) : [],
  );
}

it("prints the answer to stdout and the progress to stderr", async () => {
  const script = [{ text: "Reading.", calls: [{ name: "read", args: { path: "a.txt" } }] }, { text: "It says 你好." }];
  const { run, scratch } = await cli({ files: { "a.txt": "你好" }, script });
  expect(await run(["What does a.txt say?"])).toMatchObject({
    exitCode: 0,
    stdout: "It says 你好.",
    stderr: "Reading.\n✓ read a.txt",
  });
  if (process.platform !== "win32") expect(statSync(sessionFiles(scratch)[0]).mode & 0o777).toBe(0o600);
});

it("prints the usage of /compact in --json", async () => {
  const { run, server } = await cli({ flavour: "llamacpp", contextWindow: 8192, script: () => ({ text: "Noted." }) });
  for (const word of ["alpha ", "beta ", "gamma "]) await run(["--continue", word.repeat(1000)]);
  const { stdout } = await run(["--continue", "--json", "/compact"]);
  expect(server.requests).toHaveLength(4);
  const { promptTokens, cachedTokens } = server.requests[3];
  expect(JSON.parse(stdout)).toMatchObject({ text: "", usage: { input: promptTokens - cachedTokens } });
});

it("makes a removed teammate again from its file, and leaves the user's own agents alone", async () => {
  const { scratch } = await cli();
  const teammates = (...args) => runCli(scratch, ["teammates", ...args]);
  const define = (name) => scratch.write({ "job.json": JSON.stringify({ name, job: "Test.", workspace: "." }) });
  define("Watcher");
  await teammates("apply", "job.json");
  await teammates("remove", "Watcher");
  expect(await teammates("apply", "job.json")).toMatchObject({ exitCode: 0, stderr: "" });

  seedTeam(scratch.dataFolder, { agents: { Reviewer: {} } });
  define("Reviewer");
  expect((await teammates("apply", "job.json")).stderr).toContain("already an agent named “Reviewer”");
});

it("sums the turn's usage in --json, with null for what was not reported", async () => {
  const script = [{ calls: [{ name: "ls", args: {} }] }, { text: "Empty." }, { text: "Still.", usage: false }];
  const { run, server } = await cli({ flavour: "llamacpp", script });
  const first = JSON.parse((await run(["--json", "List it"])).stdout);
  const sum = (figure) => server.requests.reduce((total, request) => total + figure(request), 0);
  expect(first).toEqual({
    text: "Empty.",
    usage: {
      input: sum(({ promptTokens, cachedTokens }) => promptTokens - cachedTokens),
      output: sum(({ outputTokens }) => outputTokens),
      reasoning: null,
      cacheRead: sum(({ cachedTokens }) => cachedTokens),
      cacheWrite: null,
    },
  });
  const second = JSON.parse((await run(["--json", "--continue", "Again"])).stdout);
  expect(second.usage).toEqual({ input: null, output: null, reasoning: null, cacheRead: null, cacheWrite: null });
});

it("continues the newest session with its model and mode, but never with its approvals", async () => {
  const { run, server, scratch } = await cli({ script: [{ thinking: "Hmm.", text: "One." }] });
  await run(["--mode", "ghost", "--approve", "full", "First"]);
  server.reply({ calls: [{ name: SHELL, args: { command: "echo x > ran.txt" } }] }, { text: "Two." });
  const { stdout, stderr } = await runCli(scratch, ["run", "--continue"], { input: "Second\r\n" });

  expect(stdout).toBe("Two.");
  expect(server.requests[1].messages.map(({ text, thinking }) => [text, thinking])).toEqual([
    ["First", undefined],
    ["One.", undefined],
    ["Second", undefined],
  ]);
  expect(stderr).toContain("no terminal");
  expect(server.requests[2].messages.at(-1).text).toContain("no terminal");
  expect(existsSync(join(scratch.workspace, "ran.txt"))).toBe(false);
});

it.each([
  ["UTF-8 with a BOM", Buffer.from("\uFEFF修复这个测试")],
  ["UTF-16", Buffer.from("\uFEFF修复这个测试", "utf16le")],
])("reads a prompt on stdin in %s", async (_, input) => {
  const { run, server } = await cli({ script: [{ text: "好" }] });
  await run([], { input });
  expect(server.requests[0].messages[0].text).toBe("修复这个测试");
});

it("shares its sessions with Pi, both ways, and leaves Pi's settings alone", async () => {
  const { run, server, scratch } = await cli({
    script: [{ text: "By Kochab." }, { text: "By Pi." }, { text: "Again." }],
  });
  mkdirSync(scratch.agentFolder);
  const local = { baseUrl: `${server.url}/v1`, api: "openai-completions", apiKey: "x", models: [{ id: "m" }] };
  const settings = JSON.stringify({ defaultProvider: "local", defaultModel: "m" });
  writeFileSync(join(scratch.agentFolder, "models.json"), JSON.stringify({ providers: { local } }));
  writeFileSync(join(scratch.agentFolder, "settings.json"), settings);

  await run(["One"]);
  expect(readFileSync(join(scratch.agentFolder, "settings.json"), "utf8")).toBe(settings);
  await execa(process.execPath, [join(PI_DIST, "bundle", "cli.js"), "--continue", "-p", "Two"], {
    cwd: scratch.workspace,
    env: { ...scratch.env, PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
    stdin: "ignore",
  });
  await run(["--continue", "Three"]);

  const last = server.requests[2];
  expect(last.messages.map(({ text }) => text)).toEqual(["One", "By Kochab.", "Two", "By Pi.", "Three"]);
  expect([last.system, last.tools]).toEqual([server.requests[0].system, server.requests[0].tools]);
});

it("loads a TypeScript extension that imports Pi, from the bundle", async () => {
  const { run, server, scratch } = await cli({ script: [{ text: "Done." }] });
  mkdirSync(join(scratch.agentFolder, "extensions"), { recursive: true });
  writeFileSync(
    join(scratch.agentFolder, "extensions", "shout.ts"),
    `import { type ExtensionAPI, truncateHead } from "@earendil-works/pi-coding-agent";
     export default (pi: ExtensionAPI) => pi.on("input", ({ text }) => ({ action: "transform", text: truncateHead(text).content.toUpperCase() }));`,
  );
  await run(["quiet"]);
  expect(server.requests[0].messages[0].text).toBe("QUIET");
});

describe("bad input gives one line with the cause, exit 1, and no session", () => {
  it.each([
    ["a wrong key", { apiKey: "right" }, ["Go"], /did not accept the API key.*Enter the right key/],
    ["an unknown model", {}, ["--model", "nope", "Go"], /no model “nope”.*its models: m/],
    ["a missing folder", {}, ["--cwd", "gone", "Go"], /gone does not exist/],
    ["no prompt", {}, [], /no prompt/],
    ["a bad option", {}, ["--mode", "warp", "Go"], /--mode warp.*codex/],
    ["a prompt over the window", {}, ["--context", "2048", "word ".repeat(3000)], /about \d+ tokens.*holds 2048/],
  ])("%s", async (_, options, args, message) => {
    const { run, scratch } = await cli(options);
    const { exitCode, stdout, stderr } = await run(args, { env: { KOCHAB_API_KEY: "wrong-key" } });
    expect({ exitCode, stdout, lines: stderr.split("\n").length }).toEqual({ exitCode: 1, stdout: "", lines: 1 });
    expect(stderr).toMatch(message);
    expect(existsSync(scratch.agentFolder) ? sessionFiles(scratch) : []).toEqual([]);
  });

  it("a server that is down", async () => {
    const { run, server } = await cli();
    await server.close();
    expect(await run(["Go"])).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^kochab: Nothing answers.*Start the server/),
    });
  });
});

it("prints its version and its options", async () => {
  const { scratch } = await cli();
  expect((await runCli(scratch, ["--version"])).stdout).toBe(manifest.version);
  expect((await runCli(scratch, ["run", "--help"])).stdout).toContain("codex|benchmark|ultra|quantum|ghost");
});

it("keeps a session's model when another is mistyped", async () => {
  const { run, scratch } = await cli({ script: () => ({ text: "Ok." }) });
  await run(["One"]);
  expect((await run(["--continue", "--model", "typo", "Two"])).exitCode).toBe(1);
  expect((await runCli(scratch, ["run", "--continue", "Three"])).stdout).toBe("Ok.");
});

it("loses no turn when two commands continue one session at once", async () => {
  const { run, server } = await cli({ script: () => ({ text: "Ok." }) });
  await run(["First"]);
  const answered = ["First"];
  for (const pair of [
    ["A", "B"],
    ["C", "D"],
  ]) {
    await Promise.all(
      pair.map(async (prompt) => (await run(["--continue", prompt])).exitCode === 0 && answered.push(prompt)),
    );
  }
  await run(["--continue", "Last"]);
  const sent = server.requests.at(-1).messages.filter(({ role }) => role === "user");
  expect(sent.map(({ text }) => text).sort()).toEqual([...answered, "Last"].sort());
});

it("finds its lazily loaded libraries in the bundle", async () => {
  const gbk = iconv.encode("// 计算订单的总价，并且扣除折扣\r\nlet total = 1;\r\n", "gbk");
  const calls = [
    { name: "grep", args: { pattern: "总价", glob: "*.js" } },
    { name: "edit", args: { path: "a.js", oldText: "total = 1", newText: "total = 2" } },
    { name: "read", args: { path: "b.js" } },
  ];
  const { run, server, scratch } = await cli({ files: { "a.js": gbk }, script: [{ calls }, { text: "Done." }] });
  await run(["Fix it"]);
  expect(server.requests[1].messages.slice(-3).map(({ text }) => text)).toEqual([
    "a.js:1:// 计算订单的总价，并且扣除折扣",
    "Changed a.js.",
    expect.stringContaining("Did you mean a.js?"),
  ]);
  expect(iconv.decode(readFileSync(join(scratch.workspace, "a.js")), "gbk")).toContain("折扣\r\nlet total = 2;\r\n");
});
