import pLimit from "p-limit";
import { toProblem } from "../protocol/problems.ts";
import type { Teammate } from "../protocol/teammates.ts";
import { placements, targetState } from "../sandbox/store.ts";
import { watchTeammates } from "../teammates/bell.ts";
import { inboxItems } from "../teammates/inbox.ts";
import { withdrawRefusals } from "../teammates/refusals.ts";
import { savedTeammate, targetKeyOf, teammateStatuses } from "../teammates/store.ts";
import type { Backend } from "./backend.ts";
import { TeammateVisit } from "./teammate-visit.ts";

/** Keeps a window true to the teammates, whom other processes run and change: their list, the inbox, and a visit. */
export class TeammateWatch {
  readonly #backend: Backend;
  /** So that an older reading never replaces a newer. */
  readonly #inOrder = pLimit(1);
  #revision = 0;
  #arriving: TeammateVisit | undefined;

  constructor(backend: Backend) {
    const { window, db } = backend;
    this.#backend = backend;
    try {
      const followTargets = (): void => withdrawRefusals(db);
      placements.on("change", followTargets);
      window.onClose(() => placements.off("change", followTargets));
      window.onClose(watchTeammates(db, () => this.publish()));
    } catch (error) {
      // A system that is out of file watches must not cost the user the window.
      window.showProblem(toProblem(error));
    }
    window.onClose(() => this.#inOrder(() => {}));
    window.events.on("opened", ({ parts }) => this.#opened(parts.target.key));
    window.events.on("teammateStreamed", ({ teammate, events }) => {
      if (teammate !== window.visit?.id) return;
      window.visit.follow(events);
      if (events) window.feed.touch();
      else void this.publish();
    });
    void this.publish();
  }

  async visit(id: string): Promise<void> {
    const visit = new TeammateVisit(this.#backend.db, id);
    await visit.refresh();
    await this.#enter(visit);
    await this.publish();
  }

  publish(): Promise<void> {
    const { window, db } = this.#backend;
    return this.#inOrder(async () => {
      const list = teammateStatuses(db);
      const { visit, sessionIfOpen } = window;
      window.show({ teammates: { list, inbox: inboxItems(db), revision: ++this.#revision } });
      const visited = list.find(({ id }) => id === visit?.id);
      if (visit && sessionIfOpen) await this.#catchUp(visit, visited);
    }).catch((error: unknown) => window.showProblem(toProblem(error)));
  }

  /** Opens a session that never gets a prompt, through which the Files panel reaches the teammate's workspace. */
  #enter(visit: TeammateVisit): Promise<void> {
    const { window, db } = this.#backend;
    this.#arriving = visit;
    return window.slot.open({ workspace: savedTeammate(db, visit.id).workspace }, targetKeyOf(visit.id));
  }

  /** A session on any other target ends the visit. */
  #opened(targetKey: string): void {
    const { window, host } = this.#backend;
    const visit = [this.#arriving, window.visit].find((each) => each && targetKeyOf(each.id) === targetKey);
    if (visit || window.visit) void host.watchTeammate(visit?.id ?? null);
    window.visit = visit;
    if (this.#arriving === visit) this.#arriving = undefined;
  }

  /** Any window may have moved or removed the teammate, and its worker notes the hosts that were refused. */
  async #catchUp(visit: TeammateVisit, teammate: Teammate | undefined): Promise<void> {
    const { window, db } = this.#backend;
    const { workspace, target } = window.session.parts;
    if (!teammate) return window.slot.open({ workspace });
    if (teammate.workspace !== workspace || target.isOutdated()) await this.#enter(visit);
    await visit.refresh();
    if (window.visit === visit) window.show({ target: targetState(db, targetKeyOf(visit.id)) });
  }
}
