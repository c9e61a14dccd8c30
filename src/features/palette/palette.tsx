import { Autocomplete } from "@base-ui/react/autocomplete";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { type Action, isEnabled } from "../../app/action.ts";
import { ACTIONS } from "../../app/actions.ts";
import { Finder } from "../../ui/finder.tsx";
import { MENU_ITEM } from "../../ui/menu.tsx";
import { usePartnerActions } from "../agents/actions.ts";
import { keysOf } from "../desktop/keys.ts";
import { actionText, matching } from "./matching.ts";
import { togglePalette } from "./store.ts";

function choose(action: Action): void {
  togglePalette();
  // After the focus has gone back, so that the action can take it.
  requestAnimationFrame(() => void action.run());
}

export function Palette(): ReactNode {
  const { t } = useTranslation();
  const [query, setQuery] = useState("");
  const [offered] = useState(() => ACTIONS.filter((action) => action.run !== togglePalette && isEnabled(action)));
  const partners = usePartnerActions();

  return (
    <Finder
      label={t("palette.title")}
      placeholder={t("palette.placeholder")}
      className="max-h-[min(26rem,72vh)] max-w-140"
      items={matching([...offered, ...partners], query)}
      query={query}
      onQuery={setQuery}
      onClose={togglePalette}
    >
      <Autocomplete.Empty className="p-6 text-center text-muted empty:p-0">{t("palette.empty")}</Autocomplete.Empty>
      <Autocomplete.List aria-label={t("palette.title")} className="scroll-py-1.5 overflow-y-auto p-1.5 empty:p-0">
        {(action: Action) => (
          <Autocomplete.Item key={action.id} value={action} onClick={() => choose(action)} className={MENU_ITEM}>
            <action.icon className="text-muted" />
            <span className="flex-1 truncate">{actionText(t, action)}</span>
            {action.keys && <kbd className="font-sans text-muted text-xs">{keysOf(action.keys).join("+")}</kbd>}
          </Autocomplete.Item>
        )}
      </Autocomplete.List>
    </Finder>
  );
}
