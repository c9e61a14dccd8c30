import { Check, Download } from "lucide-react";
import { type ReactNode, useCallback, useState } from "react";
import { useTranslation } from "react-i18next";
import { UsageGrouping, type UsageRow } from "../../../runtime/protocol/usage.ts";
import { useWhenChanged } from "../../app/use-when-changed.ts";
import type { WindowStore } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { folderName, formatCost, formatCount, formatPercent } from "../../i18n/format.ts";
import { Button } from "../../ui/button.tsx";
import { Segmented } from "../../ui/fields.tsx";
import { Placeholder } from "./figures.tsx";

const COLUMNS = [
  ["requests", formatCount],
  ["input", formatCount],
  ["output", formatCount],
  ["cacheRead", formatCount],
  ["cacheWrite", formatCount],
  ["total", formatCount],
  ["hitRate", formatPercent],
  ["cost", formatCost],
] as const;

function requestCounts({ stats }: WindowStore): unknown[] {
  return [stats?.totals.requests, stats?.prefill.requests];
}

export function History(): ReactNode {
  const { t } = useTranslation();
  const [by, setBy] = useState<UsageGrouping>("day");
  const [table, setTable] = useState<{ by: UsageGrouping; rows: UsageRow[] }>();
  const [exported, setExported] = useState(false);

  const load = useCallback(async () => {
    setTable({ by, rows: (await call("usageHistory", { by })) ?? [] });
    setExported(false);
  }, [by]);
  useWhenChanged(requestCounts, load);

  async function exportCsv(): Promise<void> {
    const text = await call("usageCsv");
    if (text !== undefined) setExported(await window.desktop.saveTextFile({ name: "kochab-usage.csv", text }));
  }

  if (!table) return <Placeholder>{t("dashboard.loading")}</Placeholder>;
  if (table.rows.length === 0) return <Placeholder>{t("history.empty")}</Placeholder>;
  return (
    <div className="flex h-full flex-col">
      <div className="flex items-center gap-3 px-4 pt-3 pb-1">
        <Segmented<UsageGrouping>
          label={t("history.groupBy")}
          options={UsageGrouping.options}
          nameOf={(option) => t(`history.by.${option}`)}
          value={by}
          onChange={setBy}
        />
        <p className="flex-1 truncate text-right text-2xs text-faint">{t("history.prefillNote")}</p>
        <Button size="small" icon={exported ? Check : Download} onClick={exportCsv}>
          {t(exported ? "history.exported" : "history.export")}
        </Button>
      </div>
      <div className="mx-4 min-h-0 flex-1 overflow-auto">
        <UsageTable {...table} />
      </div>
    </div>
  );
}

function UsageTable({ by, rows }: { by: UsageGrouping; rows: UsageRow[] }): ReactNode {
  const { t } = useTranslation();
  return (
    <table className="w-full select-text whitespace-nowrap text-right text-xs">
      <thead className="sticky top-0 bg-surface text-muted">
        <tr className="h-8 *:pl-3 *:font-normal *:first:pl-0">
          <th className="text-left">{t(`history.by.${by}`)}</th>
          {COLUMNS.map(([name]) => (
            <th key={name}>{t(`usage.${name}`)}</th>
          ))}
          <th>{t("overview.prefillInput")}</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, totals, prefill }) => (
          <tr key={key} className="h-8 border-line border-t *:pl-3 *:first:pl-0">
            <th scope="row" title={key} className="max-w-56 truncate text-left font-medium">
              {by === "project" ? folderName(key) : key}
            </th>
            {COLUMNS.map(([name, format]) => (
              <td key={name} className="tabular-nums">
                {format(totals[name])}
              </td>
            ))}
            <td className="text-muted tabular-nums">{formatCount(prefill.input)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
