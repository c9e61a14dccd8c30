import i18next from "i18next";
import { isEnabled } from "../../app/action.ts";
import { ACTIONS } from "../../app/actions.ts";
import { useWindow } from "../../app/window-store.ts";
import { togglePalette, usePalette } from "../palette/store.ts";
import { closeSearch, useSearch } from "../search/store.ts";
import { desktopActions } from "./actions.ts";
import { onDesktopEvent } from "./events.ts";
import { isPressed } from "./keys.ts";

function runShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.isComposing) return;
  // A dialog or a menu keeps plain keys, such as Esc, to itself.
  const isInPopup = event.target instanceof Element && event.target.closest("[role$=dialog], [role=menu]");
  if (isInPopup && !event.ctrlKey && !event.metaKey) return;
  const action = ACTIONS.find((each) => each.keys && isPressed(each.keys, event) && isEnabled(each));
  if (!action) return;
  // This also keeps macOS from running the menu item as well.
  event.preventDefault();
  if (event.repeat) return;
  const isPicker = usePalette.getState().open || useSearch.getState().open;
  // Nothing may happen unseen behind a dialog. One that holds no work gives way; the others keep the keys.
  if (desktopActions.includes(action) || !isInDialog(event.target)) {
    if (action.run === togglePalette) closeSearch();
    void action.run();
  } else if (isPicker) {
    usePalette.setState({ open: false });
    closeSearch();
    // After the focus has gone back, so that the action can take it.
    requestAnimationFrame(() => void action.run());
  }
}

/** A modal one. An extension's question is a dialog too, but sits in the page. */
function isInDialog(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest("[role$=dialog]") !== null && target.closest("#root") === null;
}

let shownMenus = "";

function showMenus(): void {
  // Building them must not hold up the first paint.
  if (!document.hasFocus() || useWindow.getState().link === "starting") return;
  const actions = ACTIONS.flatMap(({ menu, ...action }) => (menu ? [{ ...action, menu }] : []));
  // This runs for each batch of a stream, so labels are made only after a change.
  const wanted = `${i18next.language} ${actions.map(isEnabled)}`;
  if (wanted === shownMenus) return;
  shownMenus = wanted;
  void window.desktop.showMenus(
    actions.map((action) => {
      const { id, menu, keys } = action;
      return { id, menu, keys, label: i18next.t(action.label), enabled: isEnabled(action) };
    }),
  );
}

/** Gives the actions their shortcuts and native menus, and keeps main informed of this window. */
export function joinDesktop(): void {
  window.addEventListener("keydown", runShortcut);

  // All windows share one menu bar, which Alt brings up.
  window.addEventListener("focus", () => {
    shownMenus = "";
    showMenus();
  });
  window.addEventListener("keydown", ({ key }) => key === "Alt" && showMenus());
  i18next.on("languageChanged", showMenus);

  useWindow.subscribe(({ run, problem, link, visit }, before) => {
    showMenus();
    // A teammate's run goes on without the window.
    const isRunning = run !== null && !visit;
    if (isRunning !== (before.run !== null && !before.visit) || link !== before.link)
      void window.desktop.setRunning(isRunning);
    if (problem && problem !== before.problem) void window.desktop.logProblem(problem.code);
  });

  onDesktopEvent((event) => {
    if (event.kind === "problem") useWindow.setState({ problem: event.problem });
    if (event.kind === "action") void ACTIONS.find((action) => action.id === event.id && isEnabled(action))?.run();
  });
}
