import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import { client, ndJsonStream } from "@agentclientprotocol/sdk";
import { expect, it, onTestFinished, vi } from "vitest";
import { EVERYTHING } from "../support/mcp.ts";
import { runCli, serverAndProject, spawnCli } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const PATIENT = { timeout: 20_000 };
const select = (optionId) => ({ outcome: { outcome: "selected", optionId } });

/** The SDK's own client, on the built command. */
async function editor({ server, scratch }, answer = () => select("allow")) {
  const child = spawnCli(scratch, ["acp", "--url", server.url]);
  const updates = [];
  const questions = [];
  const { agent } = client({ name: "editor" })
    .onNotification("session/update", ({ params }) => void updates.push(params.update))
    .onRequest("session/request_permission", ({ params }) => {
      questions.push(params);
      return answer();
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)));
  const quit = () => {
    child.stdin.end();
    return child;
  };
  onTestFinished(quit);
  await agent.request("initialize", { protocolVersion: 1 });
  const ofKind = (kind) => updates.filter(({ sessionUpdate }) => sessionUpdate === kind);
  return {
    agent,
    updates,
    questions,
    quit,
    ofKind,
    textOf: (kind) =>
      ofKind(kind)
        .map(({ content }) => content.text)
        .join(""),
    open: (mcpServers = []) => agent.request("session/new", { cwd: scratch.workspace, mcpServers }),
    say: ({ sessionId }, text, ...more) =>
      agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text }, ...more] }),
  };
}

it("streams a turn with its diff and usage, and replays it in another process", async () => {
  const edit = { name: "edit", args: { path: "笔记 a.txt", oldText: "two", newText: "2" } };
  const rig = await serverAndProject({
    files: { "笔记 a.txt": "one\r\ntwo\r\n" },
    script: [
      { thinking: "Look first.", calls: [{ name: "read", args: { path: "笔记 a.txt" } }] },
      { calls: [edit] },
      { text: "It is changed now, 你好.", chunkChars: 4, chunkDelayMs: 50 },
      { text: "Again." },
    ],
  });
  const { workspace: cwd } = rig.scratch;
  const path = join(cwd, "笔记 a.txt");
  const first = await editor(rig);
  const session = await first.open();
  expect(await first.say(session, "Change it")).toEqual({ stopReason: "end_turn" });

  const change = {
    kind: "edit",
    status: "completed",
    locations: [{ path, line: 2 }],
    content: [{ type: "diff", path, oldText: "one\ntwo\n", newText: "one\n2\n" }],
  };
  expect(first.textOf("agent_thought_chunk")).toBe("Look first.");
  expect(first.textOf("agent_message_chunk")).toBe("It is changed now, 你好.");
  expect(first.ofKind("agent_message_chunk").length).toBeGreaterThan(1);
  expect(first.ofKind("tool_call")).toHaveLength(2);
  expect(first.updates.findLast(({ toolCallId }) => toolCallId)).toMatchObject(change);
  expect(first.ofKind("usage_update").at(-1).used).toBeGreaterThanOrEqual(rig.server.requests[2].promptTokens);
  expect(readFileSync(path, "utf8")).toBe("one\r\n2\r\n");
  expect((await first.quit()).exitCode).toBe(0);

  const second = await editor(rig);
  const { sessions } = await second.agent.request("session/list", { cwd });
  expect(sessions).toMatchObject([{ sessionId: session.sessionId, title: "Change it" }]);
  await second.agent.request("session/load", { sessionId: session.sessionId, cwd, mcpServers: [] });
  expect(second.textOf("user_message_chunk")).toBe("Change it");
  expect(second.ofKind("tool_call")[1]).toMatchObject(change);
  await second.say(session, "More");
  expect(second.textOf("agent_message_chunk")).toBe("It is changed now, 你好.Again.");
  expect(rig.server.requests[3].messages[0].text).toBe("Change it");
});

it("asks before a command, and runs it only on a yes or in Full", async () => {
  const touch = (name) => [{ calls: [{ name: SHELL, args: { command: `echo x > ${name}` } }] }, { text: "Done." }];
  const rig = await serverAndProject({ script: ["no", "odd", "yes", "full"].flatMap(touch) });
  const answers = ["deny", "never offered", "allow"];
  const { agent, open, say, questions, ofKind } = await editor(rig, () => select(answers.shift()));
  const session = await open();
  for (let turn = 0; turn < 3; turn++) await say(session, "Go");
  await agent.request("session/set_mode", { sessionId: session.sessionId, modeId: "full" });
  await say(session, "Go");

  expect(readdirSync(rig.scratch.workspace).sort()).toEqual(["full", "yes"]);
  expect(questions).toHaveLength(3);
  expect(questions[0].toolCall).toMatchObject({ toolCallId: ofKind("tool_call")[0].toolCallId, kind: "execute" });
  expect(questions[0].options.map(({ kind }) => kind)).toEqual(["allow_once", "allow_always", "reject_once"]);
});

it("remembers Always allow for that command alone, and resumes a closed session with no replay", async () => {
  const touch = (name) => [{ calls: [{ name: SHELL, args: { command: `echo x > ${name}` } }] }, { text: "Done." }];
  const rig = await serverAndProject({ script: ["same", "same", "other"].flatMap(touch) });
  const { workspace: cwd } = rig.scratch;
  const answers = ["always", "deny"];
  const { agent, open, say, questions, textOf } = await editor(rig, () => select(answers.shift()));
  const { sessionId } = await open();
  await say({ sessionId }, "First");
  await agent.request("session/set_mode", { sessionId, modeId: "full" });
  await agent.request("session/close", { sessionId });
  await expect(say({ sessionId }, "Go")).rejects.toThrow(/no session/);

  const { modes } = await agent.request("session/resume", { sessionId, cwd });
  expect([modes.currentModeId, textOf("agent_message_chunk")]).toEqual(["balanced", "Done."]);
  for (const text of ["Again", "Another"]) await say({ sessionId }, text);
  expect(questions.map(({ toolCall }) => /same|other/.exec(toolCall.title)[0])).toEqual(["same", "other"]);
  expect(readdirSync(cwd)).toEqual(["same"]);
  expect(rig.server.requests.at(-1).messages[0].text).toBe("First");
});

