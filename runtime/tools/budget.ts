import { largestFitting } from "../context/tokens.ts";

/** Error messages fit this, since `describe` throws them before a run's budget is known. */
export const SMALLEST_BUDGET = 450;

const MAX_LISTED_NAMES = 300;

/** As many names as fit, one a line, then how many there are and the advice on reaching the rest. */
export function listNames(names: string[], maxTokens: number, advice: string): string {
  const render = (count: number): string => {
    const note = count < names.length ? [`[First ${count} of ${names.length}. ${advice}]`] : [];
    return [...names.slice(0, count), ...note].join("\n");
  };
  return render(largestFitting(Math.min(names.length, MAX_LISTED_NAMES), maxTokens, render));
}

export function formatSize(bytes: number): string {
  if (bytes < 2 ** 10) return `${bytes} bytes`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 2 ** 10)} KB` : `${Math.round(bytes / 2 ** 20)} MB`;
}
