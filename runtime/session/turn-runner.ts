import { requireFolder } from "../pi/session-file.ts";
import { ProblemError, toProblem } from "../protocol/problems.ts";
import type { BuiltinRuntime } from "./builtin-runtime.ts";
import type { OutsideRuntime } from "./outside-runtime.ts";
import type { SessionParts } from "./parts.ts";
import type { RunningTurn, TurnInput, TurnResult, TurnStart } from "./running-turn.ts";
import type { SessionOptions } from "./session.ts";

/** Gives each turn to the runtime of the session's agent, and ends all turns alike. */
export class TurnRunner {
  readonly #parts: SessionParts;
  readonly #options: SessionOptions;
  readonly #builtin: BuiltinRuntime;
  /** Loaded with the first turn that needs it. */
  #outside: OutsideRuntime | undefined;

  constructor(parts: SessionParts, options: SessionOptions, builtin: BuiltinRuntime) {
    this.#parts = parts;
    this.#options = options;
    this.#builtin = builtin;
  }

  run(input: TurnInput): Promise<TurnResult> {
    const { activity } = this.#parts;
    const { onChange } = this.#options;
    return activity.run((signal, meter) => this.#play({ ...input, signal, meter, onChange }));
  }

  async close(): Promise<void> {
    await this.#outside?.close();
  }

  /** A prompt that failed before the model said anything is taken back. */
  async #play(start: TurnStart): Promise<TurnResult> {
    const { request, branchOff, signal } = start;
    const { journal, agent, activity, lock } = this.#parts;
    let turn: RunningTurn;
    try {
      turn = await this.#prepare(start);
      signal.throwIfAborted();
    } catch (error) {
      const problem = signal.aborted ? undefined : toProblem(error);
      return { outcome: problem ? "failed" : "stopped", text: "", problem, kept: false };
    }

    lock();
    const before = journal.leaf;
    activity.turn = turn;
    branchOff?.();
    const { outcome, text } = await turn.play();
    if (outcome === "stopped") journal.add({ type: "stopped" });
    if (outcome !== "failed") return { outcome, text, kept: true };
    const kept = turn.hasOutput || !request;
    if (!kept) {
      journal.takeBack(before);
      agent.refresh();
    }
    return { outcome, text, problem: turn.problem, kept };
  }

  async #prepare(start: TurnStart): Promise<RunningTurn> {
    requireFolder(this.#parts.workspace);
    await this.#parts.target.requireReady(start.signal);
    const { agent } = this.#parts.persona;
    if (!agent || agent.runtime.kind === "builtin") {
      await this.close();
      return this.#builtin.prepare(start);
    }
    if (this.#parts.target.site) throw new ProblemError("targetOutsideAgent");
    if (this.#parts.settings.current.chat) throw new ProblemError("runtimeHasTools", { name: agent.name });
    this.#outside ??= new (await import("./outside-runtime.ts")).OutsideRuntime(this.#parts, this.#options);
    return this.#outside.prepare(agent, agent.runtime, start);
  }
}
