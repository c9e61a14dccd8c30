import { FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useWindow } from "../../app/window-store.ts";
import { folderName } from "../../i18n/format.ts";
import { Button } from "../../ui/button.tsx";
import { Logo } from "../../ui/logo.tsx";
import { useCurrentServer, useModels } from "../models/store.ts";
import { openFolder } from "../sidebar/store.ts";
import { ConnectServer } from "./connect-server.tsx";
import { Heading } from "./heading.tsx";

/** An empty session. It asks for the one thing that is missing: a folder, then a model, then a prompt. */
export function Welcome(): ReactNode {
  return (
    <div className="absolute inset-0 flex overflow-y-auto">
      <div className="m-auto flex w-full max-w-lg flex-col items-center gap-4 p-6 text-center">
        <Logo className="size-8" />
        <Step />
      </div>
    </div>
  );
}

function Step(): ReactNode {
  const { t } = useTranslation();
  const link = useWindow((store) => store.link);
  const workspace = useWindow((store) => store.workspace);
  const model = useWindow((store) => store.settings.model);
  const searched = useModels((store) => store.servers !== null);
  const server = useCurrentServer();

  if (link === "failed") return null;
  if (link === "starting") return <p className="text-muted">{t("welcome.starting")}</p>;
  if (!workspace) {
    return (
      <>
        <Heading title={t("welcome.folderTitle")}>{t("welcome.folderBody")}</Heading>
        <Button variant="primary" icon={FolderOpen} onClick={openFolder}>
          {t("welcome.chooseFolder")}
        </Button>
      </>
    );
  }
  if (!model) return searched ? <ConnectServer /> : <p className="text-muted">{t("welcome.looking")}</p>;
  return (
    <Heading title={t("welcome.readyTitle", { project: folderName(workspace) })}>
      {t("welcome.readyBody", { model: model.id, server: server?.label ?? model.url })}
    </Heading>
  );
}
