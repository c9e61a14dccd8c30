import type { AssistantMessage } from "@earendil-works/pi-ai";
import { callsOf, textOf } from "../context/history.ts";
import type { Problem, ProblemCode } from "../protocol/problems.ts";
import type { Nudge } from "../protocol/transcript.ts";
import { announcesAction, holdsStrayCall, judgeCalls } from "../providers/repair/loops.ts";

type Step = Parameters<typeof judgeCalls>[0][number];

export type Verdict = { nudge: Nudge; text: string } | { problem: Problem } | undefined;

const NUDGES: Record<Nudge, string> = {
  noAnswer: "You ended without an answer. Go on: make the next tool call, or give your answer.",
  missingCall: "You announced a step but made no valid tool call. Make the call now, or give your final answer.",
  repeatedCall:
    "You have made this same call three times with the same result. Do something different, or give your answer.",
};

const CUT_OFF = "Your reply was cut off by the output limit. Think briefly, and write less at once.";
const STRAY_CALL =
  "That call did not run. To run it, send the call alone, with no code fence and no other text. Otherwise give your final answer.";

function nudge(kind: Nudge, text = NUDGES[kind]): Verdict {
  return { nudge: kind, text };
}

function stop(code: ProblemCode, params: Problem["params"] = {}): Verdict {
  return { problem: { code, params } };
}

/** Notices, within one turn, a model that stalls or goes in circles. */
export class TurnGuard {
  readonly #steps: Step[] = [];
  /** A stall gets one nudge. Real work after it earns another. */
  #wasNudged = false;

  /** `steps` are the reply's calls with their results. */
  judge(reply: AssistantMessage, steps: readonly Step[], hasTools: boolean): Verdict {
    if (callsOf(reply).length > 0) {
      this.#wasNudged = false;
      this.#steps.push(...steps);
      const loop = judgeCalls(this.#steps, steps.length);
      if (loop === "stop") return stop("toolLoop", { tool: steps.at(-1)?.name ?? "" });
      return loop === "nudge" ? nudge("repeatedCall") : undefined;
    }

    const text = textOf(reply).trim();
    const wasCut = reply.stopReason === "length";
    // Ollama and Gemini drop a call that was cut off, and leave only the sentence that announced it.
    const announces = announcesAction(text) && (!wasCut || /[.:。：]$/.test(text));
    const isStray = hasTools && holdsStrayCall(text);
    const promisesACall = isStray || (hasTools && (reply.stopReason === "toolUse" || announces));
    if (text && !promisesACall) return wasCut ? stop("outputLimit") : undefined;
    if (this.#wasNudged) return stop(wasCut ? "outputLimit" : text ? "unfinished" : "noAnswer");
    this.#wasNudged = true;
    return nudge(promisesACall ? "missingCall" : "noAnswer", wasCut ? CUT_OFF : isStray ? STRAY_CALL : undefined);
  }
}
