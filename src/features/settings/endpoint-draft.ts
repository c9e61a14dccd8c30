import { Endpoint, Prices } from "../../../runtime/protocol/models.ts";

export const PRICE_NAMES = Prices.keyof().options;
type TypedNumber = "contextWindow" | "maxOutput" | keyof Prices;

/** An endpoint as its form holds it: flat, with numbers as they were typed. */
export type Draft = Omit<Endpoint, TypedNumber | "prices"> & Record<TypedNumber, string>;

/** What the fields of the form share. */
export interface DraftProps {
  draft: Draft;
  /** The names of the fields that cannot be saved. */
  invalid: PropertyKey[];
  onChange(change: Partial<Draft>): void;
}

const BLANK: Endpoint = { ...Endpoint.omit({ url: true }).parse({}), url: "" };

export function toDraft(endpoint: Partial<Endpoint>): Draft {
  const { contextWindow, maxOutput, prices, ...rest } = { ...BLANK, ...endpoint };
  const text = (value: number | null | undefined): string => value?.toString() ?? "";
  return {
    ...rest,
    contextWindow: text(contextWindow),
    maxOutput: text(maxOutput),
    input: text(prices?.input),
    output: text(prices?.output),
    cacheRead: text(prices?.cacheRead),
    cacheWrite: text(prices?.cacheWrite),
  };
}

function toNumber(text: string): number | null {
  return text.trim() === "" ? null : Number(text);
}

/** Token counts are often pasted with their thousands separators. */
function toTokens(text: string): number | null {
  return toNumber(text.replace(/[,_ ](?=\d{3}\b)/g, ""));
}

/** A cache price that is left empty is the input price: cached tokens are free only where the user says so. */
function toPrices(draft: Draft): Prices | null {
  if (PRICE_NAMES.every((name) => toNumber(draft[name]) === null)) return null;
  const input = toNumber(draft.input) ?? 0;
  return {
    input,
    output: toNumber(draft.output) ?? 0,
    cacheRead: toNumber(draft.cacheRead) ?? input,
    cacheWrite: toNumber(draft.cacheWrite) ?? input,
  };
}

export function fromDraft(draft: Draft): { endpoint?: Endpoint; invalid: PropertyKey[] } {
  const { data, error } = Endpoint.safeParse({
    ...draft,
    url: draft.url.trim(),
    name: draft.name.trim(),
    contextWindow: toTokens(draft.contextWindow),
    maxOutput: toTokens(draft.maxOutput),
    prices: toPrices(draft),
  });
  return { endpoint: data, invalid: error?.issues.flatMap(({ path }) => path.slice(-1)) ?? [] };
}
