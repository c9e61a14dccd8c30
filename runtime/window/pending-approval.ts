import type { ApprovalAnswer, ApprovalRequest } from "../protocol/approvals.ts";
import type { Decision } from "../tools/approval-gate.ts";

/** The one question that a window's user has yet to answer. */
export class PendingApproval {
  #waiting: { request: ApprovalRequest; settle(decision: Decision): void } | undefined;
  readonly #onChange: () => void;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get request(): ApprovalRequest | null {
    return this.#waiting?.request ?? null;
  }

  async ask(request: ApprovalRequest, signal: AbortSignal): Promise<Decision> {
    const { promise, resolve } = Promise.withResolvers<Decision>();
    const deny = (): void => resolve({ decision: "deny" });
    if (signal.aborted) deny();
    signal.addEventListener("abort", deny);
    this.#waiting = { request, settle: resolve };
    this.#onChange();
    const decision = await promise;
    signal.removeEventListener("abort", deny);
    this.#waiting = undefined;
    this.#onChange();
    return decision;
  }

  /** The id keeps a double click from answering the next question too. */
  answer({ id, ...decision }: ApprovalAnswer): void {
    if (this.#waiting?.request.id === id) this.#waiting.settle(decision);
  }
}
