import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Inspection } from "../../../../runtime/protocol/inspection.ts";
import { MODES, type ModeId } from "../../../../runtime/protocol/modes.ts";
import { useWindow } from "../../../app/window-store.ts";
import { formatCount, markEstimate } from "../../../i18n/format.ts";
import { Figures, Group } from "../figures.tsx";

type Saved = Inspection["saved"];

/** What the user should know before believing the mode's figure. */
function caveat(mode: ModeId, saved: Saved): "modeKeeps" | "templateDrops" | "digestsCost" | "templateUnknown" | null {
  if (MODES[mode].finishedThinking === "keep") return "modeKeeps";
  if (saved.templateDropsThinking) return "templateDrops";
  if (saved.thinking < 0) return "digestsCost";
  return saved.templateDropsThinking === null ? "templateUnknown" : null;
}

export function Savings({ saved }: { saved: Saved }): ReactNode {
  const { t } = useTranslation();
  const mode = useWindow((store) => store.settings.mode);
  const note = caveat(mode, saved);
  const figure = (tokens: number): string =>
    t("inspector.tokens", { tokens: markEstimate(formatCount(tokens), tokens !== 0) });
  return (
    <Group title={t("inspector.saved")}>
      <Figures
        rows={[
          [t("inspector.savedByMode", { mode: t(`mode.${mode}.name`) }), figure(saved.thinking)],
          [t("inspector.savedByFolding"), figure(saved.folding)],
        ]}
      />
      {note && <p className="mt-2 text-faint text-xs">{t(`inspector.${note}`)}</p>}
    </Group>
  );
}
