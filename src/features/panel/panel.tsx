import { clsx } from "clsx";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useShallow } from "zustand/shallow";
import { useWindow } from "../../app/window-store.ts";
import { formatCount } from "../../i18n/format.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button, IconButton } from "../../ui/button.tsx";
import { closePanel, togglePanel, usePanel } from "./store.ts";
import { offeredTabs, type Tab } from "./tabs.ts";

/** In a narrow window, more names would leave the session's title no room. */
const MAX_NAMED_TABS = 3;

/** Beside the conversation where there is room. Else it covers the transcript, but never find, an approval or the composer. */
export function Panel(): ReactNode {
  const { t } = useTranslation();
  const open = usePanel((store) => store.tab);
  const tab = useWindow((store) => offeredTabs(store).find(({ id }) => id === open));
  const workspace = useWindow((store) => store.workspace);
  if (!tab) return null;
  return (
    <aside
      data-part="side-panel"
      aria-label={t(tab.title)}
      className="relative col-start-1 row-start-1 m-2 w-104 max-w-[calc(100%-1rem)] justify-self-end overflow-clip rounded-lg border border-line bg-surface shadow-popup not-wide:[main:has(search)_&]:mt-11 wide:col-start-2 wide:row-span-2 wide:m-0 wide:w-[min(100vw-53rem,max(30rem,36vw))] wide:max-w-none wide:rounded-none wide:rounded-br-xl wide:border-0 wide:border-l wide:bg-transparent wide:shadow-none"
    >
      <div className="absolute inset-0 flex flex-col">
        <div className="flex h-10 shrink-0 items-center justify-between pr-2 pl-3">
          <h2 className="font-semibold">{t(tab.title)}</h2>
          <IconButton icon={X} label={t("panel.close")} onClick={closePanel} />
        </div>
        <tab.Content key={workspace} />
      </div>
    </aside>
  );
}

export function PanelButtons(): ReactNode {
  const tabs = useWindow(useShallow(offeredTabs));
  return (
    <div className="-mr-2 flex gap-0.5">
      {tabs.map((tab) => (
        <TabButton key={tab.id} tab={tab} isCrowded={tabs.length > MAX_NAMED_TABS} />
      ))}
    </div>
  );
}

function TabButton({ tab: { id, title, icon, badge }, isCrowded }: { tab: Tab; isCrowded: boolean }): ReactNode {
  const { t } = useTranslation();
  const isOpen = usePanel((store) => store.tab === id);
  const count = useWindow((store) => badge?.count(store) ?? 0);
  return (
    <Button
      variant="ghost"
      size="small"
      icon={icon}
      aria-label={t(badge?.label ?? title, { count })}
      title={isCrowded ? t(title) : undefined}
      aria-pressed={isOpen}
      className="gap-1.5 tabular-nums"
      onClick={() => togglePanel(id)}
    >
      <span className={clsx(isCrowded && "max-wide:hidden")}>{t(title)}</span>{" "}
      {count > 0 && <Badge tone="accent">{formatCount(count)}</Badge>}
    </Button>
  );
}
