import { randomUUID } from "node:crypto";
import type { AttachedBlock } from "../context/attachments.ts";
import { userMessage } from "../context/history.ts";
import { settingsOf } from "../protocol/agents.ts";
import { ProblemError, toProblem } from "../protocol/problems.ts";
import { type Choice, isRetryable, type Round } from "../protocol/teams.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import { startsTurnEntry } from "../session/journal.ts";
import { Questions } from "../session/questions.ts";
import type { Session, TurnResult } from "../session/session.ts";
import { recordedRounds } from "./history.ts";
import { type Roster, rosterOf, rulesOf } from "./roster.ts";
import { RoundRunner } from "./round-runner.ts";
import { advance, type Rules } from "./routing.ts";
import { listTeams } from "./store.ts";
import { conductorRole } from "./wording.ts";

/** A user who looks on, and so can answer `ask_choice`. */
export interface Audience {
  /** A run's transcript has changed. */
  onActivity(runId: string): void;
}

interface Preparation {
  roster: Roster;
  rules: Rules;
}

function newRound({ team, conductor, members }: Roster): Round {
  const participants: Round["participants"] = members.map(({ id, name }) => ({ id, name, role: "member" }));
  if (conductor) participants.unshift({ id: conductor.id, name: conductor.name, role: "conductor" });
  return {
    ...{ id: randomUUID().slice(0, 8), turnId: "", team: team.name, participants, state: "running", guard: null },
    ...{ startedAt: Date.now(), endedAt: null, runs: [], countsFrom: 0, conclusion: "", artifact: null },
  };
}

/** Answers a conversation's messages with its team. It needs no window. */
export class TeamSpeaker {
  readonly choices: Questions<Choice, number | null>;
  readonly #session: Session;
  readonly #audience: () => Audience | undefined;
  #runner: RoundRunner | undefined;

  constructor(session: Session, audience: () => Audience | undefined) {
    this.#audience = audience;
    this.#session = session;
    this.choices = new Questions<Choice, number | null>(null, session.options.onChange);
  }

  get liveRound(): Round | undefined {
    return this.#runner?.round;
  }

  liveItems(runId: string): TranscriptItem[] | undefined {
    return this.#runner?.members.get(runId)?.items;
  }

  send(text: string, attached: readonly AttachedBlock[] = [], branchOff?: () => void): Promise<TurnResult> {
    const session = this.#session;
    if (session.agent.input.isCommand(text)) return session.send(text);
    return this.#withTeam((team) => {
      const round = newRound(team.roster);
      const prompt = { type: "prompt", text } as const;
      const routed = advance(round, prompt, team.rules, { now: round.startedAt, after: "" });
      if (routed.runs[0]?.role === "conductor")
        return this.#begin(team, routed).play(() => session.send(text, attached, branchOff));
      if (routed.state === "concluded") {
        const names = team.roster.members.map(({ name }) => `@${name}`).join(", ");
        return { outcome: "failed", text: "", problem: { code: "mentionNeeded", params: { names } }, kept: false };
      }

      session.parts.lock();
      branchOff?.();
      session.journal.addMessage({
        role: "user",
        content: [...userMessage(text).content, ...attached],
        timestamp: Date.now(),
      });
      session.agent.refresh();
      const runner = this.#begin(team, { ...round, turnId: session.journal.leaf ?? "" });
      runner.emit(prompt);
      return runner.play();
    });
  }

  /** Goes on with the latest round: one run of it, or all that is unfinished. */
  retry(runId?: string): Promise<TurnResult> {
    const { branch } = this.#session.journal;
    const turnId = branch.findLast(startsTurnEntry)?.id ?? "";
    const round = recordedRounds(branch).find((each) => each.turnId === turnId);
    if (runId) requireRetryable(round, runId);
    return this.#withTeam((team) => {
      this.#session.parts.lock();
      // A restart during the conductor's first turn leaves no record of the round.
      const runner = this.#begin(team, round ?? { ...newRound(team.roster), turnId });
      runner.emit({ type: "retry", runId });
      return runner.play();
    });
  }

  /** False where no round is running. */
  retryInRound(runId: string): boolean {
    if (this.#runner?.round.state !== "running") return false;
    requireRetryable(this.#runner.round, runId);
    this.#runner.emit({ type: "retry", runId });
    return true;
  }

  stopRun(runId: string): void {
    this.#runner?.stopRun(runId);
  }

  #begin(team: Preparation, round: Round): RoundRunner {
    const audience = this.#audience();
    const choose = audience && this.choices.ask.bind(this.choices);
    const onActivity = (runId: string): void => audience?.onActivity(runId);
    this.#runner = new RoundRunner({ ...team, session: this.#session, round, choose, onActivity });
    return this.#runner;
  }

  async #withTeam(play: (team: Preparation) => Promise<TurnResult> | TurnResult): Promise<TurnResult> {
    const team = await this.#session.hold((signal) => this.#prepare(signal));
    if ("outcome" in team) return team;
    try {
      return await play(team);
    } finally {
      this.#runner = undefined;
      this.#session.options.onChange();
    }
  }

  async #prepare(signal: AbortSignal): Promise<Preparation | TurnResult> {
    const session = this.#session;
    const { db } = session.options;
    try {
      const team = listTeams(db).find(({ id }) => id === session.settings.team);
      if (!team) throw new ProblemError("teamGone");
      const roster = rosterOf(db, team);
      const { conductor, members } = roster;
      if (conductor && conductor.id !== session.settings.agent)
        session.configure({ ...settingsOf(conductor, session.settings.approval), chat: session.settings.chat });
      session.parts.persona.role = conductor ? conductorRole(members) : undefined;
      const rules = await rulesOf(roster, session, signal);
      return signal.aborted ? { outcome: "stopped", text: "", kept: false } : { roster, rules };
    } catch (error) {
      return { outcome: "failed", text: "", problem: toProblem(error), kept: false };
    }
  }
}

function requireRetryable(round: Round | undefined, runId: string): void {
  if (!round?.runs.some((run) => run.id === runId && isRetryable(run))) throw new ProblemError("runNotRetryable");
}
