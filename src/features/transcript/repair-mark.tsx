import { Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Repair } from "../../../runtime/protocol/transcript.ts";
import { Badge } from "../../ui/badge.tsx";

export function RepairMark({ repairs }: { repairs: Repair[] }): ReactNode {
  const { t } = useTranslation();
  if (repairs.length === 0) return null;
  return (
    <Badge tone="warning" icon={Wrench} hint={repairs.map((repair) => t(`repair.${repair}`)).join("\n")}>
      {t("repair.mark")}
    </Badge>
  );
}
