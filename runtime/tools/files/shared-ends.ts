/** Whole blocks compare at native speed. */
const STEPS = [1024, 1];

/** The lengths of the common prefix and suffix, neither of which splits a surrogate pair. */
export function sharedEnds(a: string, b: string): [number, number] {
  const isLowSurrogate = (index: number): boolean => (a.charCodeAt(index) & 0xfc00) === 0xdc00;
  const most = Math.min(a.length, b.length);
  let prefix = longestRun(most, (from, to) => a.slice(from, to) === b.slice(from, to));
  if (prefix > 0 && isLowSurrogate(prefix)) prefix--;
  let suffix = longestRun(most - prefix, (from, to) => a.endsWith(b.slice(-to, b.length - from), a.length - from));
  if (suffix > 0 && isLowSurrogate(a.length - suffix)) suffix--;
  return [prefix, suffix];
}

function longestRun(most: number, isSame: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of STEPS) while (length + step <= most && isSame(length, length + step)) length += step;
  return length;
}
