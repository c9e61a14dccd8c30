import { ArrowUpRight, FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useWindow, type WindowStore } from "../../app/window-store.ts";
import { formatCount } from "../../i18n/format.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { showChangesOf, toggleChanges, useChanges } from "./store.ts";

function countOpenFiles(changes: WindowStore["changes"]): number {
  const open = changes.flatMap(({ files }) => files).filter(({ status }) => status === "open");
  return new Set(open.map(({ path }) => path)).size;
}

export function ChangesToggle(): ReactNode {
  const { t } = useTranslation();
  const open = useChanges((store) => store.open);
  const count = countOpenFiles(useWindow((store) => store.changes));
  return (
    <Button
      variant="ghost"
      size="small"
      icon={FileDiff}
      aria-label={t("changes.toggle", { count })}
      aria-pressed={open}
      className="-mr-2 gap-1.5 tabular-nums"
      onClick={toggleChanges}
    >
      {t("changes.title")}
      {count > 0 && <Badge tone="accent">{formatCount(count)}</Badge>}
    </Button>
  );
}

/** Ends a turn in the transcript. */
export function ChangedFilesLine({ turnId, count }: { turnId: string; count: number }): ReactNode {
  const { t } = useTranslation();
  return (
    <button
      type="button"
      onClick={() => showChangesOf(turnId)}
      className="-mt-1 flex h-7 items-center gap-2 rounded-md text-muted outline-offset-2 hover:text-ink"
    >
      <FileDiff />
      {t("changes.changed", { count })}
      <ArrowUpRight className="-ml-1 text-faint" />
    </button>
  );
}
