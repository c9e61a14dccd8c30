import type { RequestPurpose, RequestRecord, Usage, UsageGrouping, UsageRow } from "../protocol/usage.ts";
import { splitTotals } from "../telemetry/totals.ts";
import type { Db } from "./database.ts";

type Row = Usage & { key: string; purpose: RequestPurpose; cost: number | null; requests: number; unreported: number };

const FIGURES = ["input", "output", "reasoning", "cacheRead", "cacheWrite", "cost"];
const CSV_COLUMNS = ["time", "project", "session", "model", "purpose", ...FIGURES];
const GROUP_KEYS: Record<UsageGrouping, string> = {
  day: "date(at / 1000, 'unixepoch', 'localtime')",
  model: "model",
  project: "project",
};

export function recordUsage(db: Db, record: RequestRecord, place: { project: string; session: string }): void {
  const { at, model, purpose, cost, usage } = record;
  db.prepare(
    `INSERT INTO usage VALUES (@at, @project, @session, @model, @purpose, ${FIGURES.map((name) => `@${name}`).join()})`,
  ).run({ at, model, purpose, cost, ...usage, ...place });
}

/** The most recently used first. SQL's `sum` is NULL where nothing was reported, just as the window needs. */
export function usageHistory(db: Db, by: UsageGrouping): UsageRow[] {
  const rows = db
    .prepare<[], Row>(
      `SELECT ${GROUP_KEYS[by]} AS key, purpose, count(*) AS requests, count(*) - count(input) AS unreported,
         ${FIGURES.map((name) => `sum(${name}) AS ${name}`).join()}
       FROM usage GROUP BY key, purpose ORDER BY max(at) DESC`,
    )
    .all();
  return Array.from(
    Map.groupBy(rows, ({ key }) => key),
    ([key, group]) => ({
      key,
      ...splitTotals(group.map((row) => ({ ...row, usage: row }))),
    }),
  );
}

/** A leading apostrophe keeps a spreadsheet from running a name as a formula. */
function csvCell(value: unknown): string {
  if (typeof value !== "string") return String(value ?? "");
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

/** One row a request. The BOM makes Excel read Chinese paths as UTF-8. */
export function usageCsv(db: Db): string {
  const rows = db
    .prepare<[], unknown[]>(
      `SELECT strftime('%Y-%m-%dT%H:%M:%SZ', at / 1000, 'unixepoch'), ${CSV_COLUMNS.slice(1).join()} FROM usage ORDER BY at`,
    )
    .raw()
    .all();
  return `\uFEFF${[CSV_COLUMNS.join(), ...rows.map((row) => row.map(csvCell).join())].join("\r\n")}\r\n`;
}
