import { type ReactNode, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import { useIsCodeFenceIncomplete } from "streamdown/core";
import { CopyButton } from "../../ui/copy-button.tsx";

/** Highlighting runs on the window's own thread, so longer code stays plain. */
const MAX_HIGHLIGHTED_CHARS = 12_000;

export function CodeBlock({ language, code }: { language: string; code: string }): ReactNode {
  const { t } = useTranslation();
  const streaming = useIsCodeFenceIncomplete();
  const [highlighted, setHighlighted] = useState<{ code: string; nodes: ReactNode }>();

  useEffect(() => {
    if (streaming || !language || code.length > MAX_HIGHLIGHTED_CHARS) return;
    void import("./highlight.tsx").then(async ({ highlight }) => {
      setHighlighted({ code, nodes: await highlight(code, language) });
    });
  }, [streaming, language, code]);

  return (
    <figure className="rounded-lg border border-line bg-inset">
      <figcaption className="flex select-none items-center justify-between pt-1 pr-1 pl-3 text-2xs text-faint">
        <span className="truncate">{language || t("markdown.plainText")}</span>
        <CopyButton text={code} label={t("markdown.copyCode")} />
      </figcaption>
      <pre className="overflow-x-auto px-3 pb-3 text-xs leading-5">
        <code>{highlighted?.code === code ? highlighted.nodes : code}</code>
      </pre>
    </figure>
  );
}
