import { encode } from "gpt-tokenizer/encoding/o200k_base";
import type { Conversation, Message } from "./types.ts";

// Template markers lie outside the vocabulary, so no text can imitate them.
const START = -1;
const END = -2;
const IMAGE_TOKENS = 256;
const specialsAsText = { disallowedSpecial: new Set<string>() };

export function countTokens(text: string): number {
  return encode(text, specialsAsText).length;
}

/** The longest start of `text` that has at most `limit` tokens. */
export function cutToTokens(text: string, limit: number): string {
  const characters = [...text];
  let fits = 0;
  let tooLong = characters.length + 1;
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1;
    if (countTokens(characters.slice(0, middle).join("")) <= limit) fits = middle;
    else tooLong = middle;
  }
  return characters.slice(0, fits).join("");
}

export function sharedPrefix(a: readonly number[], b: readonly number[]): number {
  const difference = a.findIndex((token, index) => token !== b[index]);
  return difference === -1 ? a.length : difference;
}

/** Renders prompts as a chat template does. It remembers each message, so a long history is encoded once. */
export function createTemplate(): (conversation: Conversation) => number[] {
  const encoded = new Map<string, number[]>();

  function section(role: string, body: string, images: string[] = []): number[] {
    const text = `${role}\n${body}`;
    const tokens = encoded.get(text) ?? encode(text, specialsAsText);
    encoded.set(text, tokens);
    const pictures = images.flatMap((image) => Array<number>(IMAGE_TOKENS).fill(END - 1 - image.length));
    return [START].concat(tokens, pictures, END);
  }

  return ({ system, tools, messages }) => {
    const definitions = tools.map((tool) => ({ type: "function", function: tool }));
    return ([] as number[]).concat(
      system ? section("system", system) : [],
      tools.length > 0 ? section("tools", JSON.stringify(definitions)) : [],
      ...messages.map((message) => section(message.role, render(message), message.images)),
      section("assistant", "").slice(0, -1),
    );
  };
}

function render({ thinking, text, calls }: Message): string {
  const rendered = calls.map(({ name, args }) => `\n${JSON.stringify({ name, arguments: args })}`);
  return (thinking ? `<think>${thinking}</think>` : "") + text + rendered.join("");
}
