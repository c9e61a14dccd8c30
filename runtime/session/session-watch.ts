import { MODES } from "../protocol/modes.ts";
import type { ContextUse, SessionStats } from "../protocol/state.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import { contextUse, sessionStats } from "./accounting.ts";
import type { Session } from "./session.ts";
import { buildTranscript, callItemId, replyItems, withActiveCall } from "./transcript.ts";

interface Settled {
  /** What the rest was derived from. */
  inputs: unknown[];
  items: TranscriptItem[];
  stats: SessionStats;
  context: ContextUse | null;
}

/** What there is to show of a session. The stored part is derived again only when it changes, not for each delta. */
export class SessionWatch {
  readonly #session: Session;
  #cached: Settled | undefined;

  constructor(session: Session) {
    this.#session = session;
  }

  get items(): TranscriptItem[] {
    const { agent, turn } = this.#session;
    const { items } = this.#settled;
    if (agent.draft) return [...items, ...replyItems(agent.draft.message, "writing")];
    return turn?.activeCall ? withActiveCall(items, this.itemIdOf(turn.activeCall.id), turn.activeCall) : items;
  }

  get stats(): SessionStats {
    return this.#settled.stats;
  }

  get context(): ContextUse | null {
    const { context } = this.#settled;
    const streaming = this.#session.agent.draft && this.#session.meter?.streamingTokens;
    return context && streaming ? { ...context, used: context.used + streaming, estimated: true } : context;
  }

  itemIdOf(callId: string): string {
    const reply = this.#session.turn?.lastReply;
    return reply ? callItemId(reply, callId) : callId;
  }

  get #settled(): Settled {
    const { journal, view, settings, turn } = this.#session;
    const inputs = [journal.leaf, view, settings, turn];
    if (this.#cached?.inputs.every((input, index) => input === inputs[index])) return this.#cached;

    const isRunning = turn !== undefined;
    const thinking = MODES[settings.mode].finishedThinking;
    const items = buildTranscript(journal.branch, { marks: journal.marks, thinking, isRunning });
    const context = view ? contextUse(view, isRunning ? view.inTurn() : view.nextTurn()) : null;
    this.#cached = { inputs, items, stats: sessionStats(journal, items), context };
    return this.#cached;
  }
}
