import { Autocomplete } from "@base-ui/react/autocomplete";
import { Dialog } from "@base-ui/react/dialog";
import { clsx } from "clsx";
import { Search } from "lucide-react";
import type { ReactNode } from "react";

interface FinderProps {
  label: string;
  placeholder: string;
  maxLength?: number;
  /** Its size. */
  className: string;
  /** Those that match `query`, or groups of them. */
  items: readonly unknown[];
  query: string;
  onQuery(query: string): void;
  onClose(): void;
  /** An `Autocomplete.List` of the items, and whatever goes with it. */
  children: ReactNode;
}

/** A dialog with a search field above its results, of which one is always ready for Enter. */
export function Finder(props: FinderProps): ReactNode {
  const { label, placeholder, maxLength, className, items, query, onQuery, onClose, children } = props;
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 bg-scrim" />
        <Dialog.Popup
          aria-label={label}
          className={clsx("popup fixed inset-x-6 top-[14vh] mx-auto flex flex-col overflow-clip", className)}
        >
          <Autocomplete.Root
            open
            inline
            autoHighlight="always"
            keepHighlight
            items={items}
            filter={null}
            value={query}
            onValueChange={(value, { reason }) => reason === "input-change" && onQuery(value)}
          >
            <div className="flex shrink-0 items-center gap-2.5 border-line border-b px-4">
              <Search className="text-faint" />
              <Autocomplete.Input
                aria-label={label}
                placeholder={placeholder}
                maxLength={maxLength}
                className="h-11 min-w-0 flex-1 outline-none"
                onFocus={({ target }) => target.select()}
              />
            </div>
            {children}
          </Autocomplete.Root>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
