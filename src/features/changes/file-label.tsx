import { clsx } from "clsx";
import { SquareDot, SquareMinus, SquarePlus } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { FileChange } from "../../../runtime/protocol/changes.ts";

const KINDS = {
  added: { Icon: SquarePlus, color: "text-success" },
  changed: { Icon: SquareDot, color: "text-warning" },
  deleted: { Icon: SquareMinus, color: "text-danger" },
};

/** The name comes before its folder, so that it is the last to be cut short. */
export function FileLabel({ file: { path, kind } }: { file: FileChange }): ReactNode {
  const { t } = useTranslation();
  const { Icon, color } = KINDS[kind];
  const nameAt = path.lastIndexOf("/") + 1;
  const kindName = t(`changes.kind.${kind}`);
  return (
    <span title={`${kindName}: ${path}`} className="flex min-w-0 items-center gap-2">
      <Icon role="img" aria-label={kindName} className={color} />
      <span className="truncate">
        <span className={clsx(kind === "deleted" && "line-through decoration-faint")}>{path.slice(nameAt)}</span>{" "}
        <span className="ml-0.5 text-faint text-xs">{path.slice(0, Math.max(nameAt - 1, 0))}</span>
      </span>
    </span>
  );
}
