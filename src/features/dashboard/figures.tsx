import { clsx } from "clsx";
import type { ReactNode } from "react";
import { MISSING } from "../../i18n/format.ts";

interface GroupProps {
  title: string;
  /** Stands at the end of the title's line. */
  aside?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Group({ title, aside, className, children }: GroupProps): ReactNode {
  return (
    <section aria-label={title} className={clsx("min-w-0", className)}>
      <div className="mb-1 flex h-5 items-center justify-between gap-2 text-muted text-xs tabular-nums">
        <h2 className="truncate font-medium text-ink normal-nums">{title}</h2>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Labels with their formatted values. */
export function Figures({ rows }: { rows: [label: string, value: string][] }): ReactNode {
  return (
    <dl className="min-w-0 flex-1 text-xs">
      {rows.map(([label, value]) => (
        <div key={label} className="flex h-5.5 items-center justify-between gap-2">
          <dt className="truncate text-muted">{label}</dt>
          <dd className={clsx("select-text whitespace-nowrap tabular-nums", value === MISSING && "text-faint")}>
            {value}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Placeholder({ children }: { children: string }): ReactNode {
  return <p className="grid h-full place-items-center p-6 text-center text-muted">{children}</p>;
}
