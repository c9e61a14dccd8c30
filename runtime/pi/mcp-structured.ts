import { parseJson } from "../providers/faults.ts";

/** Every string, number and truth value in it, in order. */
function valuesIn(data: unknown): unknown[] {
  const values: unknown[] = [];
  JSON.stringify(data, (_key, value: unknown) => {
    if (typeof value !== "object" && value !== undefined) values.push(value);
    return value;
  });
  return values;
}

/**
 * Whether a result's `content` already tells every value of its `structuredContent`. Servers should repeat it there as
 * JSON, but some put it into prose, and some write only "Found 3 issues".
 */
export function repeatsAll(content: readonly { type: string; text?: string }[], structured: unknown): boolean {
  const texts = content.flatMap(({ text }) => text ?? []);
  const prose = texts.join("\n");
  const numbers = Array.from(prose.matchAll(/-?\d+(\.\d+)?/g), ([digits]) => Number(digits));
  const told = new Set(valuesIn([content, texts.map(parseJson), numbers]));
  // Each search starts where the last ended, so a long result is read once.
  let from = 0;
  return valuesIn(structured).every((value) => {
    if (told.has(value)) return true;
    const at = typeof value === "number" ? -1 : prose.indexOf(String(value), from);
    from = at + String(value).length;
    return at >= 0;
  });
}
