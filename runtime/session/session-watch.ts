import type { TurnChanges } from "../protocol/changes.ts";
import { MODES } from "../protocol/modes.ts";
import type { SessionStats, WindowState } from "../protocol/state.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import { contextUse, sessionStats } from "./accounting.ts";
import { outsideContext } from "./bookmarks.ts";
import { lastRestore, turnChanges } from "./change-log.ts";
import type { Session } from "./session.ts";
import { buildTranscript } from "./transcript.ts";

interface Settled {
  /** What the rest was derived from. */
  inputs: unknown[];
  items: TranscriptItem[];
  stats: SessionStats;
  context(streaming: number | undefined): WindowState["context"];
  changes: TurnChanges[];
  canUndoRestore: boolean;
}

/** What there is to show of a session. The stored part is derived again only when it changes, not for each delta. */
export class SessionWatch {
  readonly #session: Session;
  #cached: Settled | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  get items(): TranscriptItem[] {
    const { items } = this.#settled;
    return this.#session.activity.turn?.show(items) ?? items;
  }

  get state(): Pick<WindowState, "stats" | "context" | "changes" | "canUndoRestore"> {
    const { stats, context, changes, canUndoRestore } = this.#settled;
    const { agent, activity } = this.#session;
    return { stats, context: context(agent.draft && activity.meter?.streamingTokens), changes, canUndoRestore };
  }

  itemIdOf(callId: string): string {
    return this.#session.activity.turn?.itemIdOf(callId) ?? callId;
  }

  get #settled(): Settled {
    const { journal, settings } = this.#session;
    const { view } = this.#session.builtin;
    const { turn } = this.#session.activity;
    const inputs = [journal.leaf, view, settings, turn];
    if (this.#cached?.inputs.every((input, index) => input === inputs[index])) return this.#cached;

    const isRunning = turn !== undefined;
    const thinking = MODES[settings.mode].finishedThinking;
    const { entries, branch } = journal;
    const items = buildTranscript(branch, { marks: journal.marks, thinking, isRunning });
    const reported = this.#session.isOutside ? outsideContext(branch) : null;
    const context = view ? contextUse(view, isRunning ? view.inTurn() : view.nextTurn()) : () => reported;
    this.#cached = {
      inputs,
      items,
      stats: sessionStats(journal, items),
      context,
      changes: turnChanges(entries, branch),
      canUndoRestore: lastRestore(branch) !== undefined,
    };
    return this.#cached;
  }
}
