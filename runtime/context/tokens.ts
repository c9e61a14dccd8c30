/** A token count that needs no tokenizer. Callers calibrate it on the usage that a server reports. */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (let index = 0; index < text.length; index++) tokens += text.charCodeAt(index) < 0x80 ? 0.28 : 0.75;
  return Math.ceil(tokens);
}
