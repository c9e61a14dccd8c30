import { Popover } from "@base-ui/react/popover";
import { clsx } from "clsx";
import { SquareTerminal } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Job } from "../../../runtime/protocol/shells.ts";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { Button } from "../../ui/button.tsx";

const POLL_MS = 500;

/** The status row's item. Its list is mounted only while it is open, and so polls only then. */
export function Jobs(): ReactNode {
  const { t } = useTranslation();
  const jobs = useWindow((store) => store.jobs);
  const { running = [], ended = [] } = Object.groupBy(jobs.toReversed(), ({ status }) =>
    status === "running" ? "running" : "ended",
  );
  const summary =
    running.length > 0 ? t("jobs.running", { count: running.length }) : t("jobs.ended", { count: ended.length });
  return (
    <Popover.Root>
      <Popover.Trigger
        aria-label={t("composer.menuLabel", { menu: t("jobs.title"), value: summary })}
        className="-mx-2 flex h-7 shrink-0 items-center gap-1.5 rounded-md px-2 hover:bg-hover hover:text-ink data-popup-open:bg-active data-popup-open:text-ink"
      >
        <SquareTerminal className={clsx(running.length > 0 && "text-success")} />
        {summary}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Positioner side="top" sideOffset={4} collisionPadding={8}>
          <Popover.Popup className="popup flex max-h-[min(32rem,var(--available-height))] w-130 flex-col gap-2 overflow-y-auto p-3">
            <Popover.Title className="font-medium text-muted text-xs">{t("jobs.title")}</Popover.Title>
            {[...running, ...ended].map((job) => (
              <JobCard key={job.id} job={job} />
            ))}
          </Popover.Popup>
        </Popover.Positioner>
      </Popover.Portal>
    </Popover.Root>
  );
}

function useOutput({ id, status }: Job): string | undefined {
  const [output, setOutput] = useState<string>();
  useEffect(() => {
    const read = (): void => void call("jobOutput", { id }).then(setOutput);
    read();
    if (status !== "running") return;
    const timer = setInterval(read, POLL_MS);
    return () => clearInterval(timer);
  }, [id, status]);
  return output;
}

function JobCard({ job }: { job: Job }): ReactNode {
  const { t } = useTranslation();
  const output = useOutput(job);
  const { id, command, status, exitCode } = job;
  return (
    <section aria-label={command} className="shrink-0 overflow-clip rounded-lg border border-line">
      <div className="flex h-8 items-center gap-3 pr-1 pl-3 text-xs">
        <code title={command} className="flex-1 truncate">
          {command}
        </code>
        <span
          className={clsx("last:mr-2", status === "running" ? "text-success" : exitCode ? "text-danger" : "text-muted")}
        >
          {t(`jobs.status.${status}`, { exitCode: String(exitCode) })}
        </span>
        {status === "running" && (
          <Button size="small" onClick={() => call("stopJob", { id })}>
            {t("jobs.stop")}
          </Button>
        )}
      </div>
      {/* A reversed column is scrolled from its end. */}
      <section
        aria-label={t("tool.output")}
        className="flex max-h-36 flex-col-reverse overflow-y-auto border-line border-t bg-inset -outline-offset-2"
      >
        <pre className="verbatim px-3 py-2 text-muted text-xs">
          {output === undefined ? " " : output.trimEnd() || t("jobs.noOutput")}
        </pre>
      </section>
    </section>
  );
}
