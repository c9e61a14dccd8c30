import { FlaskConical } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { PanelButtons } from "../features/panel/panel.tsx";
import { TargetButton } from "../features/targets/target-area.tsx";
import { VisitHeading } from "../features/teammates/parts.tsx";
import { useIsVisiting } from "../features/teammates/store.ts";
import { folderName } from "../i18n/format.ts";
import { Badge } from "../ui/badge.tsx";
import { useSessionTitle } from "./use-session-title.ts";
import { useWindow } from "./window-store.ts";

export function Header(): ReactNode {
  const { t } = useTranslation();
  const workspace = useWindow((store) => store.workspace);
  const demo = useWindow((store) => store.demo);
  const isStarting = useWindow((store) => store.link === "starting");
  const title = useSessionTitle();
  const isVisiting = useIsVisiting();
  const project = workspace && folderName(workspace);

  return (
    <header data-part="header" className="flex h-10 shrink-0 items-center gap-3 border-line border-b px-4">
      <title>{project ? t("app.windowTitle", { project }) : t("app.name")}</title>
      {isVisiting ? (
        <VisitHeading fallback={<span className="flex-1" />} />
      ) : (
        <h1 className="flex min-w-0 flex-1 gap-2">
          {workspace ? (
            <>
              <span className="max-w-1/2 shrink-0 truncate text-muted" title={workspace}>
                {project}
              </span>
              <span aria-hidden className="text-line-strong">
                /
              </span>
              <span className="truncate font-medium">{title}</span>
            </>
          ) : (
            <span className="text-muted">{t(isStarting ? "app.name" : "app.noFolder")}</span>
          )}
        </h1>
      )}
      {demo && (
        <Badge tone="warning" icon={FlaskConical}>
          {t("app.demo")}
        </Badge>
      )}
      {workspace && !isVisiting && <TargetButton />}
      {workspace && <PanelButtons />}
    </header>
  );
}
