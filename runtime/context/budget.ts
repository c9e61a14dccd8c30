/** How one window is shared out, in tokens. */
export interface Budget {
  window: number;
  /** The longest answer to ask for. */
  maxOutput: number;
  /** A prompt above this makes room first. */
  limit: number;
  /** A prompt above this is refused, for it leaves no room to answer. */
  ceiling: number;
  /** Making room aims this low, so that the cache breaks rarely. */
  target: number;
  /** A prompt that folding leaves above this is summarised too. */
  summariseAbove: number;
  /** The recent history that a summary leaves as it is. */
  keptRecent: number;
  summary: number;
  /** A change that frees less is not worth breaking the cache for. */
  worthwhile: number;
  /** For all the tool results of one reply. */
  results: number;
}

const DEFAULT_MAX_OUTPUT = 32_768;
const MAX_RESULTS = 12_000;
const MIN_RESULT = 400;

export function budgetFor(window: number, declaredMaxOutput: number | null): Budget {
  const maxOutput = Math.min(window, declaredMaxOutput ?? DEFAULT_MAX_OUTPUT);
  const answer = Math.min(maxOutput, window / 4, 2048 + window / 16);
  const limit = window - answer;
  const shares = {
    window,
    maxOutput,
    limit,
    ceiling: window - Math.max(answer / 4, Math.min(answer, 256)),
    target: limit * 0.55,
    summariseAbove: limit * 0.8,
    keptRecent: limit / 5,
    summary: Math.min(window / 16, 2000),
    worthwhile: window / 16,
    results: Math.min(limit * 0.35, MAX_RESULTS),
  };
  for (const name of Object.keys(shares) as (keyof Budget)[]) shares[name] = Math.floor(shares[name]);
  return shares;
}

/** For one of a reply's `calls` results. */
export function resultShare(budget: Budget, calls: number, scale: number): number {
  return Math.max(MIN_RESULT, Math.floor(budget.results / Math.max(1, calls) / Math.max(1, scale)));
}

/**
 * The `max_tokens` for a prompt. Some servers refuse a request whose prompt and `max_tokens` together pass the window,
 * so a margin covers the part of the prompt that the server has not counted yet.
 */
export function answerRoom(budget: Budget, promptTokens: number, uncounted: number): number {
  const room = budget.window - promptTokens;
  const margin = Math.min(room / 2, 64 + uncounted / 4);
  return Math.min(budget.maxOutput, Math.floor(room - margin));
}
