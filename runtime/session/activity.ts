import { ProblemError } from "../protocol/problems.ts";
import { RunMeter } from "../telemetry/run-meter.ts";
import type { RunningTurn } from "./running-turn.ts";
import { Stoppable } from "./stoppable.ts";

/** What a session is doing: one turn, compaction or restore at a time, or else a pre-fill, which gives way to them. */
export class Activity {
  /** Set while it is busy. */
  meter: RunMeter | undefined;
  /** Set while that work is a turn. */
  turn: RunningTurn | undefined;
  /** Called as soon as the work has ended, before anyone can begin more. */
  onEnded = (): void => {};
  readonly #work = new Stoppable();
  readonly #prefill = new Stoppable();
  readonly #onChange: () => void;
  #isSteered = false;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get isBusy(): boolean {
    return this.meter !== undefined;
  }

  get isPrefilling(): boolean {
    return this.#prefill.isRunning;
  }

  get isSteered(): boolean {
    return this.#isSteered;
  }

  requireIdle(): void {
    if (this.isBusy) throw new ProblemError("busy");
  }

  /** The steering message is the next prompt, so modes, checkpoints and rewind treat it as any other. */
  steer(wanted: boolean): void {
    this.#isSteered = wanted && this.isBusy;
  }

  /** A Stop aborts `signal`. */
  async run<Result>(work: (signal: AbortSignal, meter: RunMeter) => Promise<Result>): Promise<Result> {
    this.requireIdle();
    const meter = new RunMeter();
    this.meter = meter;
    this.#onChange();
    return this.#work.start(
      (signal) => this.#prefill.stop().then(() => work(signal, meter)),
      () => {
        this.meter = this.turn = undefined;
        this.#isSteered = false;
        this.onEnded();
      },
    );
  }

  /** A failure costs only the head start. */
  startPrefill(prefill: (signal: AbortSignal) => Promise<void>): void {
    this.#prefill.start(prefill, this.#onChange).catch(() => {});
  }

  idle(): Promise<void> {
    return this.#work.idle();
  }

  async stop(): Promise<void> {
    await Promise.all([this.#prefill.stop(), this.#work.stop()]);
  }
}
