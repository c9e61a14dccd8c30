import { clsx } from "clsx";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

interface DisclosureProps {
  open: boolean;
  onToggle(): void;
  children: ReactNode;
}

/** A quiet line of text that shows or hides what follows it. */
export function Disclosure({ open, onToggle, children }: DisclosureProps): ReactNode {
  return (
    <button
      type="button"
      aria-expanded={open}
      onClick={onToggle}
      className="flex h-7 w-fit max-w-full items-center gap-2 rounded-md text-muted outline-offset-2 hover:text-ink"
    >
      {children}
      <ChevronRight className={clsx("-ml-1 text-faint", open && "rotate-90")} />
    </button>
  );
}
