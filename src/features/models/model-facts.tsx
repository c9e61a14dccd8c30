import { Brain, Eye, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { ModelInfo } from "../../../runtime/protocol/models.ts";
import { formatCount, formatWindow, MISSING } from "../../i18n/format.ts";
import { Badge } from "../../ui/badge.tsx";

const ABILITIES = [
  ["tools", Wrench],
  ["vision", Eye],
  ["thinking", Brain],
] as const;

export function ModelFacts({ model }: { model: ModelInfo }): ReactNode {
  const { t } = useTranslation();
  const { contextWindow } = model;
  return (
    <span className="flex shrink-0 items-center gap-1.5 text-faint">
      {model.tools === false && <Badge>{t("model.noTools")}</Badge>}
      {ABILITIES.filter(([ability]) => model[ability]).map(([ability, Icon]) => (
        <span key={ability} role="img" aria-label={t(`model.${ability}`)} title={t(`model.${ability}`)}>
          <Icon className="size-3" />
        </span>
      ))}
      <span
        className="w-8 text-right text-xs tabular-nums"
        title={contextWindow === null ? undefined : t("model.window", { tokens: formatCount(contextWindow) })}
      >
        {contextWindow === null ? MISSING : formatWindow(contextWindow)}
      </span>
    </span>
  );
}
