import { clsx } from "clsx";
import { ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { isStreaming, type Run } from "../../../runtime/protocol/state.ts";
import { isActive, memberRuns } from "../../../runtime/protocol/teams.ts";
import { useWindow, type WindowStore } from "../../app/window-store.ts";
import { formatCount, formatPercent, formatSpeed, MISSING, markEstimate } from "../../i18n/format.ts";
import { Badge } from "../../ui/badge.tsx";
import { Spinner } from "../../ui/button.tsx";
import { onDemand } from "../../ui/on-demand.tsx";
import { ProgressBar } from "../../ui/progress-bar.tsx";
import { toggleDashboard, useDashboard } from "../dashboard/store.ts";
import { useIsVisiting } from "../teammates/store.ts";
import { ContextRing } from "./context-ring.tsx";

const Jobs = onDemand(async () => (await import("../jobs/jobs.tsx")).Jobs);

export function StatusRow(): ReactNode {
  const { t } = useTranslation();
  const hasJobs = useWindow((store) => store.jobs.length > 0);
  return (
    <footer
      aria-label={t("status.label")}
      role="contentinfo"
      className="flex h-9 shrink-0 items-center gap-4 whitespace-nowrap pr-3 text-muted text-xs tabular-nums"
    >
      <ContextButton />
      {hasJobs && <Jobs />}
      <span className="flex-1" />
      <Activity />
      <Speed />
    </footer>
  );
}

function ContextButton(): ReactNode {
  const { t } = useTranslation();
  const context = useWindow((store) => store.context);
  const open = useDashboard((store) => store.open);
  // The dashboard is about the window's own session.
  const isVisiting = useIsVisiting();
  if (isVisiting && !context) return null;
  const share = context ? context.used / context.limit : 0;
  return (
    <button
      type="button"
      aria-expanded={open}
      disabled={isVisiting}
      onClick={toggleDashboard}
      className="relative flex h-7 shrink-0 items-center gap-2 rounded-md px-2 enabled:hover:bg-hover enabled:hover:text-ink"
    >
      <span className="sr-only">{t("status.dashboard")}</span>
      <ContextRing share={share} />
      {context ? (
        <>
          <span className="font-medium text-ink">{formatPercent(share)}</span>
          <span>
            {markEstimate(formatCount(context.used), context.estimated)} /{" "}
            {markEstimate(formatCount(context.limit), context.limitAssumed)}
          </span>
          {context.estimated && <Badge>{t("status.estimate")}</Badge>}
          {context.limitAssumed && <Badge hint={t("status.assumedLimitHint")}>{t("status.assumedLimit")}</Badge>}
        </>
      ) : (
        `${t("status.noContext")} ${MISSING}`
      )}
      {!isVisiting && <ChevronUp className={clsx("size-3 text-faint", open && "rotate-180")} />}
    </button>
  );
}

type Phase = Run["phase"] | "restarting" | "approval" | "choice" | "team" | "prefilling" | "idle";

function phaseOf({ link, approval, choice, rounds, run, prefilling, visit }: WindowStore): Phase {
  if (link === "restarting") return "restarting";
  if (approval || visit?.runs[0]?.state === "waiting") return "approval";
  if (choice) return "choice";
  if (memberRuns(rounds.at(-1)?.runs ?? []).some(isActive)) return "team";
  return run?.phase ?? (prefilling ? "prefilling" : "idle");
}

function Activity(): ReactNode {
  const { t } = useTranslation();
  const phase = useWindow(phaseOf);
  const waitsForUser = phase === "approval" || phase === "choice";
  const progress = useWindow(({ run }) => (run?.phase === "reading" ? run.readProgress : null));
  return (
    <div className="flex min-w-0 items-center gap-2">
      {phase !== "idle" && !waitsForUser && <Spinner />}
      <span
        role="status"
        className={clsx("truncate normal-nums", waitsForUser && "text-warning", phase === "idle" && "sr-only")}
      >
        {t(`status.phase.${phase}`)}
      </span>
      {progress !== null && (
        <>
          <ProgressBar label={t("status.phase.reading")} share={progress} className="w-16 shrink-0" />
          {formatPercent(progress)}
        </>
      )}
    </div>
  );
}

function Speed(): ReactNode {
  const { t } = useTranslation();
  const run = useWindow((store) => store.run);
  const lastSpeed = useWindow((store) => store.stats?.lastReply?.tokensPerSecond);
  if (!isStreaming(run)) {
    if (!lastSpeed) return null;
    // The first to give way when the row runs short.
    return <span className="shrink-100 truncate">{t("status.lastSpeed", { speed: formatSpeed(lastSpeed) })}</span>;
  }
  return (
    <span className="flex items-center gap-2">
      {t("status.speed", { speed: markEstimate(formatSpeed(run.tokensPerSecond), run.estimated) })}
      {run.estimated && <Badge>{t("status.estimate")}</Badge>}
    </span>
  );
}
