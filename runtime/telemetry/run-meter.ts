import { estimateTokens } from "../context/tokens.ts";
import type { Run } from "../protocol/state.ts";

const SAMPLE_MS = 500;
/** Deltas are estimated together, this many characters at a time. One by one, each would be rounded up. */
const ESTIMATED_CHARS = 1000;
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
  #timing: Timing = { firstTokenMs: null, tokensPerSecond: null };
  #finishedTokens = 0;
  #anyUnreported = false;
  #requestedAt = 0;
  #stream: { firstTokenAt: number; tokens: number; rest: string; sampledAt: number; sampledTokens: number } | undefined;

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

  addOutput(phase: "thinking" | "writing", delta: string): void {
    this.phase = phase;
    const now = this.#now();
    this.#stream ??= { firstTokenAt: now, tokens: 0, rest: "", sampledAt: now, sampledTokens: estimateTokens(delta) };
    const stream = this.#stream;
    stream.rest += delta;
    if (stream.rest.length >= ESTIMATED_CHARS) Object.assign(stream, { tokens: this.streamingTokens, rest: "" });
    this.#timing.firstTokenMs = stream.firstTokenAt - this.#requestedAt;
    this.#readProgress = null;
    if (now - stream.sampledAt < SAMPLE_MS) return;
    const tokens = this.streamingTokens;
    this.#timing.tokensPerSecond = ((tokens - stream.sampledTokens) * 1000) / (now - stream.sampledAt);
    stream.sampledAt = now;
    stream.sampledTokens = tokens;
  }

  /** The request's timing. Its speed is `null` unless the server counted the output. */
  endRequest(reported: { output: number | null; writingMs: number | undefined }): Timing {
    const stream = this.#stream;
    this.#finishedTokens += reported.output ?? this.streamingTokens;
    this.#stream = undefined;
    this.#anyUnreported ||= reported.output === null && stream !== undefined;
    const writingMs = reported.writingMs ?? (stream ? this.#now() - stream.firstTokenAt : 0);
    const tokensPerSecond = reported.output && writingMs >= MIN_TIMED_MS ? (reported.output * 1000) / writingMs : null;
    if (reported.output !== null) this.#timing.tokensPerSecond = tokensPerSecond;
    return { firstTokenMs: this.#timing.firstTokenMs, tokensPerSecond };
  }

  /** Estimated tokens of the reply that is streaming. */
  get streamingTokens(): number {
    return this.#stream ? this.#stream.tokens + estimateTokens(this.#stream.rest) : 0;
  }

  get run(): Run {
    return {
      phase: this.isCompacting ? "compacting" : this.phase,
      startedAt: this.#startedAt,
      readProgress: this.#readProgress,
      ...this.#timing,
      outputTokens: this.#finishedTokens + this.streamingTokens,
      estimated: this.#stream !== undefined || this.#anyUnreported,
    };
  }
}
