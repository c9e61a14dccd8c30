import type { AttachedBlock } from "../context/attachments.ts";
import { userMessage } from "../context/history.ts";
import type { PiAgent } from "../pi/agent.ts";
import type { SessionSource } from "../pi/session-file.ts";
import { ProblemError } from "../protocol/problems.ts";
import type { SessionSettings } from "../protocol/settings.ts";
import type { Activity } from "./activity.ts";
import { BuiltinRuntime } from "./builtin-runtime.ts";
import { ExtensionTurns } from "./extension-turns.ts";
import type { Journal } from "./journal.ts";
import type { ModelAccess } from "./model-access.ts";
import { openParts, type SessionParts, type Surroundings } from "./parts.ts";
import type { Rewinder } from "./rewind.ts";
import type { TurnResult } from "./running-turn.ts";
import { TurnRunner } from "./turn-runner.ts";

export interface SessionOptions extends Surroundings {
  source: SessionSource;
  /** Chooses the settings, given those that the session was last used with. */
  settings(stored: SessionSettings | undefined): SessionSettings;
  models: ModelAccess;
  /** Lets a window treat a turn that an extension asks for as it does the user's. */
  runExtensionTurn?(turn: () => Promise<TurnResult>): Promise<TurnResult>;
}

export type { TurnResult };

/** One conversation in one folder. The window and the command line are two doors to this class. */
export class Session {
  readonly parts: SessionParts;
  readonly options: SessionOptions;
  readonly builtin: BuiltinRuntime;
  readonly #runner: TurnRunner;
  readonly #extensions: ExtensionTurns;

  static async open(options: SessionOptions): Promise<Session> {
    return new Session(await openParts(options), options);
  }

  private constructor(parts: SessionParts, options: SessionOptions) {
    this.parts = parts;
    this.options = options;
    this.builtin = new BuiltinRuntime(parts, options.models);
    this.#runner = new TurnRunner(parts, options, this.builtin);
    this.#extensions = new ExtensionTurns(parts, options, this.#runner);
    parts.activity.onEnded = () => {
      parts.requests.forgetRefusal();
      this.builtin.settle();
    };
  }

  get workspace(): string {
    return this.parts.workspace;
  }

  get journal(): Journal {
    return this.parts.journal;
  }

  get agent(): PiAgent {
    return this.parts.agent;
  }

  get activity(): Activity {
    return this.parts.activity;
  }

  get settings(): SessionSettings {
    return this.parts.settings.current;
  }

  get isOutside(): boolean {
    return this.parts.persona.isOutside;
  }

  /** A turn in progress keeps the settings that it began with. */
  configure(changes: Partial<SessionSettings>): void {
    this.parts.settings.current = { ...this.settings, ...changes };
    this.parts.persona.claim();
    if (!this.activity.isBusy) this.builtin.settle();
  }

  /** `branchOff` runs once the prompt is known to fit. One that is taken back returns to the branch before it. */
  send(text: string, attached: readonly AttachedBlock[] = [], branchOff?: () => void): Promise<TurnResult> {
    const { input } = this.agent;
    if (input.isCommand(text)) return this.#extensions.runCommand(text);
    const request = userMessage(text);
    request.content.push(...attached);
    return this.#runner.run({ begin: () => input.prompt(text, attached), request, branchOff });
  }

  /** Goes on with a turn that failed or was interrupted. */
  retry(): Promise<TurnResult> {
    return this.#runner.run({ begin: () => this.agent.input.resume() });
  }

  async compact(): Promise<void> {
    if (this.isOutside) throw new ProblemError("runtimeOwnContext");
    return this.activity.run((signal, meter) => this.builtin.compact(signal, meter));
  }

  /** Never beside a turn, whose own changes it would cross. */
  restore<Result>(work: (rewinder: Rewinder) => Promise<Result>): Promise<Result> {
    return this.activity.run(async (_signal, meter) => {
      meter.phase = "restoring";
      const outcome = await work(this.parts.rewinder);
      this.parts.seenFiles.clear();
      this.agent.refresh();
      return outcome;
    });
  }

  /** Keeps the session busy with work that is no turn of its own. */
  hold<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    return this.activity.run((signal, meter) => {
      meter.phase = "tool";
      return work(signal);
    });
  }

  /** Resolves once the socket is closed and the running command has ended. */
  stop(): Promise<void> {
    this.parts.resources.interrupt();
    return this.activity.stop();
  }

  async close(): Promise<void> {
    this.#extensions.close();
    await this.stop();
    await this.#runner.close();
    await this.parts.close();
  }
}
