import type { SessionUpdate, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import pLimit from "p-limit";
import { type InputMessage, textBlock } from "../context/history.ts";
import { type Problem, toProblem } from "../protocol/problems.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import type { RequestRecord, Usage } from "../protocol/usage.ts";
import { actionOf, changesFiles, diffOf, pathsOf, piCallOf } from "../runtimes/calls.ts";
import type { Link, Listener } from "../runtimes/link.ts";
import { recapOf } from "../runtimes/recap.ts";
import { sumUsage } from "../telemetry/totals.ts";
import { denialText } from "../tools/approval-gate.ts";
import { Places } from "../tools/places.ts";
import type { Bookmark } from "./bookmarks.ts";
import { Scribe } from "./outside-scribe.ts";
import type { SessionParts } from "./parts.ts";
import { recordOf } from "./records.ts";
import type { RunningTurn, TurnResult, TurnStart } from "./running-turn.ts";

interface OutsideTurnOptions extends TurnStart {
  parts: SessionParts;
  name: string;
  link: Link;
  key: string;
  /** Undefined where the agent begins with no history. */
  bookmark: Bookmark | undefined;
}

const GO_ON = "Go on with the last request from where you stopped.";

/** One prompt on an outside agent, kept in the journal as if Pi had run it. */
export class OutsideTurn implements RunningTurn, Listener {
  problem: Problem | undefined;
  readonly #options: OutsideTurnOptions;
  readonly #scribe: Scribe;
  readonly #places: Places;
  #standing: Pick<Bookmark, "cost" | "context">;
  /** Such a turn is kept even if the agent said nothing, or its changes could not be rewound. */
  #changedFiles = false;
  /** Storing takes a moment, and what is heard must keep its order. */
  #hearing: Promise<unknown> = Promise.resolve();
  /** One card at a time. */
  readonly #askInOrder = pLimit(1);
  /** ACP's denial carries no reason, so an agent that stops at one is told it afterwards. */
  #untoldReason: string | undefined;

  constructor(options: OutsideTurnOptions) {
    const { parts, link, bookmark } = options;
    this.#options = options;
    this.#scribe = new Scribe(parts, link);
    this.#places = new Places({ workspace: parts.workspace, outputs: parts.outputs, readableRoots: () => [] });
    this.#standing = { cost: bookmark?.cost ?? null, context: bookmark?.context ?? null };
  }

  get hasOutput(): boolean {
    return this.#scribe.hasOutput || this.#changedFiles;
  }

  async play(): Promise<Pick<TurnResult, "outcome" | "text">> {
    const { parts, request, name, signal } = this.#options;
    const { journal, gate, recorder, agent, workspace } = parts;
    if (request) journal.addMessage({ ...request, timestamp: Date.now() });
    const content = this.#promptContent();
    // The agent writes without a word to Kochab, so the whole turn is one long step.
    const isRefused = await gate.checkpoint(
      { id: `${journal.leaf}`, name, args: {}, signal },
      { subject: workspace, diff: null },
    );
    if (!isRefused && !signal.aborted) await this.#converse(content);
    await recorder.finish(true);
    const last = journal.branch.slice(-1).map(recordOf)[0];
    this.#changedFiles = last?.type === "step" && last.step.files.length > 0;
    parts.seenFiles.clear();
    agent.refresh();

    const { text } = this.#scribe;
    if (isRefused || signal.aborted) return { outcome: "stopped", text };
    if (!this.hasOutput) this.problem ??= { code: "runtimeNoAnswer", params: { name } };
    if (this.problem) journal.add({ type: "problem", problem: this.problem });
    return { outcome: this.problem ? "failed" : "answered", text };
  }

  show(stored: TranscriptItem[]): TranscriptItem[] {
    return [...stored, ...this.#scribe.items];
  }

  itemIdOf(callId: string): string {
    return this.#scribe.knows(callId) ? this.#scribe.itemIdOf(callId) : callId;
  }

  cutShort(problem: Problem): void {
    this.problem = problem;
  }

  update(update: SessionUpdate): void {
    this.#inOrder(() => this.#apply(update)).catch((error: unknown) => this.cutShort(toProblem(error)));
  }

  async permit(asked: ToolCallUpdate, signal: AbortSignal): Promise<boolean> {
    const { parts, onChange } = this.#options;
    const { shown } = this.#scribe;
    const call = await this.#inOrder(() => this.#scribe.noteCall({ ...asked, status: "pending" }));
    const { said } = call;
    const { id, name, arguments: args } = piCallOf(said, shown);
    const at = await Promise.all(pathsOf(said).map((path) => this.#places.locate(path)));
    const action = await actionOf(said, at, this.#places, await diffOf(said, shown));
    const denial = await this.#askInOrder(() =>
      parts.gate.judge({ id, name, args, signal }, action, () => {
        call.isAsking = true;
        onChange();
      }),
    );
    call.isAsking = false;
    if (signal.aborted) return false;
    call.denial = denial;
    if (denial && denial !== denialText(undefined)) this.#untoldReason = denial;
    if (!denial && changesFiles(said)) for (const { real } of at) await parts.recorder.include(real);
    await this.#inOrder(() => this.#scribe.storeIfEnded());
    return !denial;
  }

  /** The role where the agent is new, what it has missed, and the messages that still want an answer. */
  #promptContent(): InputMessage["content"] {
    const { parts, bookmark, link } = this.#options;
    const { branch } = parts.journal;
    const unseenIds = new Set(
      branch.slice(branch.findIndex(({ id }) => id === bookmark?.entryId) + 1).map(({ id }) => id),
    );
    const unseen = parts.agent.history().flatMap(({ id, message }) => (unseenIds.has(id) ? message : []));
    const firstOpen = unseen.findLastIndex(({ role }) => role !== "user") + 1;
    const open = unseen.slice(firstOpen).flatMap((message) => (message.role === "user" ? message.content : []));
    const lead = [bookmark ? "" : parts.persona.prompt, recapOf(unseen.slice(0, firstOpen))];
    const taken = open.filter(({ type }) => type === "text" || link.takesImages);
    return [...lead.filter(Boolean).map(textBlock), ...(taken.length > 0 ? taken : [textBlock(GO_ON)])];
  }

  async #converse(content: InputMessage["content"]): Promise<void> {
    // Also beforehand, so that a restart in mid-turn finds the agent's session.
    this.#bookmark();
    await this.#prompt(content);
    const { signal } = this.#options;
    if (this.#untoldReason && !this.problem && !signal.aborted) await this.#prompt([textBlock(this.#untoldReason)]);
    this.#bookmark();
  }

  async #prompt(content: InputMessage["content"]): Promise<void> {
    const { parts, link, signal, meter } = this.#options;
    const [at, costBefore] = [Date.now(), this.#standing.cost ?? 0];
    const settleRow = parts.ledger({ at, purpose: "reply", model: link.model });
    meter.startRequest();
    const usage = await link.prompt(content, this, signal).catch((error: unknown) => this.cutShort(toProblem(error)));
    await this.#inOrder(() => this.#scribe.store(signal.aborted || this.problem ? "aborted" : "stop"));
    if (!usage && !this.hasOutput) return settleRow();
    const request = this.#recordOf(at, usage ?? sumUsage([]), costBefore);
    parts.journal.add({ type: "request", request });
    settleRow(request);
  }

  #recordOf(at: number, usage: Usage, costBefore: number): RequestRecord {
    const { link, meter } = this.#options;
    const total = this.#standing.cost;
    // The agent's own tools ran in this time too, so there is no speed to give.
    const timing = meter.endRequest({ output: usage.output, writingMs: 0 });
    // Some agents count from zero again in a new process.
    const cost = total === null || total < costBefore ? total : total - costBefore;
    return { at, purpose: "reply", model: link.model, usage, cost, estimate: 0, cacheBreak: null, ...timing };
  }

  #bookmark(): void {
    const { parts, key, link } = this.#options;
    if (link.sessionId) parts.journal.add({ type: "outside", key, sessionId: link.sessionId, ...this.#standing });
  }

  #inOrder<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const done = this.#hearing.then(work);
    this.#hearing = done.catch(() => {}).then(this.#options.onChange);
    return done;
  }

  async #apply(update: SessionUpdate): Promise<void> {
    const { meter } = this.#options;
    const { sessionUpdate: kind } = update;
    if (kind === "agent_message_chunk" || kind === "agent_thought_chunk") {
      if (update.content.type !== "text" || !update.content.text) return;
      const isThought = kind === "agent_thought_chunk";
      this.#scribe.say(isThought ? "thinking" : "text", update.content.text);
      meter.addOutput(isThought ? "thinking" : "writing", update.content.text);
      this.#untoldReason = undefined;
    } else if (kind === "tool_call" || (kind === "tool_call_update" && this.#scribe.knows(update.toolCallId))) {
      meter.phase = "tool";
      this.#scribe.noteCall(update);
      await this.#scribe.storeIfEnded();
    } else if (kind === "usage_update") {
      const { used, size, cost } = update;
      const total = cost?.currency === "USD" ? cost.amount : this.#standing.cost;
      this.#standing = { context: size > 0 ? { used, size } : null, cost: total };
    }
  }
}
