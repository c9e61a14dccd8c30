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

/**
 * Gives a request its row before it is sent, so that one whose process is killed still counts, with unknown figures.
 * The function that is returned fills the row in. Given no record, it takes back a request that spent nothing.
 */
export type Ledger = (request: Pick<RequestRecord, "at" | "model" | "purpose">) => (record?: RequestRecord) => void;

export function ledgerOf(db: Db, project: string, session: string): Ledger {
  return ({ at, model, purpose }) => {
    const { lastInsertRowid: row } = db
      .prepare("INSERT INTO usage (at, project, session, model, purpose) VALUES (?, ?, ?, ?, ?)")
      .run(at, project, session, model, purpose);
    return (record) => {
      if (!record) return void db.prepare("DELETE FROM usage WHERE rowid = ?").run(row);
      const columns = ["model", ...FIGURES].map((name) => `${name} = @${name}`);
      db.prepare(`UPDATE usage SET ${columns.join()} WHERE rowid = @row`).run({ ...record, ...record.usage, row });
    };
  };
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
