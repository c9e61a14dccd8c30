import { type RefObject, useEffect, useLayoutEffect, useRef } from "react";
import type { VirtualizerHandle } from "virtua";
import { useWindow } from "../../app/window-store.ts";
import { type Match, useFind } from "../find/store.ts";
import { placeIn, rememberPlace } from "./places.ts";
import { type Row, stepsIdOf } from "./rows.ts";
import { useToggles } from "./store.ts";

interface PlaceOptions {
  list: RefObject<VirtualizerHandle | null>;
  rows: readonly Row[];
  following: boolean;
  leave(): void;
}

function isInView({ findItemIndex, scrollOffset, viewportSize }: VirtualizerHandle, index: number): boolean {
  return index >= findItemIndex(scrollOffset) && index <= findItemIndex(scrollOffset + viewportSize);
}

/** Opens a session where the user left it, and goes to each match that find picks. Gives the way to note the place. */
export function usePlace({ list, rows, following, leave }: PlaceOptions): () => void {
  const file = useWindow((store) => store.sessionFile);
  const match = useFind((store) => store.current);
  const reached = useRef<Match>(null);
  const hasLeft = useRef(false);

  // biome-ignore lint/correctness/useExhaustiveDependencies: only as the session opens
  useLayoutEffect(() => {
    const place = match ? undefined : placeIn(file);
    const index = place ? rows.findIndex(({ id }) => id === place.rowId) : -1;
    if (index < 0) return;
    leave();
    list.current?.scrollToIndex(index, { offset: place?.offset });
  }, []);

  useEffect(() => {
    if (!match || match === reached.current) return;
    const { itemId } = match;
    const index = rows.findIndex(({ id }) => id === itemId);
    const hiding = index < 0 ? stepsIdOf(useWindow.getState().items, itemId) : itemId;
    if (!hiding) return;
    const { query } = useFind.getState();
    if ((query || index < 0) && !useToggles.getState()[hiding]) useToggles.setState({ [hiding]: true });
    if (index < 0) return;
    reached.current = match;
    leave();
    // Within a row that shows, find itself goes to the match.
    if (list.current && !(query && isInView(list.current, index))) list.current.scrollToIndex(index);
  }, [match, rows, list, leave]);

  useEffect(() => {
    if (file && following && hasLeft.current) rememberPlace(file, undefined);
    hasLeft.current = !following;
  }, [file, following]);

  return () => {
    if (!file || following || !list.current) return;
    const { scrollOffset, findItemIndex, getItemOffset } = list.current;
    const index = findItemIndex(scrollOffset);
    const row = rows[index];
    if (row) rememberPlace(file, { rowId: row.id, offset: scrollOffset - getItemOffset(index) });
  };
}
