import type { RecordedRequest, Reply, ScriptedServer } from "../../../tests/support/scripted-server/index.ts";
import type { Outcome } from "../command-lines.ts";
import type { StageOptions } from "../stage.ts";

export type Script = (request: RecordedRequest) => Reply;

/** All that a fault is judged by. It does not tell which agent ran. */
export interface Seen extends Outcome, Pick<ScriptedServer, "requests"> {
  file(path: string): string | undefined;
}

export interface Fault {
  name: string;
  stage?: Omit<StageOptions, "script">;
  prompt?: string;
  /** Sets `HTTP_PROXY` to a server that relays nothing. */
  behindProxy?: true;
  /** Makes a model that has said nothing yet. */
  model(workspace: string): Script;
  isSurvived(seen: Seen): boolean;
}

/** Found only in a.txt, so an answer that has it proves that the tool ran. */
export const SECRET = "The gate opens at 7:41.";
export const PROMPT = "What does a.txt say?";
export const FILES = { "a.txt": SECRET };
export const READ: Reply = { calls: [{ name: "read", args: { path: "a.txt" } }] };

/** Gives these replies, and from then on answers with the tool results that it was sent. */
export function says(...replies: Reply[]): () => Script {
  return () => {
    const left = [...replies];
    return ({ messages }) => {
      const results = messages.filter(({ role }) => role === "tool").map(({ text }) => text.trim());
      return left.shift() ?? { text: `Results: ${results.join(" | ")}` };
    };
  };
}

export function always(reply: Reply): () => Script {
  return () => () => reply;
}

export function answers(text: string, requestCount: number): Fault["isSurvived"] {
  return ({ exitCode, stdout, requests }) => exitCode === 0 && stdout === text && requests.length === requestCount;
}

/** The file was read once, with no request wasted. */
export const readsOnce = answers(`Results: ${SECRET}`, 2);

/** It ends by itself, as a failure, and says why. */
export function failsSaying(reason: RegExp, maxRequests = Number.POSITIVE_INFINITY): Fault["isSurvived"] {
  return ({ exitCode, stderr, requests }) => exitCode === 1 && reason.test(stderr) && requests.length <= maxRequests;
}

export const ANY_REASON = /\w/;
