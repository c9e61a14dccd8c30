import { Menu } from "@base-ui/react/menu";
import { Box, Search, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ServerStatus } from "../../../runtime/protocol/models.ts";
import { useWindow } from "../../app/window-store.ts";
import { MENU_ITEM, MENU_LABEL, MenuButton, MenuChoice, MenuPopup } from "../../ui/menu.tsx";
import { openSettings } from "../settings/store.ts";
import { ModelFacts } from "./model-facts.tsx";
import { chooseModel, setModelMenuOpen, useModels } from "./store.ts";

const SEARCH_FROM_MODELS = 9;

export function ModelMenu(): ReactNode {
  const { t } = useTranslation();
  const model = useWindow((store) => store.settings.model);
  const servers = useModels((store) => store.servers) ?? [];
  const open = useModels((store) => store.menuOpen);
  const searchable = servers.flatMap(({ models }) => models).length >= SEARCH_FROM_MODELS;

  const menu = (
    <Menu.Root open={open} onOpenChange={setModelMenuOpen}>
      <MenuButton icon={Box} label={t("model.label")} value={model?.id ?? t("model.choose")} shrinks />
      <MenuPopup className="w-108">
        {searchable && (
          <>
            <div className="-mx-1 mb-1 flex items-center gap-2 border-line border-b px-3 pb-1 text-faint">
              <Search />
              <Menu.Input
                aria-label={t("model.search")}
                placeholder={t("model.search")}
                className="h-8 flex-1 text-ink outline-none"
              />
            </div>
            <Menu.Empty className="px-2 py-1.5 text-muted empty:hidden">{t("model.noMatch")}</Menu.Empty>
          </>
        )}
        <Menu.List className="flex min-h-0 flex-col outline-none">
          <div className="overflow-y-auto">
            {servers.length === 0 && <p className="px-2 py-1.5 text-muted">{t("model.none")}</p>}
            {servers.map((server) => (
              <ServerGroup
                key={server.endpoint.url}
                server={server}
                chosenId={model?.url === server.endpoint.url ? model.id : null}
              />
            ))}
          </div>
          <Menu.Separator className="-mx-1 my-1 border-line border-t last:hidden" />
          <Menu.Item className={MENU_ITEM} onClick={() => openSettings()}>
            <Settings className="text-muted" />
            {t("model.manage")}
          </Menu.Item>
        </Menu.List>
      </MenuPopup>
    </Menu.Root>
  );
  return searchable ? <Menu.FilterProvider autoHighlight>{menu}</Menu.FilterProvider> : menu;
}

function ServerGroup({ server, chosenId }: { server: ServerStatus; chosenId: string | null }): ReactNode {
  const { t } = useTranslation();
  const { endpoint, label, models, problem } = server;
  return (
    <Menu.RadioGroup<string | null>
      value={chosenId}
      onValueChange={(id) => id !== null && chooseModel({ url: endpoint.url, id })}
    >
      <Menu.GroupLabel className={`${MENU_LABEL} flex justify-between gap-3`}>
        <span className="truncate">{label}</span>
        <span className="truncate font-normal">{problem ? t("settings.unreachable") : endpoint.url}</span>
      </Menu.GroupLabel>
      {models.map((model) => (
        <MenuChoice key={model.id} value={model.id} label={model.id}>
          <ModelFacts model={model} />
        </MenuChoice>
      ))}
    </Menu.RadioGroup>
  );
}
