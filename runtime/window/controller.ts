import { EventEmitter } from "node:events";
import { isDeepStrictEqual } from "node:util";
import type { McpServers } from "../mcp/servers.ts";
import { trustOf } from "../pi/trust.ts";
import type { ApprovalRequest } from "../protocol/approvals.ts";
import type { TeammateStream } from "../protocol/host.ts";
import { type Problem, ProblemError } from "../protocol/problems.ts";
import { DEFAULT_SETTINGS, type SessionSettings, StoredSettings } from "../protocol/settings.ts";
import { EMPTY_STATE, type WindowState } from "../protocol/state.ts";
import type { ModelAccess } from "../session/model-access.ts";
import { Questions } from "../session/questions.ts";
import type { Session, TurnResult } from "../session/session.ts";
import type { Db } from "../storage/database.ts";
import { rememberProject } from "../storage/projects.ts";
import { readSetting, writeSetting } from "../storage/settings.ts";
import type { Decision } from "../tools/approval-gate.ts";
import { BackgroundJobs } from "../tools/shell/background-jobs.ts";
import { Feed } from "./feed.ts";
import { SessionSlot } from "./session-slot.ts";
import { sessionState } from "./session-state.ts";
import type { TeammateVisit } from "./teammate-visit.ts";

interface ControllerOptions {
  dataFolder: string;
  db: Db;
  models: ModelAccess;
  mcp: McpServers;
  showSession(file: string): Promise<boolean>;
}

const LOOK_TIMEOUT_MS = 15_000;

/** What one window shows, and what it does around its session's turns. */
export class WindowController {
  /** While it lasts, a teammate's conversation covers the window's own, which is blank. */
  visit: TeammateVisit | undefined;
  /** The latest search for servers, which gives a window that has no model its first. */
  serverSearch: Promise<unknown> | undefined;
  readonly feed = new Feed(() => {
    const cover = this.visit?.cover;
    return { state: { ...this.#state(), ...cover?.state }, items: cover?.items ?? this.slot.held?.watch.items ?? [] };
  });
  /** A team's members may ask at once. */
  readonly approvals = new Questions<ApprovalRequest, Decision>({ decision: "deny" }, this.feed.touch);
  /** They outlast a session: a dev server keeps running when a new one is begun. */
  readonly jobs = new BackgroundJobs(this.feed.touch);
  readonly events = new EventEmitter<{
    opened: [Session];
    changed: [];
    turnEnded: [TurnResult];
    teammateStreamed: [TeammateStream];
  }>();
  readonly slot: SessionSlot;
  readonly #db: Db;
  readonly #closers: (() => unknown)[] = [() => this.jobs.stopAll()];
  /** The part of the state that does not come from the session. */
  #shown = EMPTY_STATE;

  constructor({ showSession, ...services }: ControllerOptions) {
    this.#db = services.db;
    this.slot = new SessionSlot(readSetting(this.#db, "sessionDefaults", StoredSettings) ?? DEFAULT_SETTINGS, {
      lent: {
        ...services,
        jobs: this.jobs,
        approve: ({ id, ...request }, signal) =>
          this.approvals.ask({ ...request, id: this.slot.held?.watch.itemIdOf(id) ?? id }, signal),
        runExtensionTurn: (turn) => this.runTurn(turn),
        onChange: () => this.#changed(),
      },
      showSession,
      onOpened: (session) => this.#opened(session),
    });
  }

  get session(): Session {
    if (!this.slot.held) throw new ProblemError("noWorkspace");
    return this.slot.held.session;
  }

  get sessionIfOpen(): Session | undefined {
    return this.slot.held?.session;
  }

  get settings(): SessionSettings {
    return this.slot.settings;
  }

  show(changes: Partial<WindowState>): void {
    this.#shown = { ...this.#shown, ...changes };
    this.feed.touch();
  }

  showProblem(problem: Problem | null): void {
    this.show({ problem });
  }

  /** The window's closing waits for `end`. */
  onClose(end: () => unknown): void {
    this.#closers.push(end);
  }

  configure(changes: Partial<SessionSettings>): void {
    const { model } = this.settings;
    this.slot.configure(changes);
    // Full access is given to one window until it closes.
    const approval = this.settings.approval === "full" ? undefined : this.settings.approval;
    writeSetting(this.#db, "sessionDefaults", { ...this.settings, approval });
    if (isDeepStrictEqual(model, this.settings.model)) this.sessionIfOpen?.builtin.startPrefill();
    else this.lookAtModel();
    this.#changed();
  }

  /** In the background. A server that is down is reported when a prompt needs it. */
  lookAtModel(): void {
    void this.sessionIfOpen?.builtin.lookAtModel(AbortSignal.timeout(LOOK_TIMEOUT_MS)).catch(() => {});
  }

  async runTurn(turn: (session: Session) => Promise<TurnResult>): Promise<TurnResult> {
    if (!this.settings.model) await this.serverSearch;
    await this.slot.ready();
    // Another window may have changed them.
    const { workspace, trust, target } = this.session.parts;
    if (trustOf(workspace) !== trust || target.isOutdated()) await this.slot.reopen();
    const { session } = this;
    this.showProblem(null);
    const result = await turn(session);
    if (result.problem && !result.kept) this.showProblem(result.problem);
    if (result.outcome === "answered") session.builtin.startPrefill();
    // The model may have been changed while the turn ran.
    if (!session.builtin.view) this.lookAtModel();
    this.events.emit("turnEnded", result);
    return result;
  }

  async close(): Promise<void> {
    await this.slot.ready();
    await Promise.all([this.sessionIfOpen?.close(), ...this.#closers.map((end) => end())]);
  }

  #opened(session: Session): void {
    rememberProject(this.#db, session.workspace);
    this.showProblem(null);
    this.#changed();
    this.lookAtModel();
    this.events.emit("opened", session);
  }

  #changed(): void {
    this.feed.touch();
    this.events.emit("changed");
  }

  #state(): WindowState {
    const { held } = this.slot;
    return {
      ...this.#shown,
      ...(held && sessionState(held.session, held.watch)),
      settings: this.settings,
      jobs: this.jobs.list(),
      approval: this.approvals.first,
    };
  }
}
