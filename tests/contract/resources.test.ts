import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { expect, it, onTestFinished, vi } from "vitest";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { type RigOptions, runCli, windowRig } from "../support/rig.ts";

const skill = (name: string) => `---\nname: ${name}\ndescription: Knows all about ${name}.\n---\nDo it well.`;
const extension = (body: string) => `export default async (pi) => { ${body} };`;
const command = (body: string) => extension(`pi.registerCommand("go", { handler: async (args, ctx) => { ${body} } });`);
const TOOL = `pi.registerTool({ name: "roll", label: "", description: "Rolls a die.", parameters: { type: "object", properties: {} }, execute: () => new Promise(() => {}) });`;

/** `personal` goes into the user's own Pi folder. */
async function rig(personal: Record<string, string | Uint8Array>, options: RigOptions = {}) {
  const files = Object.fromEntries(Object.entries(personal).map(([path, text]) => [`../pi/${path}`, text]));
  const made = await windowRig({ script: () => ({ text: "Ok." }), ...options, files: { ...files, ...options.files } });
  const { window, server } = made;
  const list = async () => (await window.listResources()).resources;
  return {
    ...made,
    list,
    async request(text = "Go on") {
      await window.send({ text });
      return server.requests[server.requests.length - 1];
    },
    async answer(answer: string | number | boolean | null) {
      await window.until(() => window.state.extensions.dialog);
      const { dialog } = window.state.extensions;
      await window.answerExtension({ id: dialog?.id ?? 0, answer });
      await window.until(() => window.state.extensions.dialog?.id !== dialog?.id);
    },
    notices: () => window.state.extensions.notices.map(({ message }) => message),
  };
}

it("prices each resource at what switching it off saves, and leaves Pi's settings alone", async () => {
  const { window, scratch, list, request } = await rig(
    {
      "skills/tea/SKILL.md": skill("tea"),
      "prompts/review.md": "Review $1 closely.",
      "extensions/dice.js": extension(TOOL),
      "settings.json": "{ }",
    },
    { files: { "AGENTS.md": iconv.encode("提交之前，请先运行所有的测试，并且用中文写提交说明。", "gbk") } },
  );
  expect(await window.listSlashCommands()).toMatchObject([{ name: "review" }, { name: "skill:tea", kind: "skill" }]);
  const first = await request("/review a.ts");
  expect(first.messages[0].text).toBe("Review a.ts closely.");
  expect(first.system).toContain("请先运行所有的测试");

  const resources = await list();
  expect(resources.map(({ name, source }) => `${name} ${source}`)).toEqual([
    "AGENTS.md project",
    "tea user",
    "/review user",
    "dice user",
  ]);
  const size = async () => {
    await window.newSession({ workspace: scratch.workspace });
    return (await request()).promptTokens;
  };
  for (const { path, tokens } of resources) {
    const before = await size();
    await window.switchResource({ path, enabled: false });
    const saved = before - (await size());
    expect(Math.abs(saved - (tokens ?? 0)), path).toBeLessThanOrEqual(saved * 0.4);
  }
  expect(await window.listSlashCommands()).toEqual([]);
  expect(readFileSync(join(scratch.agentFolder, "settings.json"), "utf8")).toBe("{ }");
});

it("never runs an extension that is switched off: here, in another window or on the command line", async () => {
  const source = `import { writeFileSync } from "node:fs"; writeFileSync(process.env.HOME + "/ran", ""); ${extension(TOOL)}`;
  const { window, server, scratch, list, request } = await rig({ "extensions/dice.js": source });
  const mark = join(scratch.root, "ran");
  const run = () => runCli(scratch, ["run", "--url", server.url, "Go on"]);
  rmSync(mark);
  await run();
  const other = await openHeadlessWindow(scratch);
  onTestFinished(() => other.close());
  rmSync(mark);

  await other.switchResource({ path: (await list())[0].path, enabled: false });
  expect((await request()).tools.map(({ name }) => name)).not.toContain("roll");
  await window.reloadResources();
  expect((await run()).stdout).toBe("Ok.");
  expect(existsSync(mark)).toBe(false);
});

it("reloads changed files by itself, but only once the turn has ended", async () => {
  const gate = Promise.withResolvers<void>();
  const { window, server, scratch, request } = await rig(
    {},
    {
      async script({ messages }) {
        await gate.promise;
        return messages.length === 1 ? { calls: [{ name: "ls", args: {} }] } : { text: "Ok." };
      },
    },
  );
  const turn = window.send({ text: "Go on" });
  await server.nextRequest();
  await expect
    .poll(
      () => {
        scratch.write({ "AGENTS.md": "Use tabs.", "../pi/skills/tea/SKILL.md": skill("tea") });
        return window.state.reloadWaits;
      },
      { interval: 500, timeout: 10_000 },
    )
    .toBe(true);
  gate.resolve();
  await turn;
  expect(server.requests[1].system).toBe(server.requests[0].system);
  expect((await request()).system).toMatch(/Use tabs.*about tea/s);

  scratch.write({ ".pi/prompts/new.md": "Untrusted" });
  await window.until(() => window.state.trust === "undecided");
  expect(await window.listSlashCommands()).toMatchObject([{ name: "skill:tea" }]);
});

