import { takeName } from "./call-bodies.ts";
import type { Cursor } from "./cursor.ts";

/* gpt-oss writes a reply as messages: a header, `<|message|>`, a body and an end token. */

export const HARMONY_OPENS = ["<|start|>assistant", "<|channel|>"];
export const HARMONY_ENDS = ["<|end|>", "<|return|>"];

const HEADER_WORDS = [...HARMONY_OPENS, "analysis", "commentary", "final", "<|constrain|>", "json", "code"];

interface Header {
  isAnalysis: boolean;
  /** The tool that the message calls. */
  recipient?: string;
}

/** Reads a header, or the rest of one. gpt-oss varies the order of its parts. */
export function readHarmonyHeader(cursor: Cursor): Header | undefined {
  const header: Header = { isAnalysis: false };
  while (!cursor.skipSpace().take("<|message|>")) {
    const word = cursor.takeAny([...HEADER_WORDS, "to="]);
    if (word === undefined) return undefined;
    if (word === "analysis") header.isAnalysis = true;
    if (word === "to=") header.recipient = takeName(cursor).replace(/^functions\./, "");
  }
  return header;
}
