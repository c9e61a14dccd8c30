import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import {
  answers,
  approval,
  ask,
  button,
  choose,
  composer,
  count,
  prompts,
  region,
  ring,
  send,
  test,
  transcript,
} from "./fixtures.ts";
import {
  answer,
  createSampleProject,
  editSource,
  FIX,
  readSource,
  SOURCE,
  shell,
  TEST_COMMAND,
} from "./sample-project.ts";

test("a model fixes a failing test, and the session goes on after a restart", async ({ serve, launch }) => {
  const script = [shell(TEST_COMMAND), readSource, editSource, shell(TEST_COMMAND), answer];
  const server = await serve({ flavour: "openai", models: ["coder", "other"], script });
  const workspace = createSampleProject();
  const app = await launch();
  const { page } = app;

  await app.answerDialogs(workspace);
  await button(page, "Choose a folder").click();
  await page.getByRole("textbox", { name: "Address" }).fill(`${server.url}/v1`);
  await button(page, "Connect").click();
  await expect(page.getByRole("heading", { name: "What should we work on in checkout?" })).toBeVisible();
  await choose(page, "Model", "other");
  await send(page, "fix the failing test");

  const runs = region(page, `Run ${TEST_COMMAND}`);
  await expect(approval(page)).toContainText(TEST_COMMAND);
  await button(page, "Allow").click();
  await expect(runs.first()).toContainText("Failed");
  await expect(runs.first()).toContainText("fail 1");
  await expect(region(region(page, `Edit ${SOURCE}`), "Changes")).toContainText(FIX);
  await expect(runs.nth(1)).toContainText("Needs approval");
  await button(page, "Allow").click();
  await expect(answers(page).locator("strong")).toHaveText("both tests pass");

  const last = server.requests[4];
  expect(readFileSync(join(workspace, SOURCE), "utf8")).toContain(FIX);
  expect(last.model).toBe("other");
  expect(last.messages.at(-1).text).toContain("pass 2");
  const used = new RegExp(`%${count(last.promptTokens + last.outputTokens)} / `);
  await expect(ring(page)).toContainText(used);
  await expect(ring(page)).not.toContainText("estimate");
  await app.close();

  const { page: reopened } = await launch({ dataDir: app.dataDir });
  await expect(answers(reopened)).toContainText("both tests pass");
  await expect(ring(reopened)).toContainText(used);
  server.reply({ text: "Only src/total.js." });
  await ask(reopened, "which files changed?", "Only src/total.js.");
  expect(server.requests[5].model).toBe("other");
  expect(server.requests[5].messages.slice(0, last.messages.length)).toEqual(last.messages);
});

test("a denied command does not run, and the model is told why", async ({ start }) => {
  const { page, server } = await start({ script: [shell(TEST_COMMAND), { text: "Understood." }] });
  await send(page, "run the tests");
  await approval(page).getByRole("textbox").fill("not on battery");
  await button(page, "Deny").click();

  await expect(answers(page)).toContainText("Understood.");
  await expect(region(page, `Run ${TEST_COMMAND}`)).toContainText("Denied");
  expect(server.requests[1].messages.at(-1).text).toContain("not on battery");
  expect(server.requests[1].messages.at(-1).text).not.toContain("fail 1");
});

test("a write outside the project shows its diff before it happens", async ({ start }) => {
  const { page, server, workspace } = await start();
  const path = join(workspace, "..", "notes.txt");
  server.reply({ calls: [{ name: "write", args: { path, content: "first line\n" } }] }, { text: "Written." });
  await send(page, "write the notes");

  await expect(approval(page)).toContainText(path);
  await expect(approval(page)).toContainText("+first line");
  expect(() => readFileSync(path)).toThrow();
  await button(page, "Allow").click();
  await expect(answers(page)).toContainText("Written.");
  expect(readFileSync(path, "utf8")).toBe("first line\n");
});

test("the sidebar moves between sessions and projects", async ({ start }) => {
  const { page, answerDialogs } = await start({ script: [{ text: "One." }, { text: "Two." }] });
  await ask(page, "first question", "One.");
  await button(page, "New session").click();
  await expect(transcript(page)).toBeHidden();
  await ask(page, "second question", "Two.");

  await answerDialogs(createSampleProject("商店"));
  await button(page, "Open folder").click();
  await expect(page.getByRole("heading", { name: "What should we work on in 商店?" })).toBeVisible();
  await expect(page).toHaveTitle("商店 – Kochab");

  await button(page, "checkout").click();
  await button(page, /^first question/).click();
  await expect(prompts(page)).toHaveText(["first question"]);
  await expect(button(page, /^first question/)).toHaveAttribute("aria-current", "true");
});

test("Chat offers no tools", async ({ start }) => {
  const { page, server } = await start({ script: [{ text: "With." }, { text: "Without." }] });
  await ask(page, "explain rounding", "With.");
  await choose(page, "Agent or Chat", "Chat");
  await ask(page, "and again", "Without.");
  expect(server.requests.map(({ tools }) => tools.length)).toEqual([7, 0]);
});

test("Enter sends, but not with Shift or to confirm an input method's candidate", async ({ start }) => {
  const { page, server } = await start({ script: [{ text: "好的。" }] });
  const input = await page.context().newCDPSession(page);
  await composer(page).fill("first line");
  await page.keyboard.press("Shift+Enter");
  await input.send("Input.imeSetComposition", { text: "xiu fu", selectionStart: 6, selectionEnd: 6 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await input.send("Input.insertText", { text: "修复" });
  await expect(composer(page)).toHaveValue("first line\n修复");

  await page.keyboard.press("Enter");
  await expect(answers(page)).toContainText("好的。");
  expect(server.requests.map(({ messages }) => messages[0].text)).toEqual(["first line\n修复"]);
});

test("Esc closes a menu first, and then stops the reply and closes its socket", async ({ start }) => {
  const { page, server } = await start({ script: [{ text: "Half an answer", end: "hang" }] });
  await send(page, "explain the project");
  await expect(transcript(page)).toContainText("Half an answer");

  await button(page, /^Mode: /).click();
  await expect(page.getByRole("menu")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("menu")).toBeHidden();
  await expect(button(page, "Stop")).toBeVisible();

  await page.keyboard.press("Escape");
  await expect(transcript(page)).toContainText("Stopped");
  await expect(transcript(page)).toContainText("Half an answer");
  await server.requests[0].closed;
  expect(server.requests[0].closedEarly).toBe(true);
});

test("a command's output shows live, and Stop ends the command", async ({ start }) => {
  const command = `node -e "console.log('pid', String(process.pid)); setInterval(() => {}, 1000)"`;
  const { page } = await start({ script: [shell(command)] });
  await send(page, "start the watcher");
  await button(page, "Allow").click();
  const output = region(page, "Output");
  await expect(output).toHaveText(/pid \d+/);
  const pid = Number((await output.innerText()).match(/\d+/)[0]);

  await button(page, "Stop").click();
  await expect(transcript(page)).toContainText("Stopped");
  await expect(() => expect(() => process.kill(pid, 0)).toThrow()).toPass();
});
