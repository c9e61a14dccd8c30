function log(): string {
  const lines = Array.from({ length: 1500 }, (_, at) => `INFO request ${at + 1} served in ${((at * 37) % 90) + 3} ms`);
  return `${lines.with(1103, "ERROR cannot open stock.db: quota exceeded").join("\n")}\n`;
}

/** A small shop, with one bug. Its log is larger than the window. */
export const PROJECT = {
  "README.md": "# Pantry\n\nPrices and stock for a small shop. Run the tests with `node test.js`.\n",
  "package.json": '{\n  "name": "pantry",\n  "type": "module",\n  "scripts": { "test": "node test.js" }\n}\n',
  "config.json": '{\n  "host": "localhost",\n  "port": 7431,\n  "currency": "EUR"\n}\n',
  "logs/server.log": log(),
  "src/limits.js": `export const MAX_ITEMS = 20;
export const MAX_RETRIES = 3;
export const TIMEOUT_SECONDS = 30;
`,
  "src/cart.js": `export function lineTotal(price, quantity) {
  return price + quantity;
}

export function isEmpty(cart) {
  return cart.length === 0;
}
`,
  "src/display.js": `export function formatPrice(cents) {
  return (cents / 100).toFixed(2) + " EUR";
}
`,
  "stock.js": `const shelves = [112, 87, 240, 19];
console.log("Items in stock:", shelves.reduce((sum, count) => sum + count));
`,
  "test.js": `import assert from "node:assert";
import { isEmpty, lineTotal } from "./src/cart.js";

assert.equal(lineTotal(250, 4), 1000, "lineTotal(250, 4) should be 1000");
assert.equal(lineTotal(99, 1), 99, "lineTotal(99, 1) should be 99");
assert.equal(isEmpty([]), true);
console.log("All tests pass.");
`,
};
