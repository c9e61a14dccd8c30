import type { LucideIcon } from "lucide-react";
import { type MouseEvent, useEffect, useState } from "react";
import { create } from "zustand";
import type { ListedSession, Project, SessionList, SessionPage } from "../../../runtime/protocol/library.ts";
import { useWhenChanged } from "../../app/use-when-changed.ts";
import { useWindow, type WindowStore } from "../../app/window-store.ts";
import { call, settled } from "../../app/worker.ts";
import { focusComposer, isRunning } from "../composer/store.ts";

export type SessionRef = Omit<ListedSession, "activeAt">;

export interface MenuEntry {
  label: string;
  icon: LucideIcon;
  isDanger?: boolean;
  run(): unknown;
}

export interface OpenMenu {
  label: string;
  /** Separators stand between them. */
  groups: MenuEntry[][];
  at: DOMRect;
  opener: HTMLElement;
}

interface SidebarStore {
  /** `null` until the worker has listed them. */
  projects: Project[] | null;
  missing: string[];
  menu: OpenMenu | null;
  renaming: SessionRef | null;
}

export const useSidebar = create<SidebarStore>(() => ({ projects: null, missing: [], menu: null, renaming: null }));

async function refreshProjects(): Promise<void> {
  const projects = await call("listProjects");
  if (projects) useSidebar.setState({ projects });
}

async function lookForFolders(): Promise<void> {
  const missing = await call("missingProjects");
  if (missing) useSidebar.setState({ missing });
}

function revision({ library }: WindowStore): unknown[] {
  return [library.revision];
}

export function useProjects(): Project[] | null {
  const projects = useSidebar((store) => store.projects);
  const paths = projects?.map(({ path }) => path).join("\n");
  const isAnyMissing = useWindow(
    ({ problem }) => problem?.code === "projectMoved" || problem?.code === "missingFolder",
  );
  useWhenChanged(revision, refreshProjects);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a folder that failed to open is a reason to look again
  useEffect(() => {
    if (!paths) return;
    void lookForFolders();
    // Folders are renamed in another program.
    window.addEventListener("focus", lookForFolders);
    return () => window.removeEventListener("focus", lookForFolders);
  }, [paths, isAnyMissing]);
  return projects;
}

/** The first `limit` sessions of a list, kept up to date. `list` must keep its identity. */
export function useSessions(list: SessionList, limit: number): SessionPage | undefined {
  const [page, setPage] = useState<SessionPage>();
  const revision = useWindow(({ library, link }) => link === "ready" && library.revision);
  useEffect(() => {
    if (revision !== false) void call("listSessions", { list, limit }).then((next) => next && setPage(next));
  }, [list, limit, revision]);
  return page;
}

/** Opens at the pointer for a right-click, and beneath the button for a click. */
export function openMenu(event: MouseEvent<HTMLElement>, label: string, groups: MenuEntry[][]): void {
  event.preventDefault();
  const opener = event.currentTarget;
  const at = event.type === "click" ? opener.getBoundingClientRect() : new DOMRect(event.clientX, event.clientY);
  useSidebar.setState({ menu: { label, groups, at, opener } });
}

/** A run keeps its window, so whatever is opened meanwhile gets another. */
export async function newSession(workspace: string): Promise<void> {
  focusComposer();
  await (isRunning() ? window.desktop.openBeside({ workspace, sessionFile: null }) : call("newSession", { workspace }));
}

export async function openSession({ file, workspace }: SessionRef): Promise<void> {
  await (isRunning() ? window.desktop.openBeside({ workspace, sessionFile: file }) : call("openSession", { file }));
}

export async function openFolder(): Promise<void> {
  const workspace = await window.desktop.pickFolder();
  if (workspace) await newSession(workspace);
}

export async function newSessionHere(): Promise<void> {
  // A window that is starting does not know its folder yet.
  await settled();
  const { workspace } = useWindow.getState();
  return workspace ? newSession(workspace) : openFolder();
}

export async function locateFolder(from: string): Promise<void> {
  const to = await window.desktop.pickFolder();
  if (to) await call("moveProject", { from, to });
}