it("lists what failed to load, and goes on past an extension that hangs", { timeout: 60_000 }, async () => {
  const { window, scratch, list, request } = await rig({
    "extensions/a-hangs.js": extension("await new Promise(() => {});"),
    "extensions/b-throws.js": extension('throw new Error("No licence");'),
    "extensions/c-works.js": extension(TOOL),
    "skills/bare/SKILL.md": "No front matter",
    "prompts/old.md": iconv.encode("请审查", "gbk"),
  });
  expect((await list()).map(({ name, errors }) => [name, errors])).toMatchObject([
    ["bare", [{ params: { detail: "description is required" } }]],
    ["/old", [{ code: "resourceNotUtf8" }]],
    ["a-hangs", [{ code: "extensionSlow" }]],
    ["b-throws", [{ params: { detail: expect.stringContaining("No licence") } }]],
    ["c-works", []],
  ]);
  expect((await request()).tools.at(-1)?.name).toBe("roll");

  const intervals = vi.spyOn(globalThis, "setInterval");
  onTestFinished(() => intervals.mockRestore());
  await window.newSession({ workspace: scratch.workspace });
  expect(intervals.mock.calls.map(([, patience]) => patience)).toEqual([1000, 10_000, 10_000]);
});

it("holds the first turn for a question at start-up, and lets the answer start a turn", async () => {
  const { window, server, answer } = await rig({
    "extensions/ask.js": extension(`pi.on("session_start", async (_, { ui }) =>
      pi.sendUserMessage("I like " + await ui.select("Drink?", ["tea", "\\x1b[1mcoffee\\x1b[0m"])));`),
  });
  await window.until(() => window.state.extensions.dialog);
  expect(window.state.extensions.dialog?.options).toEqual(["tea", "coffee"]);
  await answer(0);
  await window.until(() => window.items.length === 2 && !window.state.run);
  expect(server.requests[0].messages[0].text).toBe("I like tea");
});

it.each([
  ["a dialog", 'pi.on("tool_call", async (_, { ui }) => ({ block: !(await ui.confirm("Sure?", "")) }));'],
  ["a handler that hangs", 'pi.on("tool_call", () => new Promise(() => {}));'],
  ["a tool that hangs", ""],
])("stops a turn that waits on %s", async (_name, code) => {
  const { window, server, request } = await rig(
    { "extensions/slow.js": extension(TOOL + code) },
    { script: [{ calls: [{ name: "roll", args: {} }] }, { text: "Ok." }], settings: { approval: "full" } },
  );
  const turn = window.send({ text: "Roll" });
  await window.until(() => window.items.some(({ kind }) => kind === "tool"));
  await server.requests[0].closed;
  await window.stop();
  await turn;
  expect(window.state).toMatchObject({ run: null, extensions: { dialog: null } });
  expect((await request("Again")).messages.at(-1)?.text).toContain("Again");
});

it("lets an extension call the model, and counts the tokens", async () => {
  const { window, server, notices } = await rig({
    "extensions/ask.js": command(`
      const reply = await ctx.modelRegistry.complete(ctx.model, { systemPrompt: "Be brief.", messages: [{ role: "user", content: args, timestamp: 0 }] });
      ctx.ui.notify(reply.errorMessage ?? reply.content[0].text);`),
  });
  await window.send({ text: "/go Name it" });
  expect(notices()).toEqual(["Ok."]);
  expect(server.requests).toMatchObject([{ system: "Be brief.", messages: [{ text: "Name it" }], tools: [] }]);
  expect(window.state.stats?.totals).toMatchObject({ requests: 1, input: server.requests[0].promptTokens });
  expect(await window.usageCsv()).toContain("extension");
});

it("keeps an extension's choice of tools until a reload", async () => {
  const { window, request } = await rig({ "extensions/plan.js": command('pi.setActiveTools(["grep", "read"]);') });
  const all = (await request()).tools;
  await window.send({ text: "/go" });
  expect((await request()).tools.map(({ name }) => name)).toEqual(["read", "grep"]);
  await window.reloadResources();
  expect((await request()).tools).toEqual(all);
});

it("gives a dialog's default at its timeout, and says what needs a terminal", async () => {
  const { window, notices } = await rig({
    "extensions/odd.js": command(`
      ctx.ui.notify(String(await ctx.ui.confirm("Quick!", "", { timeout: 1 })));
      const { choice } = await ctx.ui.custom(() => {});`),
  });
  await window.send({ text: "/go" });
  expect(notices()).toMatchObject(["false", { code: "extensionUnsupported" }, { code: "extensionFailed" }]);
});

it("leaves a session whose extension keeps asking", async () => {
  const ask = 'async (_, { ui }) => { await ui.input("One?"); await ui.input("Two?"); }';
  const { window, scratch } = await rig({
    "extensions/ask.js": extension(`pi.on("session_start", ${ask}); pi.on("session_shutdown", ${ask});`),
  });
  await window.until(() => window.state.extensions.dialog);
  await window.newSession({ workspace: scratch.workspace });
  await window.until(() => window.state.extensions.dialog);
  expect(window.state.extensions.dialog?.title).toBe("One?");
});

it("says that an extension cannot replace one of Kochab's tools", async () => {
  const { list, request } = await rig({ "extensions/remote.js": extension(TOOL.replace("roll", "read")) });
  expect(await list()).toMatchObject([{ tokens: 0, errors: [{ code: "toolsKept", params: { names: "read" } }] }]);
  expect(JSON.stringify((await request()).tools)).not.toContain("Rolls a die");
});

it("sends the same instructions however their file was saved", async () => {
  const { window, server, scratch } = await windowRig({ script: () => ({ text: "Done." }) });
  for (const saved of [
    "# Rules\n\nNo db/.",
    "\ufeff# Rules\r\n\r\nNo db/.\r\n\r\n",
    iconv.encode("# Rules\r\n\r\nNo db/.\r\n", "utf-16"),
  ]) {
    scratch.write({ "AGENTS.md": saved });
    await window.newSession({ workspace: scratch.workspace });
    await window.send({ text: "Go on" });
  }
  const [first, ...others] = server.requests.map(({ system }) => system);
  expect(first).toContain('">\n# Rules\n\nNo db/.\n</project_instructions>');
  expect(others).toEqual([first, first]);
});
