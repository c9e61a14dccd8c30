import { isAttached } from "../context/attachments.ts";
import type { InputMessage } from "../context/history.ts";
import { toProblem } from "../protocol/problems.ts";
import { memberRuns, nameIn, type Round, type TeamRun } from "../protocol/teams.ts";
import { startsTurnEntry } from "../session/journal.ts";
import { promptIn, promptOf } from "../session/prompts.ts";
import type { Session, TurnResult } from "../session/session.ts";
import { buildTranscript } from "../session/transcript.ts";
import { saveArtifact } from "./artifacts.ts";
import { briefFor } from "./briefs.ts";
import { budgetGuard } from "./guards.ts";
import { recordedRounds, recordRound } from "./history.ts";
import { endingOf, Member, spending } from "./member.ts";
import { tellResults } from "./results.ts";
import type { Roster } from "./roster.ts";
import { advance, type Progress, type RoundEvent, type Rules } from "./routing.ts";
import { SharedChanges } from "./shared-changes.ts";
import type { Chooser } from "./tools.ts";
import { NOT_DISPATCHED } from "./wording.ts";

interface RunnerOptions {
  session: Session;
  roster: Roster;
  rules: Rules;
  round: Round;
  choose: Chooser | undefined;
  onActivity(runId: string): void;
}

/** Does what routing decides: the conductor's turns in the conversation itself, and each member's run beside it. */
export class RoundRunner {
  round: Round;
  readonly members = new Map<string, Member>();
  readonly #options: RunnerOptions;
  readonly #session: Session;
  #recorded: Round | undefined;
  /** Set while members work. */
  #onChange: (() => void) | undefined;
  #lastTurn: TurnResult | undefined;
  #gaveWay = false;

  constructor(options: RunnerOptions) {
    this.#options = options;
    this.#session = options.session;
    this.round = options.round;
  }

