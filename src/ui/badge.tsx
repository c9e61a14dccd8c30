import { clsx } from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Tooltip } from "./tooltip.tsx";

const TONES = {
  neutral: "bg-active text-muted",
  accent: "bg-accent/12 text-accent",
  warning: "bg-warning/12 text-warning",
  danger: "bg-danger/10 text-danger",
};

interface BadgeProps {
  tone?: keyof typeof TONES;
  icon?: LucideIcon;
  /** Shown on hover, and read out after the badge's own text. */
  hint?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, hint, children }: BadgeProps): ReactNode {
  const badge = (
    <span
      className={clsx(
        "relative inline-flex h-4.5 shrink-0 items-center gap-1 whitespace-nowrap rounded-sm px-1.5 font-medium text-2xs",
        TONES[tone],
      )}
    >
      {Icon && <Icon className="size-3" />}
      <span>{children}</span>
      {hint && <span className="sr-only">{hint}</span>}
    </span>
  );
  return hint ? <Tooltip text={hint}>{badge}</Tooltip> : badge;
}
