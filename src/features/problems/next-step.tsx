import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ProblemCode } from "../../../runtime/protocol/problems.ts";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { Button } from "../../ui/button.tsx";
import { setModelMenuOpen } from "../models/store.ts";
import { openSettings } from "../settings/store.ts";
import { newSession, openFolder } from "../sidebar/store.ts";

const ACTIONS = {
  chat: () => call("configure", { chat: true }),
  models: () => openSettings(),
  // A teammate's model is its agent's.
  chooseModel: () => (useWindow.getState().visit ? openSettings({ kind: "agents" }) : setModelMenuOpen(true)),
  folder: openFolder,
  newSession() {
    const { workspace } = useWindow.getState();
    return workspace ? newSession(workspace) : openFolder();
  },
};

const NEXT_STEPS: Partial<Record<ProblemCode, keyof typeof ACTIONS>> = {
  noWorkspace: "folder",
  missingFolder: "folder",
  noModel: "models",
  noModelsOnServer: "models",
  badAddress: "models",
  badCertificate: "models",
  serverDown: "models",
  wrongAddress: "models",
  redirected: "models",
  keyRejected: "models",
  keyMissing: "models",
  signInFailed: "models",
  emptyStream: "models",
  promptCut: "models",
  unknownModel: "chooseModel",
  promptTooLarge: "chooseModel",
  noVision: "chooseModel",
  visionUnknown: "models",
  noAnswer: "chooseModel",
  toolLoop: "chooseModel",
  textLoop: "chooseModel",
  toolsUnsupported: "chat",
  toolsDisabled: "chat",
  sessionInUse: "newSession",
  sessionUnreadable: "newSession",
};

/** The button that does what a problem's message advises, where there is one. */
export function NextStep({ code }: { code: ProblemCode }): ReactNode {
  const { t } = useTranslation();
  const chat = useWindow((store) => store.settings.chat);
  const step = NEXT_STEPS[code];
  if (!step || (step === "chat" && chat)) return null;
  return (
    <Button size="small" onClick={() => ACTIONS[step]()}>
      {t(`nextStep.${step}`)}
    </Button>
  );
}
