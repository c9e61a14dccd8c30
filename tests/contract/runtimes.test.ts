import { mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { expect, it, onTestFinished, vi } from "vitest";
import { Agent } from "../../runtime/protocol/agents.ts";
import { McpConfig } from "../../runtime/protocol/mcp.ts";
import { OutsideRuntime } from "../../runtime/protocol/runtimes.ts";
import { searchPath } from "../../runtime/runtimes/locate.ts";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { ACP_FIXTURE, installFixture } from "../support/outside-agent.ts";
import { expectEnded, TREE_SCRIPT, treeIds } from "../support/processes.ts";
import { makeScratch } from "../support/scratch.ts";

const node = process.execPath;
const acp = (...args) => ({ kind: "acp", command: node, args: [ACP_FIXTURE, ...args] });
const plain = (code, more = {}) => ({ kind: "command", command: node, args: ["-e", code, "--"], ...more });
const ECHO = "process.stdin.pipe(process.stdout)";
const HOSTILE = 'a "b" & echo %PATH% $(id) `x` ^ 数据\\\nsecond line';

async function rig(runtime, agent = {}, files = {}) {
  const scratch = makeScratch(files);
  const bin = join(scratch.root, "my 工具 (x86)");
  vi.stubEnv("KOCHAB_AGENT_PATH", bin).stubEnv("PATH", dirname(node) + delimiter + process.env.PATH);
  let window = await openHeadlessWindow(scratch);
  onTestFinished(async () => {
    await window.close();
    vi.unstubAllEnvs();
    scratch.remove();
  });
  const save = (changes) =>
    window.saveAgent({ agent: Agent.parse({ id: "a", name: "Outsider", runtime, ...agent, ...changes }) });
  expect(await save({})).toBeNull();
  await window.chooseAgent({ id: "a" });

  async function after(turn) {
    const count = window.state.lastTurn?.count ?? 0;
    await turn();
    await window.until(() => window.state.lastTurn?.count > count);
    return window.items.findLast(({ kind }) => kind === "text")?.text;
  }
  const send = (text) => after(() => window.send({ text: typeof text === "string" ? text : JSON.stringify(text) }));
  async function restart() {
    await window.close();
    window = await openHeadlessWindow(scratch, window.memory);
    await window.until(() => window.items.length > 0);
    return window;
  }
  async function answer(decision, reason?) {
    await window.until(() => window.state.approval);
    const request = window.state.approval;
    expect(window.items.find(({ id }) => id === request.id)).toMatchObject({ status: "asking" });
    await window.answerApproval({ id: request.id, decision, reason });
    await window.until(() => window.state.approval?.id !== request.id);
    return request;
  }
  const told = async (text) => JSON.parse(await send(text)).told;
  await window.until(() => window.events.length > 0);
  return { window, scratch, bin, save, send, after, told, restart, answer };
}

const call = (toolCallId, more) => ({ update: { sessionUpdate: "tool_call", toolCallId, title: toolCallId, ...more } });
const ended = (toolCallId, status, text) => ({
  update: {
    sessionUpdate: "tool_call_update",
    toolCallId,
    status,
    content: [{ type: "content", content: { type: "text", text } }],
  },
});
const run = (command) => ({ ask: { toolCallId: command, kind: "execute", rawInput: { command } } });
const edit = (path) => ({
  ask: { toolCallId: path, kind: "edit", content: [{ type: "diff", path, newText: "new\n" }] },
});

it("keeps text, thinking and overlapping calls as a session that Pi opens", async () => {
  const { window, scratch, send } = await rig(acp());
  await send([
    { think: "Look first.", say: "Reading." },
    call("1", { kind: "read", locations: [{ path: join(scratch.workspace, "..a.ts") }] }),
    call("2", { kind: "execute", rawInput: { command: "npm test" } }),
    ended("2", "failed", "1 failed"),
    ended("1", "completed", "text of a"),
    { say: "完" },
    { say: "成" },
  ]);
  expect(window.items.slice(1)).toMatchObject([
    { kind: "thinking", text: "Look first." },
    { kind: "text", text: "Reading.", role: "progress" },
    { name: "read", subject: "..a.ts", status: "done", output: "text of a" },
    { name: "bash", subject: "npm test", status: "failed", output: "1 failed" },
    { kind: "text", text: "完成", role: "answer" },
  ]);
  const { messages } = SessionManager.open(window.state.sessionFile).buildSessionContext();
  expect(messages.map(({ role }) => role)).toEqual(["user", "assistant", "toolResult", "toolResult", "assistant"]);
  expect(window.state).toMatchObject({ context: null, stats: { totals: { requests: 1, total: null, cost: null } } });
});

it("accounts for the usage, cost and context that an agent reports", async () => {
  const { window, send, save } = await rig({ ...acp(), model: "large" });
  const usage = { inputTokens: 100, outputTokens: 10, cachedReadTokens: 60, totalTokens: 110 };
  for (const amount of [0.25, 1]) {
    const update = { sessionUpdate: "usage_update", used: 110, size: 8000, cost: { amount, currency: "USD" } };
    await send([{ say: "Done.", update, answer: { usage } }]);
  }
  const totals = { input: 80, cacheRead: 120, output: 20, reasoning: null, cost: 1 };
  expect(window.state).toMatchObject({ context: { used: 110, limit: 8000 }, stats: { totals } });
  expect(await window.usageHistory({ by: "model" })).toMatchObject([{ key: "large", totals }]);
  expect(JSON.parse(await send("Which model?")).model).toBe("large");
  await save({ runtime: { ...acp(), model: "small" } });
  expect(JSON.parse(await send("And now?"))).toMatchObject({ model: "small", told: { length: 4 } });
});

it("answers permission requests by the mode, the rules and the user", async () => {
  const { window, scratch, send, answer } = await rig(acp());
  const turn = send([
    edit("a.txt"),
    run("npm test"),
    run("npm test"),
    edit(join(scratch.root, "b")),
    edit(".git/config"),
    { say: "All ran." },
  ]);
  expect(await answer("always")).toMatchObject({ reason: "command", subject: "npm test" });
  expect(await answer("allow")).toMatchObject({ reason: "outsideWorkspace", diff: expect.stringContaining("+new") });
  expect(await answer("allow")).toMatchObject({ reason: "runsCodeLater" });
  expect(await turn).toBe("All ran.");

  const denied = send([run("rm -r src"), { say: "Removed." }]);
  await answer("deny", "Keep the sources.");
  expect(JSON.parse(await denied).told.at(-1)[0]).toContain("Keep the sources.");

  await window.addRule({ effect: "deny", pattern: "git push", project: null });
  await window.configure({ approval: "full" });
  await send([run("make"), run("git push -f"), { say: "Pushed." }]);
  const statuses = window.items.flatMap((item) => (item.kind === "tool" ? item.status : []));
  expect(statuses.slice(-3)).toEqual(["denied", "done", "denied"]);
});

it("rewinds what an agent wrote, and tells it so", async () => {
  const { window, scratch, send, told } = await rig(acp(), {}, { "a.txt": "old", ".gitignore": ".env", ".env": "old" });
  await send([{ write: ["a.txt", "new"] }, edit(".env"), { write: [".env", "new"] }, { say: "Done." }]);
  expect(window.state.changes[0].files.map(({ path }) => path)).toEqual([".env", "a.txt"]);
  await window.rewind({ turnId: window.items[0].id, files: true, conversation: false, onConflict: "overwrite" });
  expect([".env", "a.txt"].map((name) => readFileSync(join(scratch.workspace, name), "utf8"))).toEqual(["old", "old"]);
  expect((await told("Next")).at(-1)).toEqual(["[The user undid your changes to .env, a.txt.]", "Next"]);
});

it("resumes an agent's history after a restart, and recaps where that is lost", async () => {
  const { scratch, send, told, restart } = await rig(acp(), { prompt: "Be brief." });
  await send([{ say: "One." }]);
  const window = await restart();
  expect(await told("Two")).toEqual([["Be brief.", '[{"say":"One."}]'], ["Two"]]);
  expect(JSON.stringify(window.items)).not.toContain("Replayed");

  await restart();
  for (const name of readdirSync(scratch.root)) if (name.endsWith(".json")) rmSync(join(scratch.root, name));
  expect(await told("Three")).toEqual([["Be brief.", expect.stringContaining("Assistant: One."), "Three"]]);
});

it("never lets an agent remember what an edit, a rewind or a fork has left behind", async () => {
  const { window, send, told, after } = await rig(acp());
  const turnId = () => window.items.findLast(({ kind }) => kind === "user").id;
  const recap = '<earlier_conversation>\nUser: [{"say":"One."}]\n\nAssistant: One.\n</earlier_conversation>\n';
  await send([{ say: "One." }]);
  const first = turnId();
  await send("Mistake");
  const edited = await after(() => window.resend({ turnId: turnId(), text: "Edited" }));
  expect(JSON.parse(edited).told).toEqual([[recap, "Edited"]]);
  await window.rewind({ turnId: turnId(), files: false, conversation: true, onConflict: "overwrite" });
  expect(await told("Rewound")).toEqual([[recap, "Rewound"]]);
  await window.fork({ turnId: first });
  expect(await told("Forked")).toEqual([[recap, "Forked"]]);
});

it("stops an agent that heeds a cancel, and kills the tree of one that does not", async () => {
  const { window, scratch, send, told } = await rig(acp(), {}, { "tree.cjs": TREE_SCRIPT });
  const heeded = send([{ say: "Working" }, call("1", { kind: "fetch" }), { untilCancelled: true }]);
  await window.until(() => window.items.at(-1)?.status === "running");
  await window.stop();
  await heeded;
  expect(window.items.slice(-2)).toMatchObject([{ status: "interrupted" }, { kind: "stopped" }]);

  const ignored = send([{ spawn: "tree.cjs", hang: true }]);
  const ids = await treeIds(scratch.workspace);
  await window.stop();
  await ignored;
  await expectEnded(ids);
  expect(await told("Again")).toHaveLength(3);
}, 30_000);

it("names a crash, keeps what came before it, and goes on with Retry", async () => {
  const { window, send, after } = await rig(acp());
  await send([{ say: "Half" }, { crash: "out of memory\n" }]);
  const problem = { code: "runtimeExited", params: { code: 3, output: expect.stringContaining("out of memory") } };
  expect(window.items.slice(1)).toMatchObject([{ text: "Half" }, { problem }]);
  expect(JSON.parse(await after(() => window.retry())).told).toHaveLength(2);
});

it.each([
  ["runtimeSignIn", acp("--signed-out"), "Hello"],
  ["runtimeNoModel", { ...acp(), model: "huge" }, "Hello"],
  ["runtimeNoAnswer", acp(), []],
  ["runtimeMissing", { kind: "preset", preset: "gemini" }, "Hello"],
  ["runtimeNeedsAdapter", { kind: "preset", preset: "codex" }, "Hello"],
  ["runtimeNoHandshake", { ...plain("setInterval(() => {}, 1000)"), kind: "acp", timeout: 1 }, "Hello"],
  ["runtimeExited", { ...plain("console.log('Usage: x')"), kind: "acp" }, "Hello"],
  ["runtimeExited", plain("process.exit(2)"), "Hello"],
  ["runtimeSilent", plain("setInterval(() => {}, 1000)", { timeout: 1 }), "Hello"],
  ["runtimeTooMuchOutput", plain("console.log('x'.repeat(6e6))"), "Hello"],
  ["runtimeNeedsStdin", plain("", { prompt: "argument" }), "x".repeat(40_000)],
])("reports %s", async (code, runtime, text) => {
  const { window, send } = await rig(runtime);
  await send(text);
  expect((window.state.problem ?? window.items.at(-1).problem).code).toBe(code);
});

it("passes on its own secrets and MCP servers, and shows or stores none", async () => {
  const secret = "sk-0123456789abcdef0123";
  const { window, scratch, send } = await rig(
    { ...acp(), env: { MY_KEY: secret, REGION: "north" } },
    { mcpServers: ["mine", "partly"] },
  );
  vi.stubEnv("KOCHAB_API_KEY", "kochab-own");
  for (const name of ["mine", "other", "partly"]) {
    const config = McpConfig.parse({ name, target: { type: "stdio", command: node, args: ["-e", ""] } });
    await window.saveMcpServer({ config, replaces: null });
  }
  await window.switchMcpTools({ name: "partly", tools: ["erase"], enabled: false });
  expect(await send([{ env: ["MY_KEY", "REGION", "KOCHAB_API_KEY"] }])).toBe("••••,north,unset");
  expect(JSON.parse(await send("Servers?")).mcpServers).toMatchObject([{ name: "mine", command: node }]);
  expect(window.state.agents[0].runtime.env).toEqual({ MY_KEY: "••••1", REGION: "north" });
  expect(JSON.stringify(window.events)).not.toContain(secret);
  const databases = readdirSync(scratch.dataFolder).filter((name) => name.startsWith("kochab.db"));
  for (const file of [window.state.sessionFile, ...databases.map((name) => join(scratch.dataFolder, name))]) {
    expect(readFileSync(file, "latin1")).not.toContain(secret);
  }
});

it("gives a plain command the prompt on stdin, and later the conversation too", async () => {
  const { send } = await rig(plain(ECHO));
  expect(await send(HOSTILE)).toBe(`${HOSTILE}\n`);
  expect(await send("Next")).toMatch(/^<earlier_conversation>\nUser: a "b".*\nNext\n$/s);
});

it("keeps the changes of a command that failed without a word", async () => {
  const { window, send } = await rig(plain("fs.writeFileSync('a.txt', 'x'); process.exit(1)"));
  await send("Write");
  expect(window.state.changes).toMatchObject([{ files: [{ path: "a.txt" }] }]);
});

it("starts an installed shim with its arguments intact, and passes a prompt as one argument", async () => {
  const args = ["two words", "a&b", "@scope/name@^1", "C:\\数据 1\\", "(x)|y"];
  const { bin, save, send } = await rig({ kind: "preset", preset: "qwen", args });
  installFixture(bin, "qwen");
  expect(JSON.parse(await send("Hello")).args).toEqual(["--acp", ...args]);

  installFixture(bin, "last", "console.log(JSON.stringify(process.argv.slice(2)))");
  await save({ runtime: { kind: "command", command: "last", prompt: "argument" } });
  expect(JSON.parse(await send(HOSTILE))).toEqual([expect.stringContaining(HOSTILE)]);
});

it("finds installed agents by --version alone, and tests a connection", async () => {
  const { window, scratch, bin } = await rig(acp());
  const log = join(scratch.root, "runs");
  installFixture(
    bin,
    "claude",
    `require("fs").appendFileSync(${JSON.stringify(log)}, process.argv.slice(2).join()); console.log("2.1.0 (Claude Code)")`,
  );
  installFixture(bin, "kimi");
  expect(await window.detectRuntimes()).toMatchObject([
    { preset: "claude", version: "2.1.0", problem: { code: "runtimeNeedsAdapter" } },
    { preset: "kimi", version: "1.2.3", problem: null },
  ]);
  expect(readFileSync(log, "utf8")).toBe("--version");
  const test = (...args) =>
    window.testRuntime({ runtime: OutsideRuntime.parse({ kind: "preset", preset: "kimi", args }), agentId: null });
  expect(await test()).toMatchObject({ problem: null, models: [{ id: "small" }, { id: "large" }] });
  expect((await test("--signed-out")).problem).toEqual({
    code: "runtimeSignIn",
    params: { name: "Kimi Code", command: "kimi" },
  });
});

it("looks in each Node of a version manager, the newest first", async () => {
  const { scratch } = await rig(acp());
  const folders = ["v22.1.0", "v9.0.0"].map((version) =>
    join(scratch.root, ".nvm", "versions", "node", version, "bin"),
  );
  for (const folder of folders) mkdirSync(folder, { recursive: true });
  vi.stubEnv("KOCHAB_AGENT_PATH", undefined).stubEnv("NVM_DIR", undefined);
  expect(searchPath()).toContain(folders.join(delimiter));
});
