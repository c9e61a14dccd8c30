/** The end of one turn's thinking, as an element of at most 480 characters. */
export function digestThinking(thinking: string): string {
  const body = thinking.replace(/\s+/g, " ").trim().slice(-443).replaceAll("<", "‹").toWellFormed();
  return body && `<reasoning_digest>${body}</reasoning_digest>`;
}
