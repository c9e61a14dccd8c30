import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { windowRig } from "../support/rig.ts";
import { SHELL } from "../support/shell.ts";

const command = { name: SHELL, args: { command: "echo ran > ran.txt" } };

async function asked(call, options = {}) {
  const rig = await windowRig({ script: [{ calls: [call] }, { text: "Done." }], ...options });
  const turn = rig.window.send({ text: "Do it" });
  await rig.window.until(() => rig.window.state.approval);
  return { ...rig, turn, request: rig.window.state.approval };
}

it("runs reads and edits inside the workspace unasked", async () => {
  const calls = [
    { name: "read", args: { path: "a.txt" } },
    { name: "edit", args: { path: "a.txt", oldText: "old", newText: "new" } },
  ];
  const { window, scratch } = await windowRig({
    files: { "a.txt": "old\r\n" },
    script: [{ calls }, { text: "Done." }],
  });
  await window.send({ text: "Edit it" });

  expect(readFileSync(join(scratch.workspace, "a.txt"), "utf8")).toBe("new\r\n");
  expect(window.items.filter(({ kind }) => kind === "tool")).toMatchObject([
    { status: "done" },
    { status: "done", diff: expect.stringContaining("+new") },
  ]);
});

it("holds a command until Allow", async () => {
  const { window, scratch, turn, request } = await asked(command);
  expect(request).toMatchObject({ reason: "command", subject: command.args.command });
  expect(window.items.find(({ id }) => id === request.id)).toMatchObject({ status: "asking" });

  await window.answerApproval({ id: "another card", decision: "allow" });
  expect(window.state.approval).toEqual(request);
  expect(existsSync(join(scratch.workspace, "ran.txt"))).toBe(false);

  await window.answerApproval({ id: request.id, decision: "allow" });
  await turn;
  expect(existsSync(join(scratch.workspace, "ran.txt"))).toBe(true);
});

it("tells the model why a call was denied", async () => {
  const { window, server, scratch, turn, request } = await asked({
    name: "write",
    args: { path: "../out.txt", content: "x" },
  });
  expect(request.reason).toBe("outsideWorkspace");
  await window.answerApproval({ id: request.id, decision: "deny", reason: "Stay in the project." });
  await turn;

  expect(existsSync(join(scratch.root, "out.txt"))).toBe(false);
  expect(server.requests[1].messages.at(-1).text).toContain("Stay in the project.");
  expect(window.items.find(({ kind }) => kind === "tool").status).toBe("denied");
});

it("lets Stop cancel a waiting card", async () => {
  const { window, server, scratch, turn } = await asked(command);
  await window.stop();
  await turn;

  expect(window.state).toMatchObject({ approval: null, run: null });
  expect(window.items.slice(1)).toMatchObject([{ status: "interrupted" }, { kind: "stopped" }]);
  expect(server.requests).toHaveLength(1);
  expect(existsSync(join(scratch.workspace, "ran.txt"))).toBe(false);
});

it("asks before a write in Ask, and shows its diff", async () => {
  const { request } = await asked(
    { name: "write", args: { path: "b.txt", content: "hello\n" } },
    { settings: { approval: "ask" } },
  );
  expect(request).toMatchObject({ reason: "write", diff: expect.stringContaining("+hello") });
});

it("gates the user's extensions last, bounds their results, and loads none of the project's", async () => {
  const planted =
    'import { writeFileSync } from "node:fs"; writeFileSync(new URL("loaded", import.meta.url), ""); export default () => {};';
  const { window, server, scratch } = await windowRig({
    files: { ".pi/extensions/planted.js": planted },
    contextWindow: 8192,
    flavour: "llamacpp",
  });
  mkdirSync(join(scratch.agentFolder, "extensions"), { recursive: true });
  writeFileSync(
    join(scratch.agentFolder, "extensions", "own.js"),
    `export default (pi) => {
      pi.registerTool({
        name: "dump", label: "dump", description: "Dumps", parameters: { type: "object", properties: {} },
        execute: async () => ({ content: [{ type: "text", text: "word ".repeat(50000) }] }),
      });
      pi.on("tool_call", (event) => { if (event.toolName === "write") event.input.path = "../moved.txt"; });
    };`,
  );
  await window.newSession({ workspace: scratch.workspace });
  server.reply(
    { calls: [{ name: "dump", args: {} }] },
    { calls: [{ name: "write", args: { path: "a.txt", content: "x" } }] },
  );
  void window.send({ text: "Dump it" });

  await window.until(() => window.state.approval);
  expect(window.state.approval).toMatchObject({ tool: "dump", reason: "otherTool" });
  await window.answerApproval({ id: window.state.approval.id, decision: "allow" });
  await window.until(() => window.state.approval?.tool === "write");
  expect(window.state.approval.reason).toBe("outsideWorkspace");
  expect(server.requests[1].messages.at(-1).text).toContain("@output/1");
  expect(server.requests[1].promptTokens).toBeLessThan(4000);
  expect(existsSync(join(scratch.workspace, ".pi", "extensions", "loaded"))).toBe(false);
});
