import { clsx } from "clsx";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { useTranslation } from "react-i18next";
import { Virtualizer, type VirtualizerHandle } from "virtua";
import { MODES } from "../../../runtime/protocol/modes.ts";
import { useWindow } from "../../app/window-store.ts";
import { onDemand } from "../../ui/on-demand.tsx";
import { useComposer, useRunning } from "../composer/store.ts";
import { useFind } from "../find/store.ts";
import { withRounds } from "../trace/round-rows.ts";
import { useTree } from "../tree/store.ts";
import { Announcer } from "./announcer.tsx";
import { buildRows, lastOfTurn } from "./rows.ts";
import { useToggles } from "./store.ts";
import { TranscriptRow } from "./transcript-row.tsx";
import { usePlace } from "./use-place.ts";
import { useSelectedRows } from "./use-selected-rows.ts";
import { useStickToBottom } from "./use-stick-to-bottom.ts";

const FindBar = onDemand(async () => (await import("../find/find-bar.tsx")).FindBar);

/** Left to guess, the list would take every new row to be as tall as one long answer. */
const TYPICAL_ROW_PX = 48;

export function Transcript({ outgoing }: { outgoing: string | null }): ReactNode {
  const { t } = useTranslation();
  const items = useWindow((store) => store.items);
  const silent = useWindow((store) => MODES[store.settings.mode].silent);
  const sending = useComposer((store) => store.sent !== null);
  const resending = useTree((store) => store.resending);
  const running = useRunning();
  const changes = useWindow((store) => store.changes);
  const rounds = useWindow((store) => store.rounds);
  const revealed = useToggles();
  const { scroller, following, follow, leave } = useStickToBottom();
  const finding = useFind((store) => store.bar !== null);
  const list = useRef<VirtualizerHandle>(null);

  useEffect(() => {
    if (sending || resending) follow();
  }, [sending, resending, follow]);

  const rows = withRounds(buildRows(items, { silent, running, revealed, changes }), items, rounds);
  if (outgoing !== null) rows.push({ kind: "user", id: "outgoing", text: outgoing });
  const last = outgoing === null ? lastOfTurn(items) : undefined;
  const notePlace = usePlace({ list, rows, following, leave });
  const selected = useSelectedRows(rows);
  // So that find can always go to its match. The list's own scrolling falls short where rows are slow to be measured.
  const matchedId = useFind((store) => store.current?.itemId);
  const matched = matchedId ? rows.findIndex(({ id }) => id === matchedId) : -1;

  return (
    <>
      <section
        ref={scroller}
        aria-label={t("transcript.label")}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard scrolls only what has the focus
        tabIndex={0}
        className={clsx(
          "absolute inset-0 overflow-y-auto outline-offset-[-2px] [overflow-anchor:none] [scrollbar-gutter:stable_both-edges]",
          finding && "top-9",
        )}
      >
        {/* The last row overhangs: the list would follow a growing row whose end is in view, whatever the user does. */}
        <div className="flow-root overflow-clip *:-mb-0.5">
          <Virtualizer
            ref={list}
            keepMounted={matched < 0 ? selected : [...selected, matched]}
            onScrollEnd={notePlace}
            scrollRef={scroller}
            data={rows}
            itemSize={TYPICAL_ROW_PX}
            bufferSize={600}
          >
            {(row, index) => (
              <TranscriptRow
                key={row.id}
                row={row}
                bottom={index === rows.length - 1}
                last={row === last}
                live={running && row === last}
              />
            )}
          </Virtualizer>
        </div>
      </section>
      <div
        data-part="fade"
        className="pointer-events-none absolute inset-x-3 bottom-0 h-4 bg-linear-to-t from-surface"
      />
      <Announcer />
      {finding && <FindBar scroller={scroller} />}
      {!following && (
        <button
          type="button"
          aria-label={t("transcript.toLatest")}
          onClick={follow}
          className="absolute bottom-3 left-1/2 grid size-7 -translate-x-1/2 place-items-center rounded-full border border-line-strong bg-raised text-muted shadow-popup hover:text-ink"
        >
          <ArrowDown />
        </button>
      )}
    </>
  );
}
