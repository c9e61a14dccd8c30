/** A token count that needs no tokenizer. Callers calibrate it on the usage that a server reports. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) tokens += text.charCodeAt(index) < 0x80 ? 0.28 : 0.75;
  return Math.ceil(tokens);
}

/** The head and the tail of `text` around a marker, within `maxTokens`. */
export function clipToTokens(text: string, maxTokens: number): string {
  const tokens = estimateTokens(text);
  if (tokens <= maxTokens) return text;
  const half = Math.max(1, Math.floor((text.length * (maxTokens - 3)) / tokens / 2));
  return `${text.slice(0, half)}[…]${text.slice(-half)}`.toWellFormed();
}
