import type { AttachedBlock } from "../context/attachments.ts";
import type { Agent } from "../protocol/agents.ts";
import { type Problem, toProblem } from "../protocol/problems.ts";
import { type ApprovalMode, stricter } from "../protocol/settings.ts";
import type { TeamRun } from "../protocol/teams.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import type { RequestRecord } from "../protocol/usage.ts";
import { openAgentSession } from "../session/agent-session.ts";
import { recordOf } from "../session/records.ts";
import type { Session, TurnResult } from "../session/session.ts";
import { SessionWatch } from "../session/session-watch.ts";
import { splitTotals } from "../telemetry/totals.ts";
import type { Tool } from "../tools/tool.ts";
import type { Ending, Progress, RoundEvent } from "./routing.ts";
import type { SharedChanges } from "./shared-changes.ts";

export interface Brief {
  agent: Agent;
  role: string;
  prompt: string;
  attached: readonly AttachedBlock[];
  tools: readonly Tool[];
  /** Asked again and again, so that a stricter mode takes hold in mid-run. */
  ceiling(): ApprovalMode;
  mcpNames: readonly string[] | undefined;
}

interface MemberOptions {
  conversation: Session;
  run: TeamRun;
  changes: SharedChanges;
  emit(event: RoundEvent): void;
  /** Its transcript has changed. */
  onActivity(): void;
}

/** A local server may say nothing for minutes while it loads a model or reads a prompt. */
const HANG_SECONDS = 600;

export function spending(requests: readonly RequestRecord[]): Progress {
  const { total, cost } = splitTotals(requests).totals;
  return { tokens: total, cost };
}

export function endingOf({ outcome, text, problem }: TurnResult): Ending {
  const state = outcome === "answered" ? "done" : outcome === "failed" ? outcome : "stopped";
  return { state, result: text, problem: problem ?? null };
}

/** One task, done in a fresh session of its own. */
export class Member {
  readonly #options: MemberOptions;
  #open: { session: Session; watch: SessionWatch; brief: Brief } | undefined;
  #isStopped = false;
  #fault: Problem | undefined;
  #hangTimer: NodeJS.Timeout | undefined;
  #seen = { leaf: null as string | null, entries: 0, requests: 0 };
  readonly #requests: RequestRecord[] = [];

  constructor(options: MemberOptions) {
    this.#options = options;
  }

  get items(): TranscriptItem[] | undefined {
    return this.#open?.watch.items;
  }

  /** Never rejects: whatever goes wrong is the run's result. */
  async work(brief: () => Brief): Promise<Ending> {
    let ending: Ending;
    try {
      ending = await this.#work(brief());
    } catch (error) {
      ending = { state: "failed", result: "", problem: toProblem(error) };
    }
    if (this.#fault && ending.state !== "done") ending = { ...ending, state: "failed", problem: this.#fault };
    return { ...ending, ...spending(this.#requests) };
  }

  stop(): void {
    this.#isStopped = true;
    void this.#open?.session.stop();
  }

  async waitFor<Answer>(reason: "approval" | "choice", answer: Promise<Answer>): Promise<Answer> {
    const { emit, run } = this.#options;
    emit({ type: "waits", runId: run.id, reason });
    return answer.finally(() => emit({ type: "waits", runId: run.id, reason: null }));
  }

  async #work(brief: Brief): Promise<Ending> {
    const { conversation, run, changes } = this.#options;
    const { options, journal, workspace, settings } = conversation;
    const session = await openAgentSession({
      ...options,
      ...brief,
      source: { workspace, parent: journal.file },
      ceiling: brief.ceiling(),
      model: settings.model,
      approve: (request, signal) => {
        const named = { ...request, id: `${run.id}:${this.#seen.entries}:${request.id}`, member: brief.agent.name };
        return this.waitFor("approval", options.approve(named, signal));
      },
      onChange: () => this.#onChange(),
    });
    try {
      session.configure({ chat: settings.chat, disabledTools: settings.disabledTools });
      journal.add({ type: "runSession", runId: run.id, file: session.journal.file });
      this.#open = { session, watch: new SessionWatch(session), brief };
      changes.join(run);
      if (this.#isStopped) return { state: "stopped", result: "", problem: null };
      // A task is text, even where it looks like an extension's command.
      const prompt = session.agent.input.isCommand(brief.prompt) ? ` ${brief.prompt}` : brief.prompt;
      const result = await session.send(prompt, brief.attached);
      this.#follow(session);
      return endingOf(result);
    } finally {
      this.#open = undefined;
      clearTimeout(this.#hangTimer);
      await Promise.all([session.close(), changes.leave(run.id)]);
    }
  }

  #onChange(): void {
    if (!this.#open) return;
    const { session, brief } = this.#open;
    const { run, emit, onActivity } = this.#options;
    clearTimeout(this.#hangTimer);
    const isAtCall = session.activity.meter?.phase === "tool";
    // A wait for the user is no hang, and tools and outside agents have time limits of their own.
    if (!isAtCall && brief.agent.runtime.kind === "builtin") {
      const hung: Problem = { code: "memberHung", params: { seconds: HANG_SECONDS } };
      this.#hangTimer = setTimeout(() => this.#fail(hung), HANG_SECONDS * 1000);
    }
    const approval = stricter(brief.agent.approval, brief.ceiling());
    if (approval !== session.settings.approval) session.configure({ approval });
    try {
      this.#follow(session);
      // Only at a call, since a budget that runs out with the last reply should not cost that reply.
      if (isAtCall && this.#seen.requests < this.#requests.length) {
        this.#seen.requests = this.#requests.length;
        emit({ type: "progress", runId: run.id, progress: spending(this.#requests) });
      }
    } catch (error) {
      this.#fail(toProblem(error));
    }
    onActivity();
  }

  #fail(problem: Problem): void {
    this.#fault ??= problem;
    this.stop();
  }

  /** Passes on what the member's journal has gained. */
  #follow({ journal }: Session): void {
    if (journal.leaf === this.#seen.leaf) return;
    const { conversation, run, changes } = this.#options;
    const fresh = journal.entries.slice(this.#seen.entries);
    this.#seen.leaf = journal.leaf;
    this.#seen.entries += fresh.length;
    for (const entry of fresh) {
      const record = recordOf(entry);
      if (record?.type === "checkpoint" || record?.type === "step") changes.follow(run.id, record);
      if (record?.type === "request") {
        this.#requests.push(record.request);
        // With no estimate it teaches the conversation nothing of its own prompts.
        conversation.journal.add({ type: "request", request: { ...record.request, purpose: "member", estimate: 0 } });
      }
      if (entry.type !== "message" || entry.message.role !== "toolResult") continue;
      const { changedFile } = (entry.message.details ?? {}) as { changedFile?: string };
      if (changedFile) changes.claim(run.id, changedFile);
    }
  }
}
