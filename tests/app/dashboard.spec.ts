import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { scratchFolder } from "../support/app.ts";
import {
  ask,
  button,
  choose,
  count,
  figure,
  openDashboard,
  prompts,
  region,
  ring,
  send,
  test,
  transcript,
} from "./fixtures.ts";
import { BUG, editSource, readSource, SOURCE, shell } from "./sample-project.ts";

const sum = (requests, of) => requests.reduce((total, request) => total + of(request), 0);

test("the overview equals the server's own figures", async ({ start }) => {
  const { page, server } = await start({ flavour: "llamacpp", script: [readSource, { text: "Read it." }] });
  await openDashboard(page, "Overview");
  await expect(figure(page, "Session", "Input")).toHaveText("—");
  await ask(page, "read the source", "Read it.");

  const { requests } = server;
  const used = requests[1].promptTokens + requests[1].outputTokens;
  const cached = sum(requests, (request) => request.cachedTokens);
  const prompt = sum(requests, (request) => request.promptTokens);
  const output = sum(requests, (request) => request.outputTokens);
  for (const [group, label, value] of [
    ["Context", "Used", count(used)],
    ["Context", "Limit", "32,768"],
    ["Context", "Remaining", count(32_768 - used)],
    ["Session", "Input", count(prompt - cached)],
    ["Session", "Output", count(output)],
    ["Session", "Cache read", count(cached)],
    ["Session", "Cache write", "—"],
    ["Session", "Hit rate", `${Math.round((cached / prompt) * 100)}%`],
    ["Session", "Cost", "—"],
    ["Session", "Tool calls", "1"],
    ["Last reply", "Cache read", count(requests[1].cachedTokens)],
  ]) {
    await expect(figure(page, group, label), label).toHaveText(value);
  }
  await expect(region(page, "Session")).toContainText(`${count(prompt + output)} tokens in total`);
});

test("what the server does not report is a dash or a marked estimate", async ({ start }) => {
  const { page } = await start({ flavour: "vllm", script: [{ text: "No usage.", usage: false }] });
  await ask(page, "explain the project", "No usage.");
  await expect(ring(page)).toContainText(/≈[\d,]+ \/ .*estimate/);
  await openDashboard(page, "Overview");
  await expect(figure(page, "Context", "Used")).toHaveText(/^≈/);
  await expect(figure(page, "Session", "Requests")).toHaveText("1");
  for (const label of ["Input", "Output", "Cache read"]) await expect(figure(page, "Session", label)).toHaveText("—");
});

test("a running reply shows its phase, an estimated speed and a plot", async ({ start }) => {
  const text = Array.from({ length: 2000 }, (_, index) => `word${index}`).join(" ");
  const { page } = await start({ script: [{ text, chunkDelayMs: 20, end: "hang" }] });
  await openDashboard(page, "Overview");
  await send(page, "write at length");
  await expect(page.getByRole("contentinfo")).toContainText(/Writing≈[\d,.]+ tok\/sestimate/);
  await expect(page.getByRole("img", { name: /^Tokens per second/ })).toBeVisible();
  await expect(figure(page, "Current run", "Output")).toHaveText(/^≈\d/);
  await expect(figure(page, "Current run", "Elapsed")).toHaveText(/^[1-9]/);
  await button(page, "Stop").click();
  await expect(figure(page, "Current run", "Elapsed")).toHaveText("—");
});

test("the inspector shows the exact text, and its controls change the next request", async ({ start }) => {
  const { page, server } = await start({ script: [readSource, { text: "Read it." }, { text: "Changed." }] });
  await ask(page, "read the source", "Read it.");
  const inspector = await openDashboard(page, "Inspector");
  const exact = region(inspector, "Exact text");
  await expect(exact).toHaveText(server.requests[1].system);
  await button(inspector, /^Tool results/).click();
  await expect(exact).toHaveText(server.requests[1].messages.at(-1).text);

  await button(inspector, "Fold").click();
  await expect(exact).not.toContainText(BUG);
  await expect(region(page, `Read ${SOURCE}`)).toContainText("Folded");
  await expect(figure(page, "Kept out of the next request", "By folding")).toHaveText(/^≈[1-9]\d* tokens$/);
  const stub = await exact.textContent();

  await inspector.getByRole("switch", { name: /^grep ≈\d+ tokens/ }).click();
  await inspector.getByRole("textbox", { name: "System prompt" }).fill("Be brief.");
  await expect(region(inspector, "System prompt")).toContainText(/≈\d tokens/);
  await button(inspector, "Save").click();
  await expect(button(inspector, "Restore the default")).toBeVisible();
  await ask(page, "go on", "Changed.");

  const request = server.requests.at(-1);
  expect(request.system).toMatch(/^Be brief\./);
  expect(request.tools.map(({ name }) => name)).not.toContain("grep");
  expect(request.messages.find(({ role }) => role === "tool").text).toBe(stub);
  const read = request.promptTokens - request.cachedTokens;
  await expect(region(inspector, "Context per request").getByRole("img").last()).toHaveAccessibleName(
    new RegExp(`^Request \\d+: ${request.cachedTokens} cached, ${count(read)} read anew`),
  );
  await expect(inspector.getByRole("list", { name: "Cache break" })).toContainText("The system prompt changed.");
});

