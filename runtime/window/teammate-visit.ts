import { stat } from "node:fs/promises";
import { ProblemError } from "../protocol/problems.ts";
import {
  EMPTY_STATE,
  itemsAfter,
  type Run as Progress,
  stateAfter,
  type WindowEvent,
  type WindowState,
} from "../protocol/state.ts";
import { MAX_MESSAGE_CHARS, type Run } from "../protocol/teammates.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import type { Db } from "../storage/database.ts";
import { archivesOf, conversationFile, readConversation, readEarlier } from "../teammates/conversation.ts";
import { openRuns, runHistory, sendMessage, stopRun } from "../teammates/runs.ts";

/** What can be said of a run whose worker tells nothing: it has yet to start, waits, or belongs to `kochab serve`. */
function progressOf({ retryAt, startedAt, dueAt }: Run, items: readonly TranscriptItem[]): Progress {
  const phase = items.at(-1)?.kind === "tool" ? "tool" : "connecting";
  return {
    phase: retryAt ? "retrying" : phase,
    startedAt: startedAt ?? dueAt,
    readProgress: null,
    firstTokenMs: null,
    outputTokens: 0,
    tokensPerSecond: null,
    estimated: true,
  };
}

/** A teammate's conversation, as a window shows it. Only the teammate's worker writes it: the window queues runs. */
export class TeammateVisit {
  readonly id: string;
  readonly #db: Db;
  #items: TranscriptItem[] = [];
  /** From as many archives as the user has asked for. `stamp` is what they were read from. */
  #earlier = { wanted: 0, stamp: "", items: [] as TranscriptItem[], hasMore: false };
  #figures: Pick<WindowState, "run" | "context" | "stats"> = EMPTY_STATE;
  #runs: Run[] = [];
  #lastMessage: Run | undefined;
  #isLive = false;
  /** What `#items` were read from. */
  #stamp = "";

  constructor(db: Db, id: string) {
    this.#db = db;
    this.id = id;
  }

  /** Laid over the window's own. */
  get cover(): { state: Partial<WindowState>; items: TranscriptItem[] } {
    const [current] = this.#runs;
    const { run, context, stats } = this.#figures;
    const visit = { teammate: this.id, runs: this.#runs, hasEarlier: this.#earlier.hasMore };
    const progress = current ? (run ?? progressOf(current, this.#items)) : null;
    return {
      state: { visit, sessionFile: conversationFile(this.#db, this.id), run: progress, context, stats },
      items: [...this.#earlier.items, ...this.#items, ...this.#unstoredItems()],
    };
  }

  /** Reads the file only when it has changed, and never over what a worker streams. */
  async refresh(): Promise<void> {
    await this.#refreshEarlier();
    const runs = openRuns(this.#db).filter(({ teammate }) => teammate === this.id);
    const [lastMessage] = runHistory(this.#db, this.id, null, 1);
    const file = await stat(conversationFile(this.#db, this.id)).catch(() => undefined);
    const stamp = `${file?.size} ${runs[0]?.state}`;
    const items = this.#isLive || stamp === this.#stamp ? undefined : await readConversation(this.#db, this.id);
    this.#runs = runs;
    this.#lastMessage = lastMessage;
    if (!items || this.#isLive) return;
    this.#items = items;
    this.#stamp = stamp;
  }

  /** Takes hold with the next `refresh`. */
  wantEarlier(): void {
    this.#earlier.wanted++;
  }

  /** Takes what the teammate's worker streams. `null`: it has ended. */
  follow(events: WindowEvent[] | null): void {
    this.#isLive = events !== null;
    this.#stamp = "";
    if (!events) this.#figures = { ...this.#figures, run: null };
    for (const event of events ?? []) {
      this.#figures = stateAfter(this.#figures, event);
      this.#items = itemsAfter(this.#items, event);
    }
  }

  send(text: string, hasAttachments: boolean): void {
    if (hasAttachments || text.length > MAX_MESSAGE_CHARS)
      throw new ProblemError("teammateTextOnly", { limit: MAX_MESSAGE_CHARS });
    sendMessage(this.#db, this.id, text);
  }

  retry(): void {
    sendMessage(this.#db, this.id, this.#unstored?.prompt ?? "Go on.");
  }

  stop(): void {
    const [current] = this.#runs;
    if (current) stopRun(this.#db, current.id);
  }

  async #refreshEarlier(): Promise<void> {
    const earlier = this.#earlier;
    const all = await archivesOf(this.#db, this.id);
    const shown = all.slice(0, earlier.wanted);
    if (shown.join() !== earlier.stamp) earlier.items = await readEarlier(this.#db, this.id, shown);
    earlier.stamp = shown.join();
    earlier.hasMore = all.length > shown.length;
  }

  /** The user's message whose run is about to begin, or failed before the model spoke. */
  get #unstored(): Run | undefined {
    const run = this.#runs[0] ?? (this.#lastMessage?.state === "failed" ? this.#lastMessage : undefined);
    const lastPrompt = this.#items.findLast((item) => item.kind === "user");
    return run?.cause === "message" && lastPrompt?.text !== run.prompt ? run : undefined;
  }

  #unstoredItems(): TranscriptItem[] {
    const run = this.#unstored;
    if (!run) return [];
    const { id, prompt, state, problem } = run;
    const failure = state === "failed" && problem ? [{ kind: "problem", id: `failure ${id}`, problem } as const] : [];
    return [{ kind: "user", id: `run ${id}`, text: prompt }, ...failure];
  }
}
