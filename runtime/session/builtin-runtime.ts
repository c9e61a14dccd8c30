import { isDeepStrictEqual } from "node:util";
import type { ModelRef } from "../protocol/models.ts";
import { ProblemError } from "../protocol/problems.ts";
import type { Connection } from "../providers/connection.ts";
import type { RunMeter } from "../telemetry/run-meter.ts";
import { ContextView } from "./context-view.ts";
import type { ModelAccess } from "./model-access.ts";
import type { SessionParts } from "./parts.ts";
import { needsPrefill, prefill } from "./prefill.ts";
import { requireVisionFor } from "./prompts.ts";
import { compactNow, requireRoomFor } from "./room.ts";
import type { TurnStart } from "./running-turn.ts";
import { Turn } from "./turn.ts";

/** Runs a session in Pi's loop, on the model that its settings name. */
export class BuiltinRuntime {
  /** Undefined until the model's server has answered. */
  view: ContextView | undefined;
  readonly #parts: SessionParts;
  readonly #models: ModelAccess;

  constructor(parts: SessionParts, models: ModelAccess) {
    this.#parts = parts;
    this.#models = models;
  }

  /** Throws where the prompt cannot be sent. `RoomMaker` sizes what Pi expands it to. */
  async prepare(start: TurnStart): Promise<Turn> {
    const { request, signal } = start;
    await this.#parts.resources.ready;
    const view = await this.#connect(signal);
    requireVisionFor(view.connection, request?.content ?? []);
    if (request) requireRoomFor(view, request);
    return new Turn(view, start);
  }

  async compact(signal: AbortSignal, meter: RunMeter): Promise<void> {
    meter.isCompacting = true;
    try {
      await compactNow(await this.#connect(signal), signal, meter);
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  /** Has a local server read changed history while the user is idle. */
  startPrefill(): void {
    const { view } = this;
    const { activity } = this.#parts;
    if (activity.isBusy || activity.isPrefilling || !view || !needsPrefill(view)) return;
    activity.startPrefill((signal) => prefill(view, signal));
  }

  /** Learns the model's window and levels ahead of the first turn, without loading it. */
  async lookAtModel(signal: AbortSignal): Promise<void> {
    const model = this.#model;
    const connection = model && (await this.#models.connect(model, { signal, load: false }));
    if (connection && !this.#parts.activity.isBusy && this.#model === model) this.#use(connection);
  }

  async requireView(signal: AbortSignal): Promise<ContextView> {
    if (!this.view) await this.lookAtModel(signal);
    if (!this.view) throw new ProblemError("noModel");
    return this.view;
  }

  /** Puts the settings in force, once nothing is running. A view of another model is dropped. */
  settle(): void {
    const [known, model] = [this.view?.connection, this.#model];
    this.view = undefined;
    if (known && known.endpoint.url === model?.url && known.model.id === model.id) this.#use(known);
    else this.#parts.settings.record();
  }

  get #model(): ModelRef | null {
    return this.#parts.persona.isOutside ? null : this.#parts.settings.current.model;
  }

  /** A local server is asked before each turn, for it may have been restarted with another model or window. */
  async #connect(signal: AbortSignal): Promise<ContextView> {
    const model = this.#model;
    if (!model) throw new ProblemError("noModel");
    const known = this.view?.connection;
    const isCurrent = known && !known.local && isDeepStrictEqual(known.endpoint, this.#models.endpointAt(model.url));
    const connection = isCurrent ? known : await this.#models.connect(model, { signal, load: true });
    connection.needsReasoning ||= known?.needsReasoning ?? false;
    return this.#use(connection);
  }

  #use(connection: Connection): ContextView {
    const { agent, settings } = this.#parts;
    const { chat, disabledTools } = settings.current;
    agent.configure(connection.model.id, (tool) => !chat && !disabledTools.includes(tool));
    this.view = new ContextView(this.#parts, connection, settings.current);
    settings.record();
    return this.view;
  }
}
