import type { LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";

interface NavItemProps extends ComponentProps<"button"> {
  /** Without one, the text lines up with that of the items that have one. */
  icon?: LucideIcon;
  /** Stands at the end of the row. */
  detail?: string;
}

export function NavItem({ icon: Icon, detail, children, ...props }: NavItemProps): ReactNode {
  return (
    <button
      type="button"
      className="flex h-7 w-full min-w-0 items-center gap-2 rounded-md px-2 text-left text-muted hover:bg-hover hover:text-ink aria-[current=true]:bg-active aria-[current=true]:text-ink"
      {...props}
    >
      {Icon ? <Icon /> : <span className="w-3.5 shrink-0" />}
      <span className="flex-1 truncate">{children}</span>
      {detail && <span className="shrink-0 text-2xs text-faint tabular-nums">{detail}</span>}
    </button>
  );
}
