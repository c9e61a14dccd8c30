import type { AssistantMessage } from "@earendil-works/pi-ai";
import { resultShare } from "../context/budget.ts";
import { callsOf, textOf, toolSteps } from "../context/history.ts";
import type { LoopHooks, ToolUse } from "../pi/agent.ts";
import type { Draft } from "../pi/draft.ts";
import type { RequestHooks } from "../pi/wire.ts";
import type { Problem } from "../protocol/problems.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import { annotationOf } from "../providers/annotation.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import type { ContextView } from "./context-view.ts";
import { foldAfterTurn } from "./folds.ts";
import { RoomMaker } from "./room.ts";
import type { RunningTurn, TurnResult, TurnStart } from "./running-turn.ts";
import { callItemId, replyItems, withActiveCall } from "./transcript.ts";
import { TurnGuard } from "./turn-guard.ts";

export interface ActiveCall {
  id: string;
  status: "asking" | "running";
  output: string;
}

const MAX_OVERFLOW_RETRIES = 4;

/** One prompt from its first request to its answer: what Kochab does at each step of Pi's loop. */
export class Turn implements RunningTurn, LoopHooks {
  activeCall: ActiveCall | undefined;
  lastReply: AssistantMessage | undefined;
  problem: Problem | undefined;
  hasOutput = false;
  /** Whether it ended with work still to do, to let the user's next message in. */
  #gaveWay = false;
  readonly #options: TurnStart & { view: ContextView };
  readonly #room: RoomMaker;
  readonly #guard = new TurnGuard();
  #toldOfCut = false;

  constructor(view: ContextView, start: TurnStart) {
    this.#options = { ...start, view };
    this.#room = new RoomMaker(view, start.meter);
  }

  async play(): Promise<Pick<TurnResult, "outcome" | "text">> {
    const { view, begin, signal } = this.#options;
    const { agent, recorder } = view.parts;
    signal.addEventListener("abort", () => void agent.abort());
    await begin();
    await recorder.finish();
    const text = this.lastReply ? textOf(this.lastReply).trim() : "";
    if (signal.aborted) return { outcome: "stopped", text };
    if (this.#gaveWay) return { outcome: "steered", text };
    if (this.problem) return { outcome: "failed", text };
    foldAfterTurn(view);
    return { outcome: "answered", text };
  }

  show(stored: TranscriptItem[]): TranscriptItem[] {
    const { draft } = this.#options.view.parts.agent;
    if (draft) return [...stored, ...replyItems(draft.message, "writing")];
    return this.activeCall ? withActiveCall(stored, this.itemIdOf(this.activeCall.id), this.activeCall) : stored;
  }

  itemIdOf(callId: string): string {
    return this.lastReply ? callItemId(this.lastReply, callId) : callId;
  }

  async reply(draft: Draft, signal: AbortSignal, hooks: RequestHooks): Promise<AssistantMessage> {
    const { view, meter } = this.#options;
    const { agent, journal, requests, recorder } = view.parts;
    const { connection, level } = view;
    this.activeCall = undefined;
    journal.keepPrivate();
    await recorder.finish();

    for (let overflows = 0; ; overflows++) {
      await this.#room.makeRoom(signal);
      const prompt = view.inTurn({ history: await agent.historyToSend() });
      const reply = await requests.send(connection, { purpose: "reply", prompt, level, signal, meter, draft, hooks });
      const overflow = overflows < MAX_OVERFLOW_RETRIES && reply.fault?.overflow;
      if (overflow && requests.learnFromOverflow(connection, prompt, overflow)) continue;
      const cut = this.#toldOfCut ? undefined : requests.silentCut(prompt, reply);
      if (cut) journal.add({ type: "problem", problem: cut });
      this.#toldOfCut ||= cut !== undefined;
      this.lastReply = reply.message;
      this.hasOutput ||= reply.message.content.length > 0;
      return reply.message;
    }
  }

  async gate(use: ToolUse): Promise<string | undefined> {
    const { view, meter } = this.#options;
    const { gate, recorder } = view.parts;
    meter.phase = "tool";
    await recorder.finish();
    const denial = await gate.check(use, () => this.#show({ id: use.id, status: "asking", output: "" }));
    if (!denial) this.#show({ id: use.id, status: "running", output: "" });
    return denial;
  }

  run(tool: Tool, { id, args, signal }: ToolUse): Promise<ToolResult> {
    const onOutput = (output: string): void => this.#show({ id, status: "running", output });
    return tool.run(args as never, { signal, maxTokens: this.#resultTokens, onOutput });
  }

  bound(text: string): string | undefined {
    const bounded = this.#options.view.parts.outputs.bound(text, this.#resultTokens);
    return bounded.text === text ? undefined : bounded.text;
  }

  afterStep(reply: AssistantMessage): "continue" | "end" | undefined {
    const { view } = this.#options;
    const { agent, journal, activity } = view.parts;
    if (reply.stopReason === "error") {
      this.problem = annotationOf(reply).problem;
      return "end";
    }
    const { history } = view.stored;
    const steps = toolSteps(history.slice(history.findLastIndex(({ role }) => role === "assistant")))
      .map(({ call, result }) => ({ name: call.name, args: call.arguments, result: textOf(result) }))
      .toArray();
    const verdict = this.#guard.judge(reply, steps, agent.frame.tools.length > 0);
    this.#gaveWay = activity.isSteered && (steps.length > 0 || verdict !== undefined);
    if (this.#gaveWay) return "end";
    if (!verdict) return undefined;
    if ("nudge" in verdict) {
      journal.addNudge(verdict.nudge, verdict.text);
      return "continue";
    }
    this.problem = verdict.problem;
    journal.add({ type: "problem", problem: verdict.problem });
    return "end";
  }

  get #resultTokens(): number {
    const { budget, scale } = this.#options.view;
    return resultShare(budget, this.lastReply ? callsOf(this.lastReply).length : 1, scale);
  }

  #show(call: ActiveCall): void {
    this.activeCall = call;
    this.#options.onChange();
  }
}
