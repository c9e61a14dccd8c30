import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Usage } from "../../../runtime/protocol/usage.ts";

/** The same colours as in the inspector's plot of requests. */
export const TOKEN_FILLS = { cached: "bg-accent/30", read: "bg-accent", written: "bg-source-result" };

/** How the tokens divide. It only pictures the figures below it, so screen readers skip it. */
export function TokenMix({ usage }: { usage: Usage | undefined }): ReactNode {
  const { t } = useTranslation();
  const shares = (
    [
      ["cached", usage?.cacheRead ?? 0],
      ["read", (usage?.input ?? 0) + (usage?.cacheWrite ?? 0)],
      ["written", usage?.output ?? 0],
    ] as const
  ).filter(([, tokens]) => tokens > 0);
  return (
    <div aria-hidden className="h-11 pt-2">
      <div className="flex h-1.5 gap-px overflow-hidden rounded-full empty:bg-active">
        {shares.map(([kind, tokens]) => (
          <div key={kind} className={`min-w-0.5 basis-0 ${TOKEN_FILLS[kind]}`} style={{ flexGrow: tokens }} />
        ))}
      </div>
      <div className="mt-1.5 flex gap-2 overflow-hidden whitespace-nowrap text-2xs text-faint">
        {shares.map(([kind]) => (
          <span key={kind} className="flex items-center gap-1">
            <span className={`size-1.5 rounded-full ${TOKEN_FILLS[kind]}`} />
            {t(`overview.mix.${kind}`)}
          </span>
        ))}
      </div>
    </div>
  );
}
