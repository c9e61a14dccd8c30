import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { ask, button, changesPanel, choose, composer, prompts, region, send, test, transcript } from "./fixtures.ts";
import { answer, BUG, editSource, FIX, SOURCE, shell } from "./sample-project.ts";

const FIRST = "Fix the failing test";
const SECOND = "Add notes and a logo, and drop the old test";
const NOTES = "docs/notes.md";
const OLD_TEST = "test/total.test.js";
const writeNotes = { calls: [{ name: "write", args: { path: NOTES, content: "Prices are in cents.\n" } }] };
const tidy = shell(`node -e "fs.rmSync('${OLD_TEST}'); fs.writeFileSync('logo.png', Buffer.alloc(9))"`);

/** One turn edits a file. The next adds two and deletes one, partly with a command. */
async function twoTurns(start) {
  const app = await start({ script: [editSource, answer, writeNotes, tidy, { text: "Tidied." }] });
  await choose(app.page, "Approvals", "Full");
  await ask(app.page, FIRST, "Fixed.");
  await ask(app.page, SECOND, "Tidied.");
  const at = (path) => join(app.workspace, path);
  return {
    ...app,
    at,
    read: (path) => readFileSync(at(path), "utf8"),
    present: () => [NOTES, "logo.png", OLD_TEST].filter((path) => existsSync(at(path))),
  };
}

/** By keyboard. The transcript mounts only the rows near its viewport, so it is scrolled to the prompt first. */
async function openRewind(page, prompt) {
  await transcript(page).press(prompt === FIRST ? "Home" : "End");
  const rewind = button(prompts(page).filter({ hasText: prompt }).locator(".."), "Rewind to here");
  await expect(rewind).toBeVisible();
  await rewind.focus();
  await expect(rewind.locator("..")).toHaveCSS("opacity", "1");
  await page.keyboard.press("Enter");
  return page.getByRole("dialog");
}

test("the panel lists each turn's files, to read, keep or revert", async ({ start }) => {
  const { page, read, present } = await twoTurns(start);
  await choose(page, "Mode", "Ultra Max");
  await button(page, "3 files changed").click();
  const panel = changesPanel(page);
  await expect(panel.getByRole("heading", { level: 3 })).toHaveText([SECOND, FIRST]);
  await expect(button(page, "Changes: 4 files to review")).toHaveAttribute("aria-pressed", "true");
  await button(panel, /^Changed total\.js/).click();
  await expect(region(panel, SOURCE)).toContainText(FIX.trim());
  await button(panel, /^Added logo\.png/).click();
  await expect(region(panel, "logo.png")).toContainText("binary or too large");

  await button(region(panel, NOTES), "Keep").click();
  await expect(region(panel, NOTES)).toContainText("Kept");
  await button(region(panel, OLD_TEST), "Revert").click();
  await expect(region(panel, OLD_TEST)).toContainText("Reverted");
  expect(present()).toEqual([NOTES, "logo.png", OLD_TEST]);
  await expect(button(page, "Changes: 2 files to review")).toBeVisible();

  await page.setViewportSize({ width: 800, height: 600 });
  await button(page, "Undo").click();
  await expect(button(page, "Undo")).toBeHidden();
  expect(present()).toEqual([NOTES, "logo.png"]);
  await button(region(panel, SECOND), "Keep all").click();
  await expect(button(page, "Changes: 1 file to review")).toBeVisible();
  expect(read(SOURCE)).toContain(FIX);
  await button(panel, "Close the panel").click();
  await expect(panel).toBeHidden();
});

test("the panel begins with the latest ten turns, and reaches an older one from its line", async ({ start }) => {
  const { page, server } = await start();
  await choose(page, "Approvals", "Full");
  for (let turn = 1; turn <= 12; turn++) {
    server.reply({ calls: [{ name: "write", args: { path: NOTES, content: `${turn}` } }] }, { text: `Done ${turn}.` });
    await ask(page, `Turn ${turn}`, `Done ${turn}.`);
  }
  const turns = changesPanel(page).getByRole("heading", { level: 3 });
  await button(page, /^Changes/).click();
  await expect(turns).toHaveCount(10);
  await expect(button(changesPanel(page), "Show 2 more")).toBeVisible();

  await transcript(page).press("Home");
  await expect(prompts(page).first()).toHaveText("Turn 1");
  await button(page, "1 file changed").first().click();
  await expect(region(changesPanel(page), "Turn 1")).toBeFocused();
  await expect(turns).toHaveCount(12);
});

