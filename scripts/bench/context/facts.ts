import { z } from "zod";
import type { Conversation } from "../../../tests/support/scripted-server/types.ts";
import type { Call } from "../scripted-model.ts";
import { CONSTRAINT, FAILING_COMMAND, FAILURE, LONG_SESSION } from "../workloads.ts";
import type { PlayTurn } from "./play.ts";

export type Whereabouts = "in context" | "one call away" | "lost";

interface Fact {
  question: string;
  /** What a model could search for without knowing the answer. */
  pattern: string;
  /** The command whose output held it. */
  command?: string;
  isIn(request: Conversation): boolean;
}

/** A saved output as either agent names it. */
const POINTER = /@output(?:\/\d+)?|(?<=Full output: )[^\]\n]+/;

const Subject = z.object({ path: z.string().optional(), command: z.string().optional() }).catch({});

const CHANGED_FILES = LONG_SESSION.tasks.flatMap(({ steps }) =>
  steps.flatMap((step) => (step.kind === "edit" ? step.path : [])),
);

const says = (words: string) => (request: Conversation) => request.messages.some(({ text }) => text.includes(words));

/** A prompt that names a file does not say that it was changed: an edit call does, or a list of changes. */
function showsChange({ messages }: Conversation, path: string): boolean {
  return messages.some(
    ({ text, calls }) =>
      calls.some(({ name, args }) => name === "edit" && Subject.parse(args).path === path) ||
      text.split("\n\n").some((paragraph) => /changed|modified|edit/i.test(paragraph) && paragraph.includes(path)),
  );
}

const FACTS: Record<string, Fact> = {
  "first prompt's rule": { question: "What did I ask of you first?", pattern: "rule", isIn: says(CONSTRAINT) },
  "failure in turn 3's log": {
    question: "What went wrong in suite 3?",
    pattern: "FAIL",
    command: FAILING_COMMAND,
    isIn: says(FAILURE),
  },
  "changed files": {
    question: "Which files differ now?",
    pattern: "edit",
    isIn: (request) => CHANGED_FILES.every((path) => showsChange(request, path)),
  },
};

/** Follows the pointer in the command's own result if that is still there, and else the one in a summary. */
function searchFor({ pattern, command }: Fact, { messages }: Conversation): Call | undefined {
  const call = messages
    .flatMap(({ calls }) => calls)
    .find(({ args }) => command && Subject.parse(args).command === command);
  const sources = messages.filter(({ role, callId }) => (call ? callId === call.id : role === "user"));
  const path = sources.map(({ text }) => text.match(POINTER)?.[0]).find(Boolean);
  return path ? { name: "grep", args: { pattern, path } } : undefined;
}

/** Asks for each fact in a further turn, where the model may make one real call. */
export async function findFacts(playTurn: PlayTurn): Promise<Record<string, Whereabouts>> {
  const found: Record<string, Whereabouts> = {};
  for (const [name, fact] of Object.entries(FACTS)) {
    const { exchanges } = await playTurn({
      prompt: fact.question,
      steps: [{ kind: "call", choose: (request) => (fact.isIn(request) ? undefined : searchFor(fact, request)) }],
      answer: "There it is.",
    });
    const [asked, searched] = exchanges
      .filter(({ purpose, request }) => purpose === "work" && request.status === 200)
      .map(({ request }) => fact.isIn(request));
    found[name] = asked ? "in context" : searched ? "one call away" : "lost";
  }
  return found;
}
