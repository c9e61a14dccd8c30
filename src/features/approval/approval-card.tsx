import { ShieldQuestionMark } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { ApprovalAnswer, type ApprovalRequest } from "../../../runtime/protocol/approvals.ts";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { Button } from "../../ui/button.tsx";
import { Diff, DiffStat } from "../../ui/diff.tsx";
import { focusComposer } from "../composer/store.ts";
import { revealInvisible } from "./reveal-invisible.ts";

/** Stands above the composer in every mode. It never takes the focus: a key meant for the prompt must not answer it. */
export function ApprovalCard(): ReactNode {
  const request = useWindow((store) => store.approval);
  return request && <Question key={request.id} request={request} />;
}

function Question({ request }: { request: ApprovalRequest }): ReactNode {
  const { t } = useTranslation();
  const [reason, setReason] = useState("");
  const { id, tool, subject, diff } = request;

  function answer(decision: Omit<ApprovalAnswer, "id">): void {
    focusComposer();
    void call("answerApproval", { id, ...decision });
  }

  return (
    <section
      aria-label={t("approval.label")}
      className="rounded-xl border border-warning/40 bg-raised p-3 shadow-card ring-3 ring-warning/8 motion-safe:animate-rise"
    >
      <h2 className="flex items-center gap-2 font-medium">
        <ShieldQuestionMark className="size-4 text-warning" />
        <span className="flex-1">{t(`approval.reason.${request.reason}`, { tool })}</span>
        {diff && <DiffStat diff={diff} />}
      </h2>
      <section
        aria-label={t("approval.subject")}
        className="my-2.5 max-h-[26vh] divide-y divide-line overflow-y-auto rounded-lg border border-line bg-inset"
      >
        <pre className="verbatim px-3 py-2 text-xs">{revealInvisible(subject)}</pre>
        {diff && <Diff diff={revealInvisible(diff)} />}
      </section>
      <form
        className="flex gap-2"
        onSubmit={(event) => {
          event.preventDefault();
          answer({ decision: "deny", reason: reason.trim() || undefined });
        }}
      >
        <input
          aria-label={t("approval.denyReason")}
          placeholder={t("approval.denyReason")}
          maxLength={ApprovalAnswer.shape.reason.unwrap().maxLength ?? undefined}
          className="control"
          value={reason}
          onChange={({ target }) => setReason(target.value)}
        />
        <Button type="submit">{t("approval.deny")}</Button>
        <Button
          variant="primary"
          // The second click of a double click would land on the next request, unread.
          onClick={({ detail: clicks }) => clicks < 2 && answer({ decision: "allow" })}
        >
          {t("approval.allow")}
        </Button>
      </form>
    </section>
  );
}
