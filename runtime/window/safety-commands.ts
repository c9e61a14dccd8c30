import { setTrust } from "../pi/trust.ts";
import type { Handlers } from "../protocol/calls.ts";
import type { SAFETY_COMMANDS } from "../protocol/safety.ts";
import { ShellChoice } from "../protocol/shells.ts";
import { addRule, listRules, removeRule } from "../storage/rules.ts";
import { readSetting, writeSetting } from "../storage/settings.ts";
import { availableShells } from "../tools/shell/installed-shells.ts";
import type { Backend } from "./backend.ts";

/** Permissions, shells and background commands, and taking changes back. */
export function safetyCommands({ window, db }: Backend): Handlers<typeof SAFETY_COMMANDS> {
  return {
    listRules: async () => listRules(db),
    addRule: async (rule) => addRule(db, rule),
    removeRule: async ({ id }) => removeRule(db, id),
    setTrust: ({ trusted }) => window.slot.reopen(() => setTrust(window.session.workspace, trusted)),

    listShells: async () => ({ available: availableShells(), chosen: readSetting(db, "shell", ShellChoice) ?? "auto" }),
    chooseShell: ({ shell }) => window.slot.reopen(() => writeSetting(db, "shell", shell)),
    jobOutput: async ({ id }) => window.jobs.tail(id),
    stopJob: ({ id }) => window.jobs.stop(id),

    changeDiff: ({ turnId, path }) => window.session.parts.rewinder.diff(turnId, path),
    previewRewind: ({ turnId }) => window.session.parts.rewinder.preview(turnId),
    keepChanges: async ({ turnId, paths }) => window.session.parts.rewinder.keep(turnId, paths),
    revertChange: ({ turnId, path, onConflict }) =>
      window.session.restore((rewinder) => rewinder.revert(turnId, path, onConflict)),
    rewind: ({ turnId, onConflict, ...what }) =>
      window.session.restore((rewinder) => rewinder.rewind(turnId, what, onConflict)),
    undoRestore: ({ onConflict }) => window.session.restore((rewinder) => rewinder.undo(onConflict)),
  };
}
