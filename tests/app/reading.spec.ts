import { expect, type Page } from "@playwright/test";
import { scratchFolder } from "../support/app.ts";
import { storeSession } from "../support/stored-session.ts";
import { answers, ask, button, choose, composer, send, test, transcript } from "./fixtures.ts";
import { SOURCE } from "./sample-project.ts";

function storedProject() {
  const [dataDir, workspace] = [scratchFolder("data"), scratchFolder("project")];
  const turns = Array.from({ length: 100 }, (_, turn) => ({
    prompt: `Question ${turn}`,
    thinking: turn === 5 ? "Perhaps a rare bird." : "Hmm.",
    output: `${"line\n".repeat(60)}${turn === 40 ? "RARE BIRD" : ""}`,
    answer: turn === 70 ? "A **rare** bird." : `Answer ${turn}`,
  }));
  storeSession(dataDir, workspace, turns);
  storeSession(dataDir, workspace, [{ prompt: "Another", thinking: "Hmm.", output: "", answer: "Elsewhere" }]);
  return { dataDir, workspace };
}

const open = (page: Page, title: string) => page.getByRole("navigation").getByText(title, { exact: true }).click();

/** The current match, where nothing covers or clips it. */
const visibleMatch = (page: Page) =>
  page.evaluate(() => {
    const [match] = CSS.highlights.get("current-match") ?? [];
    if (!match) return null;
    const range = new Range();
    range.setStart(match.startContainer, match.startOffset);
    range.setEnd(match.endContainer, match.endOffset);
    const { x, y } = range.getBoundingClientRect();
    return document.elementFromPoint(x + 2, y + 4)?.contains(match.startContainer) ? String(range) : null;
  });

test("find counts matches in rows that are not rendered, and opens what hides them", async ({ launch }) => {
  const { page } = await launch(storedProject());
  await open(page, "Question 0");
  await expect(transcript(page).getByText("Answer 99")).toBeInViewport();
  await choose(page, "Mode", "Ghost Payload");
  await page.keyboard.press("Control+f");
  const bar = page.getByRole("search", { name: "Find in the conversation" });
  await expect(bar.getByRole("textbox")).toBeFocused();
  await page.keyboard.type("rare bird");

  for (const [key, count, match] of [
    ["End", "3 of 3", "rare bird"],
    ["Shift+Enter", "2 of 3", "RARE BIRD"],
    ["Shift+Enter", "1 of 3", "rare bird"],
    ["Shift+Enter", "3 of 3", "rare bird"],
    ["Enter", "1 of 3", "rare bird"],
  ]) {
    await page.keyboard.press(key);
    await expect(bar.getByRole("status")).toHaveText(count);
    await expect.poll(() => visibleMatch(page)).toBe(match);
  }
  await bar.getByRole("textbox").fill("(.*");
  await expect(bar.getByRole("status")).toHaveText("No matches");

  await page.setViewportSize({ width: 800, height: 600 });
  await page.keyboard.press("Control+Shift+G");
  await expect(page.getByRole("complementary", { name: "Changes" })).toBeVisible();
  // The panel must not cover it.
  await bar.getByRole("button", { name: "Next match" }).click();
  await page.keyboard.press("Escape");
  await expect(bar).toBeHidden();
  await expect(composer(page)).toBeFocused();
});

test("a session comes back where it was left, after a switch and after a restart", async ({ launch }) => {
  const project = storedProject();
  const { page, close } = await launch(project);
  await open(page, "Question 0");
  await transcript(page).getByText("Answer 99").hover();
  await page.mouse.wheel(0, -5000);
  await expect.poll(() => page.evaluate(() => localStorage.transcriptPlaces)).toContain("rowId");
  const middle = await page.evaluate(() => document.elementFromPoint(700, 300).closest("[data-row]").dataset.row);
  const top = async (page: Page) => (await page.locator(`[data-row="${middle}"]`).boundingBox())?.y;
  const left = await top(page);

  await open(page, "Another");
  await expect(answers(page)).toHaveText(["Elsewhere"]);
  await open(page, "Question 0");
  await expect.poll(() => top(page)).toBeCloseTo(left, -0.5);
  await close();
  const again = await launch(project);
  await expect.poll(() => top(again.page)).toBeCloseTo(left, -0.5);
});

test("a selection stays, and stays in place, while code streams on beneath it", async ({ start }) => {
  const lines = Array.from({ length: 600 }, (_, index) => `const value${index} = ${index};`);
  const text = `\`\`\`ts\n${lines.join("\n")}\n\`\`\`\n\nDone.`;
  const { page } = await start({ script: [{ text, chunkDelayMs: 6 }] });
  await send(page, "write it");
  await expect(transcript(page)).toContainText("value100 ");
  const view = await transcript(page).boundingBox();
  await page.mouse.move(view.x + 200, view.y + view.height - 350);
  await page.mouse.down();
  await page.mouse.move(view.x + 220, view.y + view.height - 250, { steps: 4 });
  await expect(button(page, "Jump to the latest")).toBeVisible();
  await page.mouse.up();
  const selected = await page.evaluate(() => String(getSelection()));
  expect(selected).toContain("value");
  const top = () => transcript(page).evaluate(({ scrollTop }) => scrollTop);
  const left = await top();
  const announcement = page.locator("[aria-live=polite]", { hasText: "The answer is finished." });
  await expect(announcement).toHaveCount(1);
  await expect(answers(page)).toContainText("Done.");
  expect(await page.evaluate(() => String(getSelection()))).toBe(selected);
  expect(await top()).toBe(left);
});

test("answers show maths and tables with Copy, and their paths open", async ({ start }) => {
  const table = "| a | b |\n|---|--:|\n| 1<br>2 | $x^2$ |";
  const text = `From $5 to $6, \\(a_1\\) and $\\oops{$ in \`${SOURCE}\`.\n\n\\[\n\\frac{a}{b}\n\\]\n\n${table}\n\nDone.`;
  const { page, electronApp } = await start({ script: [{ text }] });
  await ask(page, "show me", "Done.");

  await expect(answers(page).locator("math annotation")).toHaveText(["a_1", "\\frac{a}{b}", "x^2"]);
  await expect(answers(page)).toContainText("From $5 to $6");
  await expect(answers(page)).toContainText("\\oops{");
  for (const [name, source] of Object.entries({ "Copy the formula": "\\frac{a}{b}", "Copy the table": table })) {
    await button(page, name).click();
    const copied = () => electronApp.evaluate(({ clipboard }) => clipboard.readText());
    await expect.poll(async () => (await copied()).replaceAll("\r\n", "\n")).toBe(source);
  }
  await answers(page).getByRole("link", { name: SOURCE }).click();
  await expect(page.getByRole("complementary").locator("pre").last()).toContainText("export");
});