test("the inspector says what a mode keeps out, and why the cache broke", async ({ start }) => {
  const { page } = await start({ script: [readSource, editSource, { text: "Edited." }, { text: "Yes." }] });
  await choose(page, "Mode", "Ghost Payload");
  await ask(page, "fix the source", "Edited.");
  await ask(page, "is that all?", "Yes.");
  const inspector = await openDashboard(page, "Inspector");
  await expect(figure(page, "Kept out of the next request", "By Ghost Payload")).toHaveText(/^≈[1-9]\d+ tokens$/);
  await expect(inspector).toContainText("Some chat templates drop old thinking anyway");
  await expect(inspector.getByRole("list", { name: "Cache break" })).toContainText("Finished thinking");
  await expect(button(inspector, /^Thinking/)).toBeHidden();
});

test("/compact shortens the history, and leaves a pinned result whole", async ({ start }) => {
  const { page, server, workspace } = await start({ script: () => ({ text: "The user had two logs read." }) });
  for (const name of ["old", "pinned"]) {
    const lines = Array.from({ length: 300 }, (_, index) => `${name} entry number ${index}`);
    writeFileSync(join(workspace, `${name}.log`), lines.join("\n"));
    server.reply({ calls: [{ name: "read", args: { path: `${name}.log` } }] }, { text: `Read ${name}.` });
    await ask(page, `read ${name}.log`, `Read ${name}.`);
  }
  const card = region(page, "Read pinned.log");
  await card.getByRole("button").click();
  await button(card, "Pin").click();
  await expect(card).toContainText("Pinned");

  await send(page, "/compact");
  await expect(transcript(page)).toContainText(/Folded \d old result|Summarised a history/);
  await expect(prompts(page).filter({ hasText: "/compact" })).toHaveCount(0);
  await expect(button(page, "Send")).toBeVisible();
  server.reply({ text: "Still here." });
  await ask(page, "go on", "Still here.");
  const sent = JSON.stringify(server.requests.at(-1).messages);
  expect(sent).toContain("pinned entry number 200");
  expect(sent).not.toContain("old entry number 200");
});

test("the history groups the ledger, and exports it as CSV", async ({ start }) => {
  const { page, server, answerDialogs } = await start({ models: ["a", "b"], script: [{ text: "A." }, { text: "B." }] });
  const history = await openDashboard(page, "History");
  await expect(history).toContainText("No usage yet");
  await ask(page, "first question", "A.");
  await choose(page, "Model", "b");
  await ask(page, "second question", "B.");

  const total = sum(server.requests, ({ promptTokens, outputTokens }) => promptTokens + outputTokens);
  await expect(history.getByRole("rowheader")).toHaveText([/^\d{4}-\d\d-\d\d$/]);
  await history.getByRole("radio", { name: "Model" }).check();
  await expect(history.getByRole("rowheader")).toHaveCount(2);
  await history.getByRole("radio", { name: "Project" }).check();
  await expect(history.getByRole("rowheader")).toHaveText(["checkout"]);
  await expect(history.getByRole("cell", { name: count(total), exact: true })).toBeVisible();

  const file = join(scratchFolder("export"), "usage.csv");
  await answerDialogs(file);
  await button(history, "Export CSV").click();
  await expect(button(history, "Exported")).toBeVisible();
  expect(readFileSync(file, "utf8").trim().split("\n")).toHaveLength(3);
});

test("in the smallest window, an approval and the composer stay in reach with the dashboard up", async ({ start }) => {
  const { page } = await start({
    script: [shell(`node -v; echo ${Array.from({ length: 400 }, (_, index) => index).join(" ")}`)],
  });
  await page.setViewportSize({ width: 800, height: 560 });
  await openDashboard(page, "Inspector");
  await send(page, "count");
  const controls = [button(page, "Allow"), button(page, "Stop"), button(page, /^Mode: /), ring(page)];
  for (const control of [...controls, button(page, "Close the dashboard")]) {
    await expect(control).toBeInViewport({ ratio: 1 });
  }
});
