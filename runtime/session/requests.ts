import { withoutImages } from "../context/attachments.ts";
import { answerRoom, type Budget, budgetFor } from "../context/budget.ts";
import { cacheBreakBetween } from "../context/cache-break.ts";
import type { Prompt } from "../context/history.ts";
import { type Calibration, calibrate, historySize, MAX_SCALE, promptSize, scaleOf } from "../context/size.ts";
import { withoutThinking } from "../context/thinking.ts";
import { tidy } from "../context/tidy.ts";
import { Draft } from "../pi/draft.ts";
import { type Attempt, type Reply, type ReplyRequest, requestReply } from "../pi/reply.ts";
import { piModel } from "../pi/wire.ts";
import type { Problem } from "../protocol/problems.ts";
import type { CacheBreak, RequestPurpose } from "../protocol/usage.ts";
import type { Connection } from "../providers/connection.ts";
import type { Fault } from "../providers/faults.ts";
import type { Ledger } from "../storage/ledger.ts";
import { usageOf } from "../telemetry/server-report.ts";
import { costOf, promptTokens } from "../telemetry/totals.ts";
import type { Journal } from "./journal.ts";

export type Request = Pick<ReplyRequest, "prompt" | "level" | "signal" | "meter"> &
  Partial<Pick<ReplyRequest, "draft" | "hooks" | "maxTokens">> & { purpose: RequestPurpose };

/** No real window is smaller, so a lower count is a server that does not count, not one that cuts. */
const MIN_CUT_PROMPT = 1000;
/** The estimate is never this far off. */
const CUT_RATIO = 0.65;
/** How much the estimate is raised after a refusal that named no size. */
const OVERFLOW_RAISE = 1.25;

export function budgetOf({ contextWindow, model }: Connection): Budget {
  return budgetFor(contextWindow, model.maxOutput);
}

/** Sends a session's requests, accounts for each, and learns the server's way of counting from them. */
export class Requests {
  readonly #journal: Journal;
  readonly #ledger: Ledger;
  readonly #onChange: () => void;
  /** What the server has cached. */
  #last: { prompt: Prompt; model: string } | undefined;
  /** Stands in for the server's count until the next accepted request. */
  #refused: Calibration | undefined;

  constructor(journal: Journal, ledger: Ledger, onChange: () => void) {
    this.#journal = journal;
    this.#ledger = ledger;
    this.#onChange = onChange;
  }

  /** The size of a prompt in the server's tokens. */
  size(connection: Connection, prompt: Prompt): number {
    return calibrate(promptSize(prompt), this.#calibration(connection));
  }

  scale(connection: Connection): number {
    return scaleOf(this.#calibration(connection));
  }

  cacheBreakFor(connection: Connection, prompt: Prompt): CacheBreak | null {
    if (!this.#last) return null;
    return this.#last.model === connection.model.id ? cacheBreakBetween(this.#last.prompt, prompt) : "model";
  }

  /** After a pre-fill, whose closing message only stood in for the user's next one. */
  markCached(connection: Connection, prompt: Prompt): void {
    this.#last = { prompt, model: connection.model.id };
  }

  send(connection: Connection, request: Request): Promise<Reply> {
    const { prompt, draft = new Draft(piModel(connection)), hooks = {} } = request;
    const estimate = promptSize(prompt);
    const uncounted = Math.abs(estimate - (this.#calibration(connection)?.estimated ?? 0));
    const maxTokens = request.maxTokens ?? answerRoom(budgetOf(connection), this.size(connection, prompt), uncounted);
    return requestReply(connection, { ...request, draft, hooks, maxTokens, onChange: this.#onChange }, (attempt) =>
      this.#accountFor(connection, request, estimate, attempt),
    );
  }

  /** Takes the lesson of a refusal: the window is smaller than believed, or the prompt larger. False if it is neither. */
  learnFromOverflow(connection: Connection, prompt: Prompt, overflow: NonNullable<Fault["overflow"]>): boolean {
    const believed = this.size(connection, prompt);
    const guessed = connection.windowAssumed && believed > MIN_CUT_PROMPT * 2 ? believed : undefined;
    const window = overflow.contextWindow ?? guessed;
    const isNews = window !== undefined && (window < connection.contextWindow || connection.windowAssumed);
    if (isNews) {
      connection.adoptWindow(window);
      this.#journal.add({ type: "windowAdopted", contextWindow: window });
    }
    const named = overflow.promptTokens;
    const unnamed = isNews ? believed : Math.max(believed, budgetOf(connection).limit) * OVERFLOW_RAISE;
    // A named size may be only a lower bound, so the same refusal must still lead to a smaller request.
    const counted = named === undefined ? unnamed : Math.max(named, isNews ? 0 : believed * 1.1);
    const estimated = promptSize(prompt);
    // A small prompt is refused too when other clients have filled a window that they share.
    if (counted > estimated * MAX_SCALE) return isNews;
    this.#refused = { estimated, counted };
    return true;
  }

  /** What a refusal suggested of one prompt must not bar the next. */
  forgetRefusal(): void {
    this.#refused = undefined;
  }

  /** Set when the server counted far less than the messages alone hold: it cut the prompt and said nothing. */
  silentCut(prompt: Prompt, { report }: Reply): Problem | undefined {
    const read = promptTokens(usageOf(report)) ?? 0;
    // An image costs a quarter of its estimate on some models.
    const certain = historySize(prompt.messages.map(withoutThinking).map(withoutImages));
    const isCut = read >= MIN_CUT_PROMPT && read < certain * CUT_RATIO;
    return isCut ? { code: "promptCut", params: { read, sent: promptSize(prompt) } } : undefined;
  }

  /** Each attempt counts, for one that breaks off and is repeated has been read all the same. */
  async #accountFor(connection: Connection, request: Request, estimate: number, attempt: Attempt): Promise<Reply> {
    const { prompt, purpose, meter } = request;
    const begun = { at: Date.now(), purpose, model: connection.model.id };
    const settleRow = this.#ledger(begun);
    const reply = await attempt().catch((error: unknown) => {
      settleRow();
      throw error;
    });

    const usage = usageOf(reply.report);
    const timing = meter.endRequest({ output: usage.output, writingMs: reply.report.writingMs });
    if (!reply.accepted) {
      settleRow();
      return reply;
    }
    const cost = costOf(usage, connection.prices);
    const record = { ...begun, usage, cost, estimate, cacheBreak: this.cacheBreakFor(connection, prompt), ...timing };
    this.#journal.add({ type: "request", request: record });
    settleRow(record);
    // The server keeps what it wrote as well as what it read.
    const written =
      purpose === "reply" && reply.message.stopReason !== "aborted" ? tidy([reply.message]).slice(0, 1) : [];
    this.markCached(connection, { ...prompt, messages: [...prompt.messages, ...written] });
    if (!reply.fault) this.#refused = undefined;

    // Pi shows these figures when it opens the session.
    const { input, output, cacheRead, cacheWrite } = usage;
    const known = { input: input ?? 0, output: output ?? 0, cacheRead: cacheRead ?? 0, cacheWrite: cacheWrite ?? 0 };
    Object.assign(reply.message.usage, known, { totalTokens: (promptTokens(usage) ?? 0) + known.output });
    return reply;
  }

  #calibration({ model }: Connection): Calibration | undefined {
    if (this.#refused) return this.#refused;
    const record = this.#journal.requests.findLast(
      (each) => each.model === model.id && each.estimate > 0 && each.usage.input !== null,
    );
    return record && { estimated: record.estimate, counted: promptTokens(record.usage) ?? 0 };
  }
}
