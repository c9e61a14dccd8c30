import type { Begin } from "../pi/input.ts";
import type { SessionParts } from "./parts.ts";
import type { TurnResult } from "./running-turn.ts";
import type { SessionOptions } from "./session.ts";
import type { TurnRunner } from "./turn-runner.ts";

/** Runs the commands of extensions, and gives each message that they send a turn, once the session is free. */
export class ExtensionTurns {
  readonly #parts: SessionParts;
  readonly #options: SessionOptions;
  readonly #runner: TurnRunner;
  #latest: Promise<TurnResult> | undefined;

  constructor(parts: SessionParts, options: SessionOptions, runner: TurnRunner) {
    this.#parts = parts;
    this.#options = options;
    this.#runner = runner;
    parts.agent.input.onTurnWanted = (begin) => (this.#latest = this.#runWhenFree(begin));
  }

  /** A command needs no model, unless it sends a message: then the result is that turn's. */
  async runCommand(text: string): Promise<TurnResult> {
    const { resources, agent, lock } = this.#parts;
    await resources.ready;
    lock();
    this.#latest = undefined;
    await agent.input.runCommand(text);
    this.#options.onChange();
    return this.#latest ?? { outcome: "answered", text: "", kept: true };
  }

  /** Turns that still wait are dropped. */
  close(): void {
    this.#parts.agent.input.onTurnWanted = undefined;
  }

  async #runWhenFree(begin: Begin): Promise<TurnResult> {
    const { activity, agent } = this.#parts;
    await this.#latest?.catch(() => {});
    await activity.idle();
    const turn = async (): Promise<TurnResult> =>
      agent.input.onTurnWanted ? this.#runner.run({ begin }) : { outcome: "stopped", text: "", kept: false };
    return this.#options.runExtensionTurn?.(turn) ?? turn();
  }
}
