import { AppWindow, FolderOpen, Settings, SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useWindow } from "../../app/window-store.ts";
import { Logo } from "../../ui/logo.tsx";
import { NavItem } from "../../ui/nav-item.tsx";
import { openSettings } from "../settings/store.ts";
import { ProjectGroup } from "./project-group.tsx";
import { newSession, openFolder, useProjects } from "./store.ts";

export function Sidebar(): ReactNode {
  const { t } = useTranslation();
  const workspace = useWindow((store) => store.workspace);
  const projects = useProjects();

  return (
    <nav aria-label={t("sidebar.label")} className="flex w-48 shrink-0 flex-col pt-2 lg:w-60">
      <div className="flex h-10 shrink-0 items-center gap-2 px-4 font-semibold">
        <Logo className="-mx-px size-4" />
        {t("app.name")}
      </div>
      <div className="px-2 pt-1">
        <NavItem icon={SquarePen} onClick={() => (workspace ? newSession(workspace) : openFolder())}>
          {t("sidebar.newSession")}
        </NavItem>
        <NavItem icon={FolderOpen} onClick={openFolder}>
          {t("sidebar.openFolder")}
        </NavItem>
        <NavItem icon={AppWindow} onClick={() => window.desktop.newWindow()}>
          {t("sidebar.newWindow")}
        </NavItem>
      </div>
      <h2 className="px-4 pt-5 pb-1 font-medium text-2xs text-faint">{t("sidebar.projects")}</h2>
      <div className="min-h-0 flex-1 overflow-y-auto px-2 py-px">
        {projects?.length === 0 && <p className="px-2 text-faint text-xs">{t("sidebar.noProjects")}</p>}
        {projects?.map((project) => (
          <ProjectGroup key={project.path} project={project} />
        ))}
      </div>
      <div className="px-2 py-1">
        <NavItem icon={Settings} onClick={() => openSettings()}>
          {t("sidebar.settings")}
        </NavItem>
      </div>
    </nav>
  );
}
