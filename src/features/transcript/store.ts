import { create } from "zustand";
import { useWindow } from "../../app/window-store.ts";

/** What the user has opened or closed, by row id. It lives here because rows unmount as they scroll out of view. */
export const useToggles = create<Record<string, boolean>>(() => ({}));

useWindow.subscribe((now, before) => {
  if (now.sessionFile !== before.sessionFile) useToggles.setState({}, true);
});

export function useDisclosure(id: string, byDefault: boolean): { open: boolean; onToggle(): void } {
  const open = useToggles((toggles) => toggles[id]) ?? byDefault;
  return { open, onToggle: () => useToggles.setState({ [id]: !open }) };
}
