import { isDeepStrictEqual } from "node:util";
import type { SessionSettings } from "../protocol/settings.ts";
import type { Journal } from "./journal.ts";

/** A session's settings, which its file keeps for whoever opens it next. */
export class SettingsKeeper {
  current: SessionSettings;
  readonly #journal: Journal;
  readonly #onChange: () => void;

  constructor(first: SessionSettings, journal: Journal, onChange: () => void) {
    this.current = first;
    this.#journal = journal;
    this.#onChange = onChange;
  }

  record(): void {
    // The approval mode belongs to a window or a command, and is not handed on.
    const settings = { ...this.current, approval: "balanced" as const };
    if (!isDeepStrictEqual(settings, this.#journal.settings)) this.#journal.add({ type: "settings", settings });
    this.#onChange();
  }
}
