import { sourceLines, thinking } from "../material.ts";

export const DELTAS = 50_000;
/** About one token, as servers send them. */
export const DELTA_CHARS = 4;

function textOf(deltas: number, paragraph: (seed: number) => string): string {
  let text = "";
  for (let seed = 0; text.length < deltas * DELTA_CHARS; seed++) text += `${paragraph(seed)}\n\n`;
  return `${text.slice(0, deltas * DELTA_CHARS - 1)}.`;
}

/** With the fences, backticks, braces and angle brackets that make the repair parsers look twice. */
export const LONG_REPLY = {
  thinking: textOf(DELTAS * 0.4, (seed) => thinking(seed, "en")),
  text: textOf(DELTAS * 0.6, (seed) => {
    const code = ["```ts", ...sourceLines(seed, 12), "```"].join("\n");
    return `${thinking(seed, "en")} It returns \`Array<Entry>\` while n < ${seed}, as in <b>this</b>:\n\n${code}`;
  }),
};
