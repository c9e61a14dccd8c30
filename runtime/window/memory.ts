import { existsSync } from "node:fs";
import type { SessionSource } from "../pi/session-file.ts";
import type { WindowMemory } from "../protocol/host.ts";
import { type Problem, toProblem } from "../protocol/problems.ts";
import type { WindowController } from "./controller.ts";

/** Brings a window back as it was. Where its session cannot be had, the folder opens on a new one. */
export async function restoreWindow(window: WindowController, memory: WindowMemory, restarted: boolean): Promise<void> {
  const { workspace, sessionFile, settings } = memory;
  const attempt = (source: SessionSource): Promise<Problem | null> =>
    window.slot.open(source).then(() => null, toProblem);
  if (settings) window.slot.configure(settings);
  let problem = sessionFile && existsSync(sessionFile) ? await attempt({ file: sessionFile }) : null;
  // What was chosen during the last turn never reached the session's file.
  if (restarted && window.sessionIfOpen && settings) window.configure(settings);
  if (!window.sessionIfOpen && workspace) problem = (await attempt({ workspace })) ?? problem;
  window.showProblem(problem ?? (restarted ? { code: "workerRestarted", params: {} } : null));
}

/** Tells main where the window is and what is chosen in it, whenever either changes. */
export function keepRemembered(window: WindowController, remember: (memory: WindowMemory) => void): void {
  let last: WindowMemory | undefined;
  window.events.on("changed", () => {
    const { settings, sessionIfOpen: session } = window;
    const sessionFile = session?.journal.file ?? null;
    if (sessionFile === last?.sessionFile && settings === last.settings) return;
    last = { workspace: session?.workspace ?? null, sessionFile, settings };
    remember(last);
  });
}
