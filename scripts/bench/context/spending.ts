import { createTemplate } from "../../../tests/support/scripted-server/tokens.ts";
import type { Message } from "../../../tests/support/scripted-server/types.ts";
import { type Exchange, uncached } from "./play.ts";

const EMPTY = {
  "files, first time": 0,
  "other results, first time": 0,
  "talk, first time": 0,
  "read again in a turn": 0,
  "pre-fill": 0,
  "summary requests": 0,
};
type Spending = typeof EMPTY;

/** The same for a message whose thinking was removed, and for a result and its stub. */
function identityOf({ role, callId, calls, text }: Message): string {
  return `${role} ${callId ?? calls[0]?.id ?? text}`;
}

/** Shares out a session's uncached tokens by what they were. The parts add up to the total. */
export function spendingOf(exchanges: readonly Exchange[]): Spending {
  const render = createTemplate();
  const sizeOf = (messages: Message[]): number => render({ system: "", tools: [], messages }).length;
  const replyOpening = sizeOf([]);
  const spending = { ...EMPTY };
  const seen = new Set<string>();

  for (const exchange of exchanges.filter(({ request }) => request.status === 200)) {
    const { messages } = exchange.request;
    let left = uncached([exchange]);
    const spend = (part: keyof Spending, tokens: number): void => {
      spending[part] += Math.min(left, tokens);
      left -= Math.min(left, tokens);
    };
    if (exchange.purpose !== "work") spend(exchange.purpose === "prefill" ? "pre-fill" : "summary requests", left);

    const reads = messages.flatMap(({ calls }) => calls.filter(({ name }) => name === "read"));
    const partOf = (message: Message): keyof Spending => {
      if (seen.has(identityOf(message))) return "read again in a turn";
      if (message.role !== "tool") return "talk, first time";
      return reads.some(({ id }) => id === message.callId) ? "files, first time" : "other results, first time";
    };
    // What is not cached is always the end of the prompt.
    spend("talk, first time", replyOpening);
    for (const message of messages.toReversed()) spend(partOf(message), sizeOf([message]) - replyOpening);
    spend(seen.size > 0 ? "read again in a turn" : "talk, first time", left);
    if (exchange.purpose === "work") for (const message of messages) seen.add(identityOf(message));
  }
  return spending;
}