  readonly emit = (event: RoundEvent): void => {
    const mayDispatch = event.type !== "progress" && event.type !== "waits";
    const moment = { now: Date.now(), after: mayDispatch ? this.#lastItemId() : "" };
    this.#update(advance(this.round, event, this.#options.rules, moment));
  };

  stopRun(runId: string): void {
    const run = this.round.runs.find(({ id }) => id === runId);
    if (run?.state === "queued")
      this.emit({ type: "ended", runId, ending: { state: "stopped", result: "", problem: null } });
    else if (run?.role === "conductor" && run.state === "running") void this.#session.stop();
    else this.members.get(runId)?.stop();
  }

  /** `firstTurn` sends the user's message to the conductor. */
  async play(firstTurn?: () => Promise<TurnResult>): Promise<TurnResult> {
    while (this.round.state === "running") {
      const turn = this.round.runs.find(({ role, state }) => role === "conductor" && state === "running");
      if (!turn) await this.#session.hold((signal) => this.#runMembers(signal));
      else if (!(await this.#conduct(turn, this.#lastTurn ? undefined : firstTurn)) && this.#lastTurn)
        return this.#lastTurn;
    }
    await this.#finish();
    return this.#result();
  }

  /** False where the user's message was not kept, so that there is no round. */
  async #conduct(run: TeamRun, firstTurn?: () => Promise<TurnResult>): Promise<boolean> {
    const session = this.#session;
    const { journal } = session;
    const start = journal.requests.length;
    const spent = (): Progress => spending(journal.requests.slice(start));
    tellResults(session, recordedRounds(journal.branch));
    // Past the budget the turn gives way after its present step, so a conclusion is never cut off.
    journal.onRequest = () => {
      const runs = this.round.runs.map((each) => (each.id === run.id ? { ...each, ...spent() } : each));
      if (budgetGuard({ ...this.round, runs }, this.#options.rules)) session.activity.steer(true);
    };
    const result = await (firstTurn ? firstTurn() : session.retry()).finally(() => {
      journal.onRequest = undefined;
    });
    this.#lastTurn = result;
    if (firstTurn && !result.kept) return false;
    if (!result.kept && result.problem) journal.add({ type: "problem", problem: result.problem });
    this.#gaveWay = result.outcome === "steered";
    this.round = { ...this.round, turnId: journal.branch.findLast(startsTurnEntry)?.id ?? "" };
    if (this.#gaveWay) this.emit({ type: "progress", runId: run.id, progress: spent() });
    this.emit({ type: "ended", runId: run.id, ending: { ...endingOf(result), ...spent() } });
    return true;
  }

  async #runMembers(signal: AbortSignal): Promise<void> {
    const session = this.#session;
    const changes = new SharedChanges(session, this.round.turnId, (runId, progress) =>
      this.emit({ type: "progress", runId, progress }),
    );
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    this.#onChange = () => {
      const running = memberRuns(this.round.runs).filter(({ state }) => state === "running");
      for (const run of running) if (!this.members.has(run.id)) this.#start(run, changes).catch(reject);
      for (const [id, member] of this.members) if (!running.some((run) => run.id === id)) member.stop();
      if (this.members.size === 0) resolve();
    };
    const stop = (): void => this.emit({ type: "stop" });
    signal.addEventListener("abort", stop);
    try {
      if (signal.aborted) stop();
      this.#onChange();
      await promise;
      this.#gaveWay = session.activity.isSteered && this.round.state === "running";
      if (this.#gaveWay) stop();
    } finally {
      this.#onChange = undefined;
      for (const member of this.members.values()) member.stop();
      await changes.close();
    }
  }

  async #start(run: TeamRun, changes: SharedChanges): Promise<void> {
    const { emit } = this;
    const { session: conversation, roster, choose, onActivity } = this.#options;
    const member = new Member({ conversation, run, changes, emit, onActivity: () => onActivity(run.id) });
    this.members.set(run.id, member);
    const ending = await member.work(() =>
      briefFor(run, {
        conversation,
        roster,
        emit,
        round: () => this.round,
        earlier: recordedRounds(conversation.journal.branch).filter(({ id }) => id !== this.round.id),
        attached: this.#prompt()?.content.filter(isAttached) ?? [],
        choose: choose && ((choice, signal) => member.waitFor("choice", choose(choice, signal))),
      }),
    );
    this.members.delete(run.id);
    emit({ type: "ended", runId: run.id, ending });
    onActivity(run.id);
  }

  async #finish(): Promise<void> {
    const session = this.#session;
    const { journal, workspace } = session;
    const { state, runs, conclusion, turnId, guard } = this.round;
    const last = runs.at(-1);
    tellResults(session, recordedRounds(journal.branch));
    const mayHaveTasks = guard !== null || (state === "paused" && (last?.result.match(/[@＠]/g)?.length ?? 0) > 1);
    if (last?.role === "conductor" && mayHaveTasks) journal.addTeamNote(NOT_DISPATCHED, []);
    session.agent.refresh();
    // An answer that took no member is ordinary talk.
    if (!conclusion || memberRuns(runs).length === 0) return;
    await session.hold(async () => {
      const prompt = this.#prompt();
      try {
        const artifact = await saveArtifact(workspace, prompt ? promptOf(turnId, prompt).text : "", conclusion);
        this.#update({ ...this.round, artifact });
      } catch (error) {
        const { code, params } = toProblem(error);
        journal.add({
          type: "problem",
          problem: { code: "artifactNotSaved", params: { detail: params.detail ?? code } },
        });
      }
    });
  }

  #result(): TurnResult {
    const { round } = this;
    const { state, runs, conclusion } = round;
    const answers = runs.filter((run) => run.state === "done");
    const named = answers.map(({ agent, result }) =>
      answers.length > 1 ? `**${nameIn(round, agent)}**\n\n${result}` : result,
    );
    const text = runs[0]?.role === "member" ? named.join("\n\n") : (this.#lastTurn?.text ?? "");
    if (state === "halted")
      return {
        outcome: "failed",
        text: conclusion,
        problem: { code: "roundHalted", params: { summary: conclusion } },
        kept: true,
      };
    if (state === "failed")
      return { outcome: state, text, problem: runs.findLast((run) => run.problem)?.problem ?? undefined, kept: true };
    return { outcome: state !== "stopped" ? "answered" : this.#gaveWay ? "steered" : state, text, kept: true };
  }

  #update(round: Round): void {
    this.round = round;
    if (round.turnId && round !== this.#recorded) {
      recordRound(this.#session.journal, this.#recorded, round);
      this.#recorded = round;
    }
    this.#session.options.onChange();
    this.#onChange?.();
  }

  #prompt(): InputMessage | undefined {
    return promptIn(this.#session.journal.branch.find(({ id }) => id === this.round.turnId));
  }

  #lastItemId(): string {
    const { branch, marks } = this.#session.journal;
    const turn = branch.slice(branch.findLastIndex(startsTurnEntry));
    const items = buildTranscript(turn, { marks, thinking: "keep", isRunning: true });
    return items.findLast(({ kind }) => kind === "user" || kind === "text")?.id ?? "";
  }
}
