import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useRunning } from "../composer/store.ts";

export function TrustBanner(): ReactNode {
  const { t } = useTranslation();
  // Both at once would not fit a small window, and trust cannot change in mid-turn.
  const asks = useWindow(({ trust, approval }) => trust === "undecided" && !approval);
  if (!asks) return null;
  return (
    <Notice tone="info" actions={<TrustButtons />}>
      {t("trust.state.undecided")}
    </Notice>
  );
}

/** The choices that would change something. */
export function TrustButtons(): ReactNode {
  const { t } = useTranslation();
  const trust = useWindow((store) => store.trust);
  const running = useRunning();
  if (trust === "notNeeded") return null;
  const choice = (trusted: boolean): ReactNode => (
    <Button size="small" disabled={running} onClick={() => call("setTrust", { trusted })}>
      {t(trusted ? "trust.accept" : "trust.refuse")}
    </Button>
  );
  return (
    <>
      {trust !== "trusted" && choice(true)}
      {trust !== "refused" && choice(false)}
    </>
  );
}
