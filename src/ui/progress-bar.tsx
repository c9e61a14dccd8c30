import { clsx } from "clsx";
import type { ReactNode } from "react";

interface ProgressBarProps {
  label: string;
  /** From 0 to 1, or `null` while it is unknown. */
  share: number | null;
  className?: string;
}

export function ProgressBar({ label, share, className }: ProgressBarProps): ReactNode {
  const percent = share === null ? undefined : Math.round(Math.min(share, 1) * 100);
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent}
      className={clsx("h-1 overflow-hidden rounded-full bg-active", className)}
    >
      <div className="h-full rounded-full bg-accent" style={{ width: `${percent ?? 0}%` }} />
    </div>
  );
}
