import { clsx } from "clsx";
import type { ReactNode } from "react";

/** Kochab, the orange star, with its fainter companion Pherkad. */
export function Logo({ className }: { className: string }): ReactNode {
  return (
    <svg aria-hidden viewBox="0 0 24 24" className={clsx("shrink-0", className)}>
      <path className="fill-star" d="M11 2c.9 7 3 9.8 10 11-7 1.2-9.1 4-10 11-.9-7-3-9.8-10-11 7-1.2 9.1-4 10-11Z" />
      <circle className="fill-faint" cx="20" cy="4.5" r="1.7" />
    </svg>
  );
}
