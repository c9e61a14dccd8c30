import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type RefObject, useEffect, useMemo, useRef, useState } from "react";
import { useTranslation } from "react-i18next";
import { withResults } from "../../../runtime/protocol/member-results.ts";
import { useWindow } from "../../app/window-store.ts";
import { IconButton } from "../../ui/button.tsx";
import { focusComposer } from "../composer/store.ts";
import { createFinder, readAhead } from "./matches.ts";
import { closeFind, type Match, placeOfCurrent, stepMatch, useFind } from "./store.ts";
import { useMatchMarks } from "./use-match-marks.ts";

/** The first match from the top of the view on, or else the last before it. */
function nearest(matches: Match[], items: { id: string }[], scroller: HTMLElement | null): Match | null {
  const top = scroller?.getBoundingClientRect().top ?? 0;
  const rows = Array.from(scroller?.querySelectorAll<HTMLElement>("[data-row]") ?? []);
  const inView = new Set(rows.filter((row) => row.getBoundingClientRect().bottom > top).map((row) => row.dataset.row));
  const ids = items.map(({ id }) => id);
  const onwards = new Set(ids.slice(ids.findIndex((id) => inView.has(id))));
  return matches.find(({ itemId }) => onwards.has(itemId)) ?? matches.at(-1) ?? null;
}

function close(): void {
  closeFind();
  focusComposer();
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.nativeEvent.isComposing) return;
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) stepMatch(event.shiftKey ? -1 : 1);
  if (event.key !== "Escape") return;
  // Anywhere else, Esc stops the run.
  event.preventDefault();
  event.stopPropagation();
  close();
}

export function FindBar({ scroller }: { scroller: RefObject<HTMLElement | null> }): ReactNode {
  const { t } = useTranslation();
  const store = useFind();
  const { bar, query, matches, current } = store;
  const items = useWindow((store) => store.items);
  const rounds = useWindow((store) => store.rounds);
  const input = useRef<HTMLInputElement>(null);
  const find = useMemo(() => createFinder(query), [query]);
  const [searched, setSearched] = useState<string>();
  useMatchMarks(scroller, query, current);

  useEffect(() => {
    if (!bar) return;
    input.current?.focus();
    input.current?.select();
  }, [bar]);
  useEffect(() => {
    const shown = withResults(items, rounds);
    let isStale = false;
    void readAhead(shown).then(() => {
      if (isStale) return;
      const matches = find(shown);
      useFind.setState(({ current }) => ({
        matches,
        current: current ?? (matches.length > 0 ? nearest(matches, shown, scroller.current) : null),
      }));
      setSearched(query);
    });
    return () => {
      isStale = true;
    };
  }, [find, query, items, rounds, scroller]);

  const count = t("find.count", { place: placeOfCurrent(store) + 1, total: matches.length });
  return (
    <search
      data-own-escape
      aria-label={t("find.label")}
      onKeyDown={onKeyDown}
      className="absolute inset-x-0 top-0 flex h-9 items-center gap-1 border-line border-b pr-3 pl-4 has-[input:focus]:border-accent"
    >
      <Search className="text-faint" />
      <input
        ref={input}
        aria-label={t("find.label")}
        placeholder={t("find.label")}
        maxLength={200}
        value={query}
        onChange={({ target }) => useFind.setState({ query: target.value, current: null })}
        className="min-w-0 flex-1 px-1 outline-none"
      />
      <output className="shrink-0 pr-1 text-faint text-xs tabular-nums">
        {matches.length > 0 ? count : searched?.trim() && t("find.none")}
      </output>
      <IconButton icon={ChevronUp} label={t("find.previous")} onClick={() => stepMatch(-1)} />
      <IconButton icon={ChevronDown} label={t("find.next")} onClick={() => stepMatch(1)} />
      <IconButton icon={X} label={t("find.close")} onClick={close} />
    </search>
  );
}
