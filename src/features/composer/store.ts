import { createRef } from "react";
import { create } from "zustand";
import { useWindow, type WindowStore } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";

export const COMPACT_COMMAND = "/compact";

interface ComposerStore {
  draft: string;
  /** The prompt whose turn is running, and how many prompts the session had before it. */
  sent: { text: string; promptsBefore: number } | null;
}

export const useComposer = create<ComposerStore>(() => ({ draft: "", sent: null }));

export const composerInput = createRef<HTMLTextAreaElement>();

export function focusComposer(): void {
  composerInput.current?.focus();
}

/** True from the moment that a prompt is sent, before the worker reports its run. */
export function useRunning(): boolean {
  const sending = useComposer((store) => store.sent !== null);
  return useWindow((store) => store.run !== null) || sending;
}

function countPrompts({ items }: WindowStore): number {
  return items.filter(({ kind }) => kind === "user").length;
}

/** The prompt that has left the composer and is not in the transcript yet. */
export function useOutgoingPrompt(): string | null {
  const sent = useComposer((store) => store.sent);
  return useWindow((store) => (sent && countPrompts(store) <= sent.promptsBefore ? sent.text : null));
}

export async function submitDraft(): Promise<void> {
  const { draft: text, sent } = useComposer.getState();
  const before = useWindow.getState();
  if (text.trim() === "" || sent || before.run) return;
  if (text.trim() === COMPACT_COMMAND) {
    useComposer.setState({ draft: "" });
    return call("compact");
  }

  const promptsBefore = countPrompts(before);
  useComposer.setState({ draft: "", sent: { text, promptsBefore } });
  const result = await call("send", { text });
  const kept = result?.kept ?? countPrompts(useWindow.getState()) > promptsBefore;
  // Whatever was typed meanwhile stays, after the prompt that came back.
  useComposer.setState(({ draft }) => ({ sent: null, draft: kept ? draft : draft ? `${text}\n\n${draft}` : text }));
}
