import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "../support/app.ts";
import type { Reply } from "../support/scripted-server/index.ts";

export const SHELL = process.platform === "win32" ? "powershell" : "bash";
export const TEST_COMMAND = "node --test --test-reporter=spec";
export const SOURCE = "src/total.js";
export const BUG = "  return subtotal - percentOff / 100;";
export const FIX = "  return Math.round(subtotal * (1 - percentOff / 100));";

const FILES = {
  "package.json": '{ "name": "checkout", "type": "module" }\n',
  [SOURCE]: `/** The price of a basket in cents, after a discount in percent. */
export function total(items, percentOff = 0) {
  const subtotal = items.reduce((sum, { cents, count }) => sum + cents * count, 0);
${BUG}
}
`,
  "test/total.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/total.js";

const basket = [{ cents: 1250, count: 2 }];

test("adds up a basket", () => assert.equal(total(basket), 2500));
test("takes a percentage off", () => assert.equal(total(basket, 10), 2250));
`,
};

/** A small project with one test that really fails. */
export function createSampleProject(name = "checkout"): string {
  const folder = scratchFolder(name);
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

export function shell(command: string): Reply {
  return { calls: [{ name: SHELL, args: { command } }] };
}

export const readSource = {
  thinking: "The failing case passes a discount of 10. I should look at how total() applies it.",
  calls: [{ name: "read", args: { path: SOURCE } }],
} satisfies Reply;

export const editSource = {
  thinking:
    "The root cause is that the discount is subtracted as a fraction of a cent instead of scaling the subtotal. So the fix is to multiply, and round to whole cents.",
  text: "The discount is subtracted instead of applied as a percentage.",
  calls: [{ name: "edit", args: { path: SOURCE, oldText: BUG, newText: FIX } }],
} satisfies Reply;

export const answer = {
  text: "Fixed. `total()` took a tenth of a cent off instead of 10%. It now scales the subtotal and rounds to whole cents, and **both tests pass**.",
} satisfies Reply;
