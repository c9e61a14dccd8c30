import { TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import type { TurnChanges } from "../../../runtime/protocol/changes.ts";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { ShowMore } from "../../ui/show-more.tsx";
import { useRunning } from "../composer/store.ts";
import { useIsRemote } from "../targets/store.ts";
import { ChangedFile } from "./changed-file.tsx";
import { useChanges } from "./store.ts";

/** One command can change thousands. */
const FIRST_FILES = 20;
const FIRST_TURNS = 10;

export function ChangesTab(): ReactNode {
  const { t } = useTranslation();
  const turns = useWindow((store) => store.changes).toReversed();
  const target = useChanges((store) => store.target);
  const [shown, setShown] = useState(FIRST_TURNS);
  const needed = turns.findIndex(({ turnId }) => turnId === target) + 1;
  if (needed > shown) setShown(needed);
  const isRemote = useIsRemote();
  if (turns.length === 0) return <Empty>{t(isRemote ? "targets.noCheckpoints" : "changes.empty")}</Empty>;
  return (
    <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-3 pb-3">
      <ShowMore first={shown}>
        {turns.map((turn) => (
          <Turn key={turn.turnId} turn={turn} />
        ))}
      </ShowMore>
    </div>
  );
}

function Turn({ turn: { turnId, files, partial } }: { turn: TurnChanges }): ReactNode {
  const { t } = useTranslation();
  const running = useRunning();
  const prompt = useWindow(({ items }) => items.find(({ id }) => id === turnId));
  const title = (prompt?.kind === "user" && prompt.text.slice(0, 200)) || t("changes.untitled");
  const paths = files.filter(({ status }) => status === "open").map(({ path }) => path);
  const section = useRef<HTMLElement>(null);
  const target = useChanges((store) => store.target);

  useEffect(() => {
    if (target !== turnId) return;
    useChanges.setState({ target: null });
    section.current?.scrollIntoView({ block: "nearest" });
    section.current?.focus({ preventScroll: true });
  }, [target, turnId]);

  return (
    <section ref={section} aria-label={title} tabIndex={-1} className="flex flex-col gap-1.5 outline-none">
      <div className="flex h-6 items-center gap-2">
        <h3 title={title} className="flex-1 truncate font-medium text-muted text-xs">
          {title}
        </h3>
        {paths.length > 0 && (
          <Button
            size="small"
            disabled={running}
            onClick={() => {
              section.current?.focus({ preventScroll: true });
              void call("keepChanges", { turnId, paths });
            }}
          >
            {t("changes.keepAll")}
          </Button>
        )}
      </div>
      {files.length > 0 && (
        <div className="divide-y divide-line overflow-clip rounded-lg border border-line">
          <ShowMore first={FIRST_FILES}>
            {files.map((file) => (
              <ChangedFile key={file.path} turnId={turnId} file={file} running={running} />
            ))}
          </ShowMore>
        </div>
      )}
      {partial && (
        <p className="flex gap-2 text-muted text-xs">
          <TriangleAlert className="mt-0.5 text-warning" />
          {t("changes.partial")}
        </p>
      )}
    </section>
  );
}
