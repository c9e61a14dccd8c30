import pLimit from "p-limit";
import type { SessionSource } from "../pi/session-file.ts";
import type { SessionSettings } from "../protocol/settings.ts";
import { Session, type SessionOptions } from "../session/session.ts";
import { SessionWatch } from "../session/session-watch.ts";

interface SlotOptions {
  /** What each session is opened with. */
  lent: Omit<SessionOptions, "source" | "settings">;
  /** Brings forward the window that has this session open, if another does. */
  showSession(file: string): Promise<boolean>;
  onOpened(session: Session): void;
}

/** Holds a window's one open session, and hands its settings on to the next. */
export class SessionSlot {
  held: { session: Session; watch: SessionWatch } | undefined;
  readonly #options: SlotOptions;
  /** While no session is open. */
  #looseSettings: SessionSettings;
  /** So that two quick clicks cannot leave a session open and locked. */
  readonly #inOrder = pLimit(1);

  constructor(settings: SessionSettings, options: SlotOptions) {
    this.#looseSettings = settings;
    this.#options = options;
  }

  get settings(): SessionSettings {
    return this.held?.session.settings ?? this.#looseSettings;
  }

  /** Resolves once the changes of session asked for so far are over. */
  ready(): Promise<void> {
    return this.#inOrder(() => {});
  }

  configure(changes: Partial<SessionSettings>): void {
    this.#looseSettings = { ...this.settings, ...changes };
    this.held?.session.configure(changes);
  }

  open(source: SessionSource, targetKey?: string): Promise<void> {
    return this.#inOrder(() => this.#switchTo(source, targetKey));
  }

  /** Makes a change that only a freshly opened session picks up. */
  reopen(change?: () => void): Promise<void> {
    return this.#inOrder(async () => {
      const session = this.held?.session;
      session?.activity.requireIdle();
      change?.();
      if (!session) return;
      const { journal, workspace } = session;
      await this.#letGo();
      await this.#switchTo(journal.isStored ? { file: journal.file } : { workspace }, session.parts.target.key);
    });
  }

  /** Leaves the window with no folder. */
  empty(): Promise<void> {
    return this.#inOrder(async () => {
      this.held?.session.activity.requireIdle();
      await this.#letGo();
      this.#options.lent.onChange();
    });
  }

  async #letGo(): Promise<void> {
    this.#looseSettings = this.settings;
    await this.held?.session.close();
    this.held = undefined;
  }

  async #switchTo(source: SessionSource, targetKey?: string): Promise<void> {
    const { lent, showSession, onOpened } = this.#options;
    const previous = this.held?.session;
    if ("file" in source && (source.file === previous?.journal.file || (await showSession(source.file)))) return;
    previous?.activity.requireIdle();
    const current = this.settings;
    const session = await Session.open({
      ...lent,
      source,
      targetKey,
      settings: (stored) =>
        stored ? { ...stored, model: stored.model ?? current.model, approval: current.approval } : current,
    });
    this.held = { session, watch: new SessionWatch(session) };
    onOpened(session);
    await previous?.close();
  }
}
