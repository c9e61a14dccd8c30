import { expect } from "@playwright/test";
import { MODES } from "../../runtime/protocol/modes.ts";
import { answers, approval, ask, button, choose, region, send, test, transcript } from "./fixtures.ts";
import { answer, editSource, readSource, SOURCE, shell, TEST_COMMAND } from "./sample-project.ts";

const cases = [
  { id: "codex", name: "Codex", silent: false, thinking: "kept" },
  { id: "benchmark", name: "Benchmark", silent: false, thinking: "kept" },
  { id: "ultra", name: "Ultra Max", silent: true, thinking: "kept" },
  { id: "quantum", name: "Quantum Collapse", silent: true, thinking: "compressed" },
  { id: "ghost", name: "Ghost Payload", silent: true, thinking: "removed" },
];

for (const { id, name, silent, thinking } of cases) {
  test(`${name} is ${silent ? "silent" : "talkative"}, and finished thinking is ${thinking}`, async ({ start }) => {
    const { page, server } = await start({
      script: [readSource, editSource, shell(TEST_COMMAND), answer, { text: "Nothing else." }],
    });
    await choose(page, "Mode", name);
    await send(page, "fix the failing test");

    await expect(approval(page)).toContainText(TEST_COMMAND);
    await expect(button(page, "Thought")).toHaveCount(2);
    await expect(page.getByText("Removed", { exact: true })).toHaveCount(0);
    await button(page, "Allow").click();
    await expect(answers(page)).toContainText("both tests pass");
    await expect(button(page, "Send")).toBeVisible();

    const steps = [region(page, `Read ${SOURCE}`), page.getByText(editSource.text)];
    for (const step of steps) await expect(step).toBeVisible({ visible: !silent });
    await expect(page.getByText("Removed", { exact: true })).toHaveCount(thinking === "removed" ? 2 : 0);
    await expect(region(page, "Compressed")).toHaveCount(thinking === "compressed" ? 1 : 0);
    if (thinking === "compressed") await expect(region(page, "Compressed")).toContainText("The root cause");
    if (silent) await button(page, "3 steps").click();
    for (const step of steps) await expect(step).toBeVisible();
    await button(page, "Thought").first().click();
    await expect(
      transcript(page).getByRole("paragraph").filter({ hasText: readSource.thinking }).first(),
    ).toBeVisible();

    await ask(page, "anything else?", "Nothing else.");
    const [activeLoop, nextTurn] = server.requests.slice(-2);
    const thoughts = ({ messages }) => messages.flatMap((message) => message.thinking || []);
    const results = ({ messages }) => messages.filter(({ role }) => role === "tool");
    expect(nextTurn.system).toContain(MODES[id].prompt);
    expect(thoughts(activeLoop)).toEqual([readSource.thinking, editSource.thinking]);
    expect(thoughts(nextTurn)).toEqual(thinking === "kept" ? thoughts(activeLoop) : []);
    expect(JSON.stringify(nextTurn.messages).includes("<reasoning_digest>")).toBe(thinking === "compressed");
    expect(results(nextTurn)).toEqual(results(activeLoop));
  });
}

test("thinking streams in the open even in a silent mode, and closes when it is done", async ({ start }) => {
  const thinking = "Weighing the options.";
  const { page } = await start({ script: [{ thinking, end: "hang" }] });
  await choose(page, "Mode", "Ghost Payload");
  await send(page, "think it over");
  await expect(button(page, "Thinking")).toHaveAttribute("aria-expanded", "true");
  await expect(transcript(page)).toContainText(thinking);
  await button(page, "Stop").click();
  await expect(button(page, "Thought")).toHaveAttribute("aria-expanded", "false");
});

test("Benchmark suggests the highest level, and leaves the choice to the user", async ({ start }) => {
  const { page, server } = await start({ flavour: "ollama", script: [{ text: "Done." }] });
  await choose(page, "Reasoning", "Off");
  await choose(page, "Mode", "Benchmark");
  await expect(button(page, "Reasoning: Off")).toBeVisible();
  await ask(page, "measure it", "Done.");
  expect(server.requests[0].body.think).toBe(false);

  await button(page, "Reasoning: Off").click();
  await expect(page.getByRole("menuitemradio").last()).toContainText("Suggested");
  await page.keyboard.press("Escape");
  const suggestion = button(page, /^Use /);
  const level = (await suggestion.innerText()).replace("Use ", "");
  await suggestion.click();
  await expect(button(page, `Reasoning: ${level}`)).toBeVisible();
  await expect(suggestion).toBeHidden();
});
