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
  /** Derived when first asked for: the command line never asks. */
  figures?: Figures;
}

interface Figures {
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
    const settled = this.#settled;
    settled.figures ??= this.#figuresOf(settled.items);
    const { stats, context, changes, canUndoRestore } = settled.figures;
    const { agent, activity } = this.#session;
    return { stats, context: context(agent.draft && activity.meter?.streamingTokens), changes, canUndoRestore };
  }

  itemIdOf(callId: string): string {
    return this.#session.activity.turn?.itemIdOf(callId) ?? callId;
  }

  get #settled(): Settled {
    const { journal, settings, builtin, activity } = this.#session;
    const inputs = [journal.leaf, builtin.view, settings, activity.turn];
    if (this.#cached?.inputs.every((input, index) => input === inputs[index])) return this.#cached;

    const thinking = MODES[settings.mode].finishedThinking;
    const isRunning = activity.turn !== undefined;
    this.#cached = { inputs, items: buildTranscript(journal.branch, { marks: journal.marks, thinking, isRunning }) };
    return this.#cached;
  }

  #figuresOf(items: TranscriptItem[]): Figures {
    const { journal, isOutside, activity } = this.#session;
    const { view } = this.#session.builtin;
    const { entries, branch } = journal;
    const reported = isOutside ? outsideContext(branch) : null;
    return {
      stats: sessionStats(journal, items),
      context: view ? contextUse(view, activity.turn ? view.inTurn() : view.nextTurn()) : () => reported,
      changes: turnChanges(entries, branch),
      canUndoRestore: lastRestore(branch) !== undefined,
    };
  }
}
