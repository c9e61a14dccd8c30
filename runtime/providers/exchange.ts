import { errorOf, type Fault, faultOfNetworkError, faultOfRefusal, type Target } from "./faults.ts";
import type { Fetch } from "./network.ts";

const KEY_HEADERS = ["authorization", "x-api-key", "x-goog-api-key"];
const KEPT_BYTES = 2048;

/** The SDKs refuse to run without a key, so a keyless server gets this one, and `Exchange` takes it off again. */
export const NO_KEY = "no-key";

/**
 * The `fetch` for one call through a vendor's SDK. SDKs flatten a failure into a string;
 * this keeps what really happened on the wire, so that every protocol's faults are read the same way.
 */
export class Exchange {
  /** Set when the request was refused, or no answer came. */
  fault: Fault | undefined;
  wasSent = false;
  readonly #fetch: Fetch;
  readonly #target: Target;
  readonly #signal: AbortSignal | undefined;
  #head: Uint8Array | undefined;
  #tail: Uint8Array[] = [];

  constructor(fetch: Fetch, target: Target, signal?: AbortSignal) {
    this.#fetch = fetch;
    this.#target = target;
    this.#signal = signal;
  }

  /** How an accepted answer began. */
  get head(): string {
    return Buffer.from(this.#head ?? []).toString("utf8", 0, KEPT_BYTES);
  }

  /** Whether a Chat Completions stream reached its closing line, which the SDK swallows. */
  get sawDone(): boolean {
    return Buffer.concat(this.#tail).includes("[DONE]");
  }

  readonly fetch: Fetch = async (input, init) => {
    const headers = new Headers(init?.headers);
    if (!this.#target.key) for (const name of KEY_HEADERS) headers.delete(name);
    const signal = AbortSignal.any([init?.signal, this.#signal].filter((each) => each != null));
    this.wasSent = !signal.aborted;

    const response = await this.#fetch(input, { ...init, headers: [...headers], signal }).catch((error: unknown) => {
      this.fault = faultOfNetworkError(error, this.#target.url);
      throw error;
    });
    const { status } = response;
    const answer = { status, headers: [...response.headers] };
    if (response.ok) return new Response(response.body?.pipeThrough(this.#keepEnds()), answer);

    const body = await response.text();
    this.fault = faultOfRefusal({ status, body, headers: response.headers }, this.#target);
    return new Response(body, answer);
  };

  /** Runs an SDK call, and throws its failure as a problem. */
  async explain<Result>(call: () => Promise<Result>): Promise<Result> {
    try {
      return await call();
    } catch {
      const fault = this.fault ?? faultOfRefusal({ status: 200, body: this.head }, this.#target);
      const isNonsense = !this.fault && fault.problem.code === "serverError";
      throw errorOf(isNonsense ? { problem: { ...fault.problem, code: "wrongAddress" } } : fault);
    }
  }

  #keepEnds(): TransformStream<Uint8Array, Uint8Array> {
    return new TransformStream({
      transform: (chunk, controller) => {
        this.#head ??= chunk;
        this.#tail = [...this.#tail.slice(-3), chunk.subarray(-16)];
        controller.enqueue(chunk);
      },
    });
  }
}
