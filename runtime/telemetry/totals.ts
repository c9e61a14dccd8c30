import type { Prices } from "../protocol/models.ts";
import type { RequestRecord, Usage, UsageTotals } from "../protocol/usage.ts";

type Figure = number | null;
/** One request, or the sum of `requests` of them. */
type Spending = Pick<RequestRecord, "usage" | "cost" | "purpose"> & { requests?: number; unreported?: number };

/** `null` only when no figure was reported. */
function sum(figures: readonly Figure[]): Figure {
  return figures.reduce((total, figure) => (figure === null ? total : (total ?? 0) + figure), null);
}

/** The whole prompt, cached parts included. */
export function promptTokens({ input, cacheRead, cacheWrite }: Usage): Figure {
  return sum([input, cacheRead, cacheWrite]);
}

export function costOf(usage: Usage, prices: Prices | null): Figure {
  if (!prices) return null;
  const fields = ["input", "output", "cacheRead", "cacheWrite"] as const;
  return sum(fields.map((field) => (usage[field] === null ? null : (usage[field] * prices[field]) / 1e6)));
}

export function sumUsage(usages: readonly Usage[]): Usage {
  const of = (field: keyof Usage): Figure => sum(usages.map((usage) => usage[field]));
  return {
    input: of("input"),
    output: of("output"),
    reasoning: of("reasoning"),
    cacheRead: of("cacheRead"),
    cacheWrite: of("cacheWrite"),
  };
}

function totalsOf(requests: readonly Spending[]): UsageTotals {
  const usage = sumUsage(requests.map((request) => request.usage));
  const prompt = promptTokens(usage);
  return {
    ...usage,
    requests: requests.reduce((count, spending) => count + (spending.requests ?? 1), 0),
    unreported: requests.reduce((count, each) => count + (each.unreported ?? Number(each.usage.input === null)), 0),
    total: sum([prompt, usage.output]),
    hitRate: usage.cacheRead !== null && prompt ? usage.cacheRead / prompt : null,
    cost: sum(requests.map((request) => request.cost)),
  };
}

/** Pre-fill is work that the user did not ask for, so it is totalled apart. */
export function splitTotals(requests: readonly Spending[]): { totals: UsageTotals; prefill: UsageTotals } {
  return {
    totals: totalsOf(requests.filter(({ purpose }) => purpose !== "prefill")),
    prefill: totalsOf(requests.filter(({ purpose }) => purpose === "prefill")),
  };
}
