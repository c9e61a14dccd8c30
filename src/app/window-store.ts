import { create } from "zustand";
import {
  EMPTY_STATE,
  isStreaming,
  itemsAfter,
  stateAfter,
  type WindowEvent,
  type WindowState,
} from "../../runtime/protocol/state.ts";
import type { TranscriptItem } from "../../runtime/protocol/transcript.ts";

export interface WindowStore extends WindowState {
  items: TranscriptItem[];
  /** `ready` once the worker on the current port has sent its state. */
  link: "starting" | "ready" | "restarting" | "failed";
  demo: boolean;
  /** The speed samples of the latest run, which outlast it. */
  lastSpeeds: number[];
}

/** The window's copy of its worker's state. Only `worker.ts` writes it. */
export const useWindow = create<WindowStore>(() => ({
  ...EMPTY_STATE,
  items: [],
  link: "starting",
  demo: false,
  lastSpeeds: [],
}));

const KEPT_SPEEDS = 40;

/** A sample for each of a stream's figures. */
function speedsAfter(before: WindowStore, { run, sessionFile }: WindowState): number[] {
  const isAnother = sessionFile !== before.sessionFile || (run !== null && run.startedAt !== before.run?.startedAt);
  const speeds = isAnother ? [] : before.lastSpeeds;
  if (!isStreaming(run) || run.tokensPerSecond === null || run.outputTokens === before.run?.outputTokens) return speeds;
  return [...speeds.slice(1 - KEPT_SPEEDS), run.tokensPerSecond];
}

export function applyEvent(store: WindowStore, event: WindowEvent): WindowStore {
  const next = stateAfter(store, event);
  return { ...next, items: itemsAfter(store.items, event), lastSpeeds: speedsAfter(store, next) };
}
