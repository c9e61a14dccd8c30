import type { ReactNode } from "react";

/** The colour of anything that shows how full the window is. */
export function fullnessColor(share: number): string {
  if (share >= 0.9) return "text-danger";
  return share >= 0.75 ? "text-warning" : "text-accent";
}

export function ContextRing({ share }: { share: number }): ReactNode {
  return (
    <svg aria-hidden viewBox="0 0 16 16" fill="none" strokeWidth="2.5" className="size-4 shrink-0 -rotate-90">
      <circle cx="8" cy="8" r="6.5" className="stroke-line-strong" />
      {share > 0 && (
        <circle
          cx="8"
          cy="8"
          r="6.5"
          pathLength={1}
          stroke="currentColor"
          strokeLinecap="round"
          strokeDasharray={`${Math.min(share, 1)} 1`}
          className={fullnessColor(share)}
        />
      )}
    </svg>
  );
}
