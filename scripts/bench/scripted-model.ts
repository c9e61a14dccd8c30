import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Conversation, Reply } from "../../tests/support/scripted-server/types.ts";
import { type Language, thinking } from "./material.ts";

type Edit = { kind: "edit"; path: string; oldText: string; newText: string };

export type Step =
  | { kind: "read"; path: string }
  /** `lastLine` is how the model knows that it has seen the outcome. */
  | { kind: "run"; command: string; lastLine: string }
  | Edit
  /** Any other call, chosen on seeing the request. */
  | { kind: "call"; choose(request: Conversation): Call | undefined };

export interface Task {
  prompt: string;
  steps: Step[];
  answer: string;
}

export type Purpose = "work" | "summary" | "prefill";
export type Call = { name: string; args: object };
type Request = Conversation & { maxTokens: number | undefined };

/** Yields replies, and is given the request that follows each. */
type Plan<Result> = Generator<Reply, Result, Conversation>;

const PREFILL_MAX_TOKENS = 2;
const MAX_TRIES = 3;
const GIVING_UP = "My calls keep coming to nothing, so I am stopping here.";

/** As a small model writes it: plausible, and without the facts that a session plants. */
const SUMMARY = `## Goal
The user is going through the project one module at a time, and wants each brought up to date and checked.

## Constraints & Preferences
- Keep every edit small and in the style of the code around it.
- Read a module in full before touching it, and report briefly afterwards.

## Progress
### Done
- [x] Read several modules from start to end. They follow one pattern: small exported functions that filter a list, compare it with a maximum from the options, and map what is left.
- [x] Ran the checks for those modules and looked through their output, which is long and mostly routine.
- [x] Raised the revision constant in each module that was finished.

### In Progress
- [ ] The module named in the latest request. Part of the work on it may be done already.

## Key Decisions
- **No refactoring**: the functions look alike, but merging them was not asked for.
- **One module at a time**: it keeps each result easy to review.

## Next Steps
1. Finish reading the current module, if any of it is left.
2. Run its checks and look at the result.
3. Make the edit, then answer the user.

## Critical Context
- Each module has one revision constant near its middle, and that line is unique in the file.
- The checks print thousands of lines, so their output may be shortened.`;

const Parameters = z.object({ properties: z.record(z.string(), z.unknown()) });

function toolTaking({ tools }: Conversation, parameter: string): string | undefined {
  return tools.find(({ parameters }) => parameter in Parameters.parse(parameters).properties)?.name;
}

/** Under the name that the agent gives its shell. */
export function shellCall(request: Conversation, command: string): Call {
  return { name: toolTaking(request, "command") ?? "", args: { command } };
}

/** In the form that the agent's edit takes. */
export function editCall(request: Conversation, { path, oldText, newText }: Omit<Edit, "kind">): Call {
  const change = toolTaking(request, "edits") ? { edits: [{ oldText, newText }] } : { oldText, newText };
  return { name: "edit", args: { path, ...change } };
}

function resultsOf({ messages }: Conversation): Conversation["messages"] {
  return messages.filter(({ role }) => role === "tool");
}

/** How many of a file's lines are known after this text, given `known` before. A hint counts only if it is true. */
function linesKnownAfter(text: string, lines: readonly string[], known: number): number {
  const hint = text.match(/offset=(\d+)/)?.[1];
  const page = lines.slice(known, hint ? Number(hint) - 1 : undefined);
  let at = 0;
  for (const line of page) {
    at = text.indexOf(line, at);
    if (at < 0) return known;
    at += line.length;
  }
  return known + page.length;
}

/**
 * The one model that every agent is given. It keeps its own place, so that forgetting costs an agent nothing,
 * but it goes on only once a request has really shown it a result, so that holding one back saves nothing.
 */
export class ScriptedModel {
  readonly #language: Language;
  #workspace = "";
  #prompt = "";
  #plan: Plan<never> | undefined;
  #start: ((request: Conversation) => Plan<never>) | undefined;
  #replies = 0;

  constructor(language: Language = "en") {
    this.#language = language;
  }

  begin(task: Task, workspace: string): void {
    this.#workspace = workspace;
    this.#prompt = task.prompt;
    this.#plan = undefined;
    this.#start = (request) => this.#perform(task, request);
  }

  /** For a request of the current task. */
  purposeOf({ maxTokens, messages }: Request): Purpose {
    if (maxTokens === PREFILL_MAX_TOKENS) return "prefill";
    const last = messages.at(-1);
    const asksForNotes = last?.role === "user" && !last.text.endsWith(this.#prompt) && /summar|notes/i.test(last.text);
    return asksForNotes ? "summary" : "work";
  }

  readonly reply = (request: Request): Reply => {
    const purpose = this.purposeOf(request);
    if (purpose === "prefill") return { text: "OK" };
    if (purpose === "summary") return { thinking: thinking(0, this.#language), text: SUMMARY };
    this.#plan ??= this.#start?.(request);
    return { thinking: thinking(++this.#replies, this.#language), ...this.#plan?.next(request).value };
  };

  *#perform({ steps, answer }: Task, first: Conversation): Plan<never> {
    let request: Conversation | undefined = first;
    for (const step of steps) request &&= yield* this.#take(step, request);
    while (true) yield { text: request ? answer : GIVING_UP };
  }

  /** Gives the request that showed the step to be done. */
  *#take(step: Step, request: Conversation): Plan<Conversation | undefined> {
    switch (step.kind) {
      case "read":
        return yield* this.#readWhole(step.path);
      case "run": {
        const call = shellCall(request, step.command);
        return yield* this.#insist(call, (next) => resultsOf(next).at(-1)?.text.includes(step.lastLine) ?? false);
      }
      case "edit":
        return yield* this.#insist(editCall(request, step), () => this.#textOf(step.path).includes(step.newText));
      case "call": {
        const call = step.choose(request);
        return call ? yield { calls: [call] } : request;
      }
    }
  }

  *#readWhole(path: string): Plan<Conversation | undefined> {
    const lines = this.#textOf(path).trimEnd().split("\n");
    let known = 0;
    // An earlier result will do, for an agent may point to it instead of sending a page twice.
    const learnsMore = (next: Conversation): boolean => {
      const before = known;
      known = Math.max(before, ...resultsOf(next).map(({ text }) => linesKnownAfter(text, lines, before)));
      return known > before;
    };
    while (true) {
      const args = { path, ...(known > 0 && { offset: known + 1 }) };
      const request = yield* this.#insist({ name: "read", args }, learnsMore);
      if (!request || known === lines.length) return request;
    }
  }

  *#insist(call: Call, hasWorked: (next: Conversation) => boolean): Plan<Conversation | undefined> {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const next = yield { calls: [call] };
      if (hasWorked(next)) return next;
    }
    return undefined;
  }

  #textOf(path: string): string {
    return readFileSync(join(this.#workspace, path), "utf8");
  }
}
