import { create } from "zustand";

interface ChangesStore {
  open: boolean;
  /** The turn to scroll to. A new object each time, so that asking twice scrolls twice. */
  target: { turnId: string } | null;
}

export const useChanges = create<ChangesStore>(() => ({ open: false, target: null }));

export function toggleChanges(): void {
  useChanges.setState(({ open }) => ({ open: !open, target: null }));
}

export function showChangesOf(turnId: string): void {
  useChanges.setState({ open: true, target: { turnId } });
}
