import type { Run } from "../protocol/state.ts";

const SAMPLE_MS = 250;
const KEPT_SAMPLES = 40;
/** Below this, one token's rounding decides the figure. */
const MIN_TIMED_MS = 5;

export interface Timing {
  firstTokenMs: number | null;
  tokensPerSecond: number | null;
}

/** The live figures of one run: estimates while a reply streams, and the server's own once it reports. */
export class RunMeter {
  phase: Run["phase"] = "connecting";
  /** Keeps the phase at "compacting" through a summary request. */
  isCompacting = false;
  #readProgress: number | null = null;
  readonly #now: () => number;
  readonly #startedAt: number;
  #speeds: number[] = [];
  #timing: Timing = { firstTokenMs: null, tokensPerSecond: null };
  #finishedTokens = 0;
  #anyUnreported = false;
  #requestedAt = 0;
  #stream: { firstTokenAt: number; tokens: number; sampledAt: number; sampledTokens: number } | undefined;

  constructor(now: () => number = Date.now) {
    this.#now = now;
    this.#startedAt = now();
  }

  startRequest(): void {
    this.#requestedAt = this.#now();
    this.#timing = { ...this.#timing, firstTokenMs: null };
    this.#readProgress = null;
    this.phase = "reading";
  }

  setReadProgress(progress: number | undefined): void {
    if (!this.#stream) this.#readProgress = progress ?? null;
  }

  addOutput(phase: "thinking" | "writing", estimatedTokens: number): void {
    this.phase = phase;
    const now = this.#now();
    this.#stream ??= { firstTokenAt: now, tokens: 0, sampledAt: now, sampledTokens: estimatedTokens };
    const stream = this.#stream;
    stream.tokens += estimatedTokens;
    this.#timing.firstTokenMs = stream.firstTokenAt - this.#requestedAt;
    this.#readProgress = null;
    if (now - stream.sampledAt < SAMPLE_MS) return;
    const speed = ((stream.tokens - stream.sampledTokens) * 1000) / (now - stream.sampledAt);
    this.#speeds = [...this.#speeds.slice(1 - KEPT_SAMPLES), Math.round(speed * 10) / 10];
    this.#timing.tokensPerSecond = speed;
    stream.sampledAt = now;
    stream.sampledTokens = stream.tokens;
  }

  /** The request's timing. Its speed is `null` unless the server counted the output. */
  endRequest(reported: { output: number | null; writingMs: number | undefined }): Timing {
    const stream = this.#stream;
    this.#stream = undefined;
    this.#finishedTokens += reported.output ?? stream?.tokens ?? 0;
    this.#anyUnreported ||= reported.output === null && stream !== undefined;
    const writingMs = reported.writingMs ?? (stream ? this.#now() - stream.firstTokenAt : 0);
    const tokensPerSecond = reported.output && writingMs >= MIN_TIMED_MS ? (reported.output * 1000) / writingMs : null;
    if (reported.output !== null) this.#timing.tokensPerSecond = tokensPerSecond;
    return { firstTokenMs: this.#timing.firstTokenMs, tokensPerSecond };
  }

  /** Estimated tokens of the reply that is streaming. */
  get streamingTokens(): number {
    return Math.round(this.#stream?.tokens ?? 0);
  }

  get run(): Run {
    return {
      phase: this.isCompacting ? "compacting" : this.phase,
      startedAt: this.#startedAt,
      readProgress: this.#readProgress,
      ...this.#timing,
      outputTokens: Math.round(this.#finishedTokens) + this.streamingTokens,
      estimated: this.#stream !== undefined || this.#anyUnreported,
      speeds: this.#speeds,
    };
  }
}
