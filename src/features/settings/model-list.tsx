import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ModelInfo } from "../../../runtime/protocol/models.ts";
import { useWindow } from "../../app/window-store.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { ModelFacts } from "../models/model-facts.tsx";
import { chooseModel } from "../models/store.ts";
import { Section } from "./page-frame.tsx";

/** Without `url`, the models come from a test of an address that is not saved yet, and cannot be chosen. */
export function ModelList({ models, url }: { models: ModelInfo[]; url: string | undefined }): ReactNode {
  const { t } = useTranslation();
  const current = useWindow((store) => store.settings.model);
  return (
    <Section title={t("settings.modelList")}>
      <ul className="divide-y divide-line rounded-lg border border-line">
        {models.map((model) => (
          <li key={model.id} className="flex h-9 items-center gap-3 px-3">
            <span className="flex-1 select-text truncate">{model.id}</span>
            <ModelFacts model={model} />
            {url && (
              <span className="-mr-1 flex w-14 justify-end">
                {current?.url === url && current.id === model.id ? (
                  <Badge tone="accent">{t("settings.inUse")}</Badge>
                ) : (
                  <Button
                    size="small"
                    aria-label={t("settings.useModel", { model: model.id })}
                    onClick={() => chooseModel({ url, id: model.id })}
                  >
                    {t("settings.use")}
                  </Button>
                )}
              </span>
            )}
          </li>
        ))}
      </ul>
    </Section>
  );
}