it("cancels a stream, and a question that the client never answers", async () => {
  const rig = await serverAndProject({
    script: [{ text: "So far", end: "hang" }, { calls: [{ name: SHELL, args: { command: "echo x > ran" } }] }],
  });
  const { agent, open, say, questions, textOf } = await editor(rig, () => new Promise(() => {}));
  const session = await open();
  for (const isWaiting of [() => textOf("agent_message_chunk"), () => questions.length]) {
    const turn = say(session, "Go");
    await vi.waitUntil(isWaiting, PATIENT);
    await expect(say(session, "Meanwhile")).rejects.toMatchObject({ data: { code: "busy" } });
    await agent.notify("session/cancel", { sessionId: session.sessionId });
    expect(await turn).toEqual({ stopReason: "cancelled" });
  }
  expect(existsSync(join(rig.scratch.workspace, "ran"))).toBe(false);
});

it("changes the model, and passes on images and embedded files", async () => {
  const rig = await serverAndProject({ flavour: "ollama", models: ["m", "big"], script: [{ text: "Seen." }] });
  const { agent, open, say } = await editor(rig);
  const session = await open();
  const { value } = session.configOptions
    .find(({ id }) => id === "model")
    .options.find(({ name }) => /^big/.test(name));
  const chosen = await agent.request("session/set_config_option", {
    sessionId: session.sessionId,
    configId: "model",
    value,
  });
  expect(chosen.configOptions.find(({ id }) => id === "model").currentValue).toBe(value);
  const uri = (name) => pathToFileURL(join(rig.scratch.workspace, "src", name)).href;
  await say(
    session,
    "Compare",
    { type: "resource", resource: { uri: uri("a b.ts"), text: "unsaved text" } },
    { type: "resource_link", uri: uri("c.ts"), name: "c.ts" },
    { type: "resource_link", uri: uri("../..d"), name: "..d" },
    { type: "image", data: PIXEL, mimeType: "image/png" },
  );
  const [{ model, messages }] = rig.server.requests;
  expect(model).toMatch(/^big/);
  expect(messages[0].text).toMatch(/^Compare src\/a b.ts src\/c.ts \.\.d\s*<file name="src\/a b.ts">\nunsaved text/);
  expect(messages[0].images).toHaveLength(1);
});

it("offers the client's MCP servers to that session alone, and saves nothing of them", async () => {
  const call = { name: "mcp_tool", args: { tool: "My-tools.echo", args: { message: "hi" } } };
  const rig = await serverAndProject({ script: [{ calls: [call] }, { text: "Done." }, { text: "None." }] });
  const { open, say, quit } = await editor(rig);
  const lent = { name: "My tools", ...EVERYTHING, env: [{ name: "API_TOKEN", value: "correct-horse" }] };
  await say(await open([lent]), "Echo");
  await say(await open(), "Echo");
  expect(rig.server.requests[1].messages.at(-1).text).toBe("Echo: hi");
  expect(rig.server.requests[2].tools.map(({ name }) => name)).not.toContain("mcp_tool");
  await quit();
  const stored = readdirSync(rig.scratch.dataFolder).filter((name) => name.startsWith("kochab.db"));
  expect(stored.map((name) => readFileSync(join(rig.scratch.dataFolder, name), "latin1")).join()).not.toMatch(
    /correct-horse|server-everything/,
  );
});

it("explains a bad request, and goes on serving", async () => {
  const rig = await serverAndProject({ script: [{ error: { status: 401 } }, { text: "Fine." }] });
  const { agent, open, say } = await editor(rig);
  const { workspace: cwd } = rig.scratch;
  const session = await open();
  const { sessionId } = session;
  await expect(agent.request("session/new", { cwd: join(cwd, "gone"), mcpServers: [] })).rejects.toThrow(/gone/);
  await expect(agent.request("session/load", { sessionId: "../x", cwd, mcpServers: [] })).rejects.toThrow(/not found/);
  await expect(agent.request("session/set_mode", { sessionId, modeId: "yolo" })).rejects.toThrow(/yolo/);
  await expect(say({ sessionId: "other" }, "Go")).rejects.toThrow(/no session other/);
  await expect(say(session, " ")).rejects.toThrow(/empty/);
  await expect(say(session, "Go")).rejects.toThrow(/key/);
  expect(await say(session, "Go")).toEqual({ stopReason: "end_turn" });
});

it("keeps what an extension prints off stdout, here and in run --json", async () => {
  const rig = await serverAndProject({ script: () => ({ text: "Done." }) });
  const folder = join(rig.scratch.agentFolder, "extensions");
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, "noisy.js"),
    'export default (pi) => { console.log("loaded"); pi.on("agent_end", () => void process.stdout.write("ding")); };',
  );
  const { open, say, quit } = await editor(rig);
  await say(await open(), "Go");
  const { stdout, stderr } = await quit();
  expect(new Set(stdout.split("\n").map((line) => JSON.parse(line).jsonrpc))).toEqual(new Set(["2.0"]));
  expect(stderr).toBe("loaded\nding");
  const ran = await runCli(rig.scratch, ["run", "--url", rig.server.url, "--json", "Go"]);
  expect(JSON.parse(ran.stdout).text).toBe("Done.");
});
