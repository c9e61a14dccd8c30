import { Menu } from "@base-ui/react/menu";
import { clsx } from "clsx";
import { Check, ChevronDown, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";

interface MenuButtonProps {
  icon: LucideIcon;
  /** What the menu chooses. */
  label: string;
  value: string;
  /** The one button in a row that gives way when room runs short. */
  shrinks?: boolean;
  caution?: boolean;
}

export function MenuButton({ icon: Icon, label, value, shrinks = false, caution = false }: MenuButtonProps): ReactNode {
  const { t } = useTranslation();
  return (
    <Menu.Trigger
      aria-label={t("composer.menuLabel", { menu: label, value })}
      className={clsx(
        "flex h-7 items-center gap-1.5 rounded-md px-2 text-xs",
        caution
          ? "bg-warning/12 font-medium text-warning hover:bg-warning/18"
          : "text-muted hover:bg-hover hover:text-ink data-popup-open:bg-active data-popup-open:text-ink",
        shrinks ? "min-w-0" : "shrink-0",
      )}
    >
      <Icon />
      <span className="truncate">{value}</span>
      <ChevronDown className={clsx("-ml-0.5 size-3", !caution && "text-faint")} />
    </Menu.Trigger>
  );
}

export function MenuPopup({ className, children }: { className: string; children: ReactNode }): ReactNode {
  return (
    <Menu.Portal>
      <Menu.Positioner side="top" align="start" sideOffset={4} collisionPadding={8}>
        <Menu.Popup className={clsx("popup flex max-h-[min(28rem,var(--available-height))] flex-col p-1", className)}>
          {children}
        </Menu.Popup>
      </Menu.Positioner>
    </Menu.Portal>
  );
}

export const MENU_ITEM =
  "flex w-full items-center gap-2 rounded-md px-2 py-1.5 outline-none data-highlighted:bg-active";
export const MENU_LABEL = "px-2 pt-1.5 pb-1 font-medium text-2xs text-faint";

interface MenuChoiceProps {
  value: unknown;
  label: string;
  hint?: string;
  caution?: boolean;
  /** Stands at the end of the row. */
  children?: ReactNode;
}

export function MenuChoice({ value, label, hint, caution, children }: MenuChoiceProps): ReactNode {
  return (
    <Menu.RadioItem value={value} label={label} closeOnClick className={MENU_ITEM}>
      <span className="grid h-5 w-3.5 shrink-0 place-items-center self-start">
        <Menu.RadioItemIndicator render={<Check />} />
      </span>
      <span className="min-w-0 flex-1">
        <span className={clsx("wrap-anywhere block", caution && "font-medium text-warning")}>{label}</span>
        {hint && <span className="block text-muted text-xs">{hint}</span>}
      </span>
      {children}
    </Menu.RadioItem>
  );
}
