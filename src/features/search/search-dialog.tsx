import { Autocomplete } from "@base-ui/react/autocomplete";
import { Bot, Heading, type LucideIcon, ScrollText, User, Wrench } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { useTranslation } from "react-i18next";
import { MAX_HITS, MAX_QUERY_CHARS, type SearchHit } from "../../../runtime/protocol/library.ts";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { folderName, formatAge } from "../../i18n/format.ts";
import { Badge } from "../../ui/badge.tsx";
import { Finder } from "../../ui/finder.tsx";
import { closeSearch, goToHit, useSearch } from "./store.ts";

const ICONS: Record<SearchHit["kind"], LucideIcon> = {
  title: Heading,
  user: User,
  text: Bot,
  tool: Wrench,
  summary: ScrollText,
};

/** `undefined` until the first answer. The worker answers in order, so a late one never replaces a newer one. */
function useHits(query: string): SearchHit[] | undefined {
  const [hits, setHits] = useState<SearchHit[]>();
  const revision = useWindow((store) => store.library.revision);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new revision may hold new hits
  useEffect(() => {
    if (query.trim()) void call("searchSessions", { query }).then(setHits);
    else setHits(undefined);
  }, [query, revision]);
  return query.trim() ? hits : undefined;
}

function keyOf({ session, entryId, itemId, kind }: SearchHit): string {
  return [session.file, entryId, itemId, kind].join();
}

export function SearchDialog(): ReactNode {
  const { t } = useTranslation();
  const query = useSearch((store) => store.query);
  const unindexed = useWindow((store) => store.library.unindexed);
  const hits = useHits(query);
  const groups = useMemo(
    () => [...Map.groupBy(hits ?? [], ({ session }) => session.file)].map(([file, items]) => ({ file, items })),
    [hits],
  );
  const count = hits?.length ?? 0;
  const found = t(count === MAX_HITS ? "search.newest" : "search.found", { count });

  return (
    <Finder
      label={t("search.title")}
      placeholder={t("search.placeholder")}
      maxLength={MAX_QUERY_CHARS}
      className="max-w-2xl"
      items={groups}
      query={query}
      onQuery={(query) => useSearch.setState({ query })}
      onClose={closeSearch}
    >
      <Autocomplete.List
        aria-label={t("search.results")}
        className="max-h-[60vh] scroll-pt-9 scroll-pb-1.5 overflow-y-auto px-1.5"
      >
        {groups.map(({ file, items }) => (
          <SessionHits key={file} hits={items} />
        ))}
      </Autocomplete.List>
      <p
        role="status"
        className={count > 0 ? "border-line border-t px-4 py-2 text-faint text-xs" : "px-6 py-8 text-center text-muted"}
      >
        {!hits ? t("search.hint") : count === 0 ? t("search.nothing") : found}
        {unindexed > 0 && <span className="block">{t("search.indexing", { count: unindexed })}</span>}
      </p>
    </Finder>
  );
}

function SessionHits({ hits }: { hits: SearchHit[] }): ReactNode {
  const { t } = useTranslation();
  const session = hits[0]?.session;
  if (!session) return null;
  return (
    <Autocomplete.Group items={hits} className="py-1.5">
      <Autocomplete.GroupLabel className="flex items-center gap-2 px-2.5 pt-1 pb-0.5">
        <span className="truncate font-medium">{session.title || t("sidebar.untitled")}</span>
        {session.shelf === "archived" && <Badge>{t("sidebar.archived")}</Badge>}
        <span className="ml-auto max-w-1/3 shrink-0 truncate text-faint text-xs">
          {folderName(session.workspace)} · {formatAge(Date.now() - session.activeAt)}
        </span>
      </Autocomplete.GroupLabel>
      {hits.map((hit) => {
        const Icon = ICONS[hit.kind];
        return (
          <Autocomplete.Item
            key={keyOf(hit)}
            value={hit}
            className="flex gap-2.5 rounded-md px-2.5 py-1 text-muted data-highlighted:bg-active"
            onClick={() => goToHit(hit)}
          >
            <Icon role="img" aria-label={t(`search.kind.${hit.kind}`)} className="mt-0.75 text-faint" />
            <span className="wrap-anywhere line-clamp-2">{hit.snippet.map(highlight)}</span>
          </Autocomplete.Item>
        );
      })}
    </Autocomplete.Group>
  );
}

function highlight(part: string, index: number): ReactNode {
  if (index % 2 === 0) return part;
  return (
    <mark key={index} className="rounded-xs bg-star/25 font-medium text-ink">
      {part}
    </mark>
  );
}
