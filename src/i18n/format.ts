import i18next from "i18next";

/** Stands for a figure that nobody reported. */
export const MISSING = "—";

type Format = (value: number | null | undefined) => string;

function numberFormat(options: Intl.NumberFormatOptions): Format {
  const byLanguage = new Map<string, Intl.NumberFormat>();
  return (value) => {
    if (value === null || value === undefined) return MISSING;
    const format = byLanguage.get(i18next.language) ?? new Intl.NumberFormat(i18next.language, options);
    byLanguage.set(i18next.language, format);
    return format.format(value);
  };
}

export const formatCount = numberFormat({ maximumFractionDigits: 0 });
export const formatSpeed = numberFormat({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
export const formatPercent = numberFormat({ style: "percent" });
/** Cents, or two digits where the amount is smaller: a cost is never rounded to nothing. */
export const formatCost = numberFormat({
  style: "currency",
  currency: "USD",
  currencyDisplay: "narrowSymbol",
  maximumSignificantDigits: 2,
  roundingPriority: "morePrecision",
});

function unitFormat(unit: string, maximumFractionDigits = 0): Format {
  return numberFormat({ style: "unit", unit, unitDisplay: "narrow", maximumFractionDigits });
}

const milliseconds = unitFormat("millisecond");
const tenthsOfSeconds = unitFormat("second", 1);
const seconds = unitFormat("second");
const minutes = unitFormat("minute");
const hours = unitFormat("hour");
const days = unitFormat("day");
const megabytes = unitFormat("megabyte");
const gigabytes = unitFormat("gigabyte", 1);

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

export const formatLatency: Format = (ms) => (ms && ms >= 1000 ? tenthsOfSeconds(ms / 1000) : milliseconds(ms));

export function formatElapsed(ms: number): string {
  const rest = seconds(Math.floor((ms % MINUTE) / 1000));
  return ms < MINUTE ? rest : `${minutes(Math.floor(ms / MINUTE))} ${rest}`;
}

export function formatAge(ms: number): string {
  if (ms < MINUTE) return i18next.t("app.now");
  if (ms < HOUR) return minutes(Math.floor(ms / MINUTE));
  return ms < DAY ? hours(Math.floor(ms / HOUR)) : days(Math.floor(ms / DAY));
}

export function formatBytes(bytes: number): string {
  return bytes < 1e9 ? megabytes(bytes / 1e6) : gigabytes(bytes / 1e9);
}

/** As model cards write it: both 32,768 and 32,000 are "32k". */
export function formatWindow(tokens: number): string {
  const thousand = tokens % 1000 !== 0 && tokens % 1024 === 0 ? 1024 : 1000;
  const thousands = tokens / thousand;
  return thousands < thousand ? `${Math.round(thousands)}k` : `${Number((thousands / thousand).toFixed(1))}M`;
}

/** Not a tilde, which at this size reads as a minus sign. */
export function markEstimate(text: string, estimated = true): string {
  return estimated && text !== MISSING ? `≈${text}` : text;
}

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}
