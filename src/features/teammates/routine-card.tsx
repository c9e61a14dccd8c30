import { Pause, Pencil, Play, Zap } from "lucide-react";
import { type ComponentProps, type ReactNode, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Problem } from "../../../runtime/protocol/problems.ts";
import type { Routine, Run } from "../../../runtime/protocol/teammates.ts";
import { call } from "../../app/worker.ts";
import { formatElapsed } from "../../i18n/format.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { ProblemNotice } from "../problems/problem-notice.tsx";
import { problemText } from "../problems/problem-text.ts";
import { formatMoment, formatSchedule } from "./format.ts";
import { goTo } from "./store.ts";

const TONES: Partial<Record<Run["state"], ComponentProps<typeof Badge>["tone"]>> = {
  running: "accent",
  waiting: "warning",
  missed: "warning",
  failed: "danger",
};

export function RoutineCard({ routine, history }: { routine: Routine; history: Run[] }): ReactNode {
  const { t } = useTranslation();
  const [open, setOpen] = useState(false);
  const [refusal, setRefusal] = useState<Problem | null>();
  const { id, teammate, prompt, nextAt } = routine;
  const isPaused = nextAt === null;
  const schedule = formatSchedule(routine.schedule);
  const [latest] = history;
  // "Its last run has not ended" must not outlast that run.
  // biome-ignore lint/correctness/useExhaustiveDependencies: as above
  useEffect(() => setRefusal(null), [latest?.state]);

  return (
    <article aria-label={schedule} className="flex flex-col rounded-lg border border-line px-3 pt-2 pb-1">
      <div className="flex items-center gap-1">
        <span className="flex-1 truncate font-medium">{schedule}</span>
        <Button variant="ghost" size="small" icon={Zap} onClick={() => call("runRoutineNow", { id }).then(setRefusal)}>
          {t("routines.runNow")}
        </Button>
        <Button
          variant="ghost"
          size="small"
          icon={isPaused ? Play : Pause}
          onClick={() => call("pauseRoutine", { id, isPaused: !isPaused }).then(setRefusal)}
        >
          {t(isPaused ? "routines.resume" : "routines.pause")}
        </Button>
        <IconButton icon={Pencil} label={t("routines.edit")} onClick={() => goTo({ teammate, form: { routine } })} />
      </div>
      <p className="truncate text-muted">{prompt.slice(0, 200)}</p>
      <div className="flex h-7 items-center justify-between gap-2 text-xs">
        <span role="status" className={isPaused ? "text-warning" : "text-faint"}>
          {isPaused ? t("routines.paused") : t("routines.next", { moment: formatMoment(nextAt) })}
        </span>
        {latest && (
          <Disclosure open={open} onToggle={() => setOpen(!open)}>
            {t("routines.history")} <Outcome {...latest} />
          </Disclosure>
        )}
      </div>
      {open && (
        <ol aria-label={t("routines.history")} className="border-line border-t py-1 text-xs">
          {history.map((run) => (
            <PastRun key={run.id} {...run} />
          ))}
        </ol>
      )}
      {refusal && (
        <div className="pb-2">
          <ProblemNotice problem={refusal} />
        </div>
      )}
    </article>
  );
}

function Outcome({ state, times }: Run): ReactNode {
  const { t } = useTranslation();
  return <Badge tone={TONES[state]}>{t(`routines.outcome.${state}`) + (times > 1 ? ` ×${times}` : "")}</Badge>;
}

function PastRun(run: Run): ReactNode {
  const { t } = useTranslation();
  const { state, dueAt, spentMs, problem, result } = run;
  const why = state === "missed" || state === "skipped" ? t(`routines.why.${state}`) : result.slice(0, 300);
  return (
    <li className="flex items-baseline gap-2 py-1">
      <span className="min-w-34 shrink-0 text-muted tabular-nums">{formatMoment(dueAt)}</span>
      <Outcome {...run} />
      <span className="wrap-anywhere line-clamp-3 flex-1 text-muted">{problem ? problemText(t, problem) : why}</span>
      {spentMs >= 1000 && <span className="text-faint tabular-nums">{formatElapsed(spentMs)}</span>}
    </li>
  );
}