test("a rewind takes back files, the conversation or both, and can be undone", async ({ start }) => {
  const { page, server, read, present } = await twoTurns(start);
  const dialog = await openRewind(page, FIRST);
  await expect(region(dialog, "Files changed since").getByRole("img")).toHaveCount(4);
  await button(dialog, "Rewind").click();
  await expect(composer(page)).toHaveValue(FIRST);
  await expect(composer(page)).toBeFocused();
  await expect(prompts(page)).toHaveCount(0);
  expect([present(), read(SOURCE)]).toEqual([[OLD_TEST], expect.stringContaining(BUG)]);

  await button(page, "Undo").click();
  await expect(prompts(page).last()).toHaveText(SECOND);
  await expect(composer(page)).toHaveValue("");
  expect([present(), read(SOURCE)]).toEqual([[NOTES, "logo.png"], expect.stringContaining(FIX)]);

  await (await openRewind(page, SECOND)).getByLabel("Files only").check();
  await button(dialog, "Rewind").click();
  await expect(dialog).toBeHidden();
  expect([present(), read(SOURCE)]).toEqual([[OLD_TEST], expect.stringContaining(FIX)]);
  await expect(prompts(page).last()).toHaveText(SECOND);
  await expect(composer(page)).toHaveValue("");

  await composer(page).fill("My draft");
  await (await openRewind(page, FIRST)).getByLabel("Conversation only").check();
  await button(dialog, "Rewind").click();
  await expect(dialog).toBeHidden();
  await expect(prompts(page)).toHaveCount(0);
  await expect(composer(page)).toHaveValue("My draft");
  expect(read(SOURCE)).toContain(FIX);

  server.reply({ text: "Working", end: "hang" });
  await send(page, "Go on");
  await expect(page.getByText("Working")).toBeVisible();
  await expect(button(page, "Rewind to here")).toHaveCount(0);
  await expect(button(page, "Undo")).toBeHidden();
});

test("rewind, undo and revert each ask before they discard the user's own edit", async ({ start }) => {
  const { page, at, read, present } = await twoTurns(start);
  writeFileSync(at(NOTES), "mine");
  const dialog = await openRewind(page, SECOND);
  await button(dialog, "Rewind").click();
  await expect(region(dialog, "Files changed since")).toHaveText(NOTES);
  await button(dialog, "Cancel").click();
  expect(present()).toEqual([NOTES, "logo.png"]);
  await expect(composer(page)).toHaveValue("");

  await button(await openRewind(page, SECOND), "Rewind").click();
  await button(dialog, "Keep my edits").click();
  await expect(composer(page)).toHaveValue(SECOND);
  expect([present(), read(NOTES)]).toEqual([[NOTES, OLD_TEST], "mine"]);

  writeFileSync(at(OLD_TEST), "mine too");
  await button(page, "Undo").click();
  await expect(dialog).toContainText(OLD_TEST);
  await button(dialog, "Keep my edits").click();
  await expect(prompts(page).last()).toHaveText(SECOND);
  expect([present(), read(OLD_TEST)]).toEqual([[NOTES, "logo.png", OLD_TEST], "mine too"]);

  await button(page, /^Changes/).click();
  await button(region(changesPanel(page), NOTES), "Revert").click();
  await button(dialog, "Overwrite them").click();
  await expect(dialog).toBeHidden();
  expect(present()).not.toContain(NOTES);
});

test("a file that cannot be put back is named with the reason", async ({ start }) => {
  const { page, at, present } = await twoTurns(start);
  rmSync(at("test"), { recursive: true });
  writeFileSync(at("test"), "now a file");
  const dialog = await openRewind(page, SECOND);
  await button(dialog, "Rewind").click();
  await expect(dialog).toContainText("1 file could not be put back");
  await expect(dialog).toContainText(`${OLD_TEST}test is now a file, not a folder.`);
  expect(present()).toEqual([]);
});

test("a diff whose checkpoint is gone says so in its place", async ({ start, launch }) => {
  const { close, dataDir } = await twoTurns(start);
  await close();
  rmSync(join(dataDir, "checkpoints"), { recursive: true });
  const { page } = await launch({ dataDir });
  await button(page, "3 files changed").click();
  await button(changesPanel(page), /^Added notes\.md/).click();
  await expect(region(changesPanel(page), NOTES)).toContainText("This checkpoint was removed");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("a project too large to save whole carries a caveat", async ({ start }) => {
  const { page, workspace } = await start({ script: [tidy, { text: "Tidied." }] });
  mkdirSync(join(workspace, "z"));
  for (let index = 0; index < 50_000; index++) writeFileSync(join(workspace, "z", String(index)), "");
  await choose(page, "Approvals", "Full");
  await ask(page, SECOND, "Tidied.");
  await button(page, /^Changes/).click();
  await expect(changesPanel(page)).toContainText("may have changed files that are not listed");
});
