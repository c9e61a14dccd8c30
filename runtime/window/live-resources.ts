import { isAbsolute } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ExtensionUi } from "../pi/extension-ui.ts";
import { listResources } from "../pi/resource-list.ts";
import { resourcePlaces } from "../pi/resource-places.ts";
import { trustOf } from "../pi/trust.ts";
import { toProblem } from "../protocol/problems.ts";
import { watchPlaces } from "../resources/watch.ts";
import { startExtensions } from "../session/extension-host.ts";
import type { Session } from "../session/session.ts";
import { contains } from "../tools/paths.ts";
import type { WindowController } from "./controller.ts";

/** Keeps the resources of a window's session true to their files, and shows what its extensions show. */
export class LiveResources {
  readonly #window: WindowController;
  #watching: { places: string[]; close(): Promise<void> } | undefined;
  #waiting: Promise<void> | undefined;
  #shown: ExtensionUi | undefined;
  #loads = 0;
  #isClosed = false;

  constructor(window: WindowController) {
    this.#window = window;
    window.events.on("opened", (session) => this.#start(session));
    window.onClose(() => {
      this.#isClosed = true;
      this.#shown?.close();
      return this.#watching?.close();
    });
  }

  /** As soon as nothing is running. */
  reload(): Promise<void> {
    this.#waiting ??= this.#whenIdle();
    return this.#waiting;
  }

  async #whenIdle(): Promise<void> {
    const window = this.#window;
    // Lets `reload` store this promise before it is cleared below.
    await Promise.resolve();
    while (window.sessionIfOpen?.activity.isBusy) {
      window.show({ reloadWaits: true });
      await window.session.activity.idle();
    }
    this.#waiting = undefined;
    window.show({ reloadWaits: false });
    if (!window.sessionIfOpen || this.#isClosed) return;
    const { workspace, parts } = window.session;
    try {
      // A project's first `.pi` folder raises the question of trust.
      await (trustOf(workspace) === parts.trust ? parts.resources.reload() : window.slot.reopen());
    } catch (error) {
      window.showProblem(toProblem(error));
    }
  }

  #start(session: Session): void {
    const window = this.#window;
    const { ui } = session.parts.resources;
    this.#shown?.close();
    this.#shown = ui;
    ui.onChange = () => window.show({ extensions: ui.display });
    ui.onChange();
    void startExtensions(session, {
      hasWindow: true,
      reload: () => this.reload(),
      onLoaded: () => {
        if (this.#isClosed || this.#shown !== ui) return;
        window.show({ resourceLoads: ++this.#loads });
        session.builtin.startPrefill();
        this.#watch(session);
      },
    });
  }

  #watch({ workspace, parts }: Session): void {
    const usual = resourcePlaces(workspace);
    const elsewhere = listResources(parts.resources, [])
      .map(({ path }) => path)
      .filter((path) => isAbsolute(path) && !usual.some((place) => contains(place, path)));
    const places = [...usual, ...elsewhere];
    if (isDeepStrictEqual(places, this.#watching?.places)) return;
    void this.#watching?.close();
    this.#watching = { places, ...watchPlaces(places, () => void this.#onFilesChanged()) };
  }

  /** An extension's command may write a resource, and then go on or ask a question. */
  async #onFilesChanged(): Promise<void> {
    await this.#window.sessionIfOpen?.parts.resources.idle();
    await this.reload();
  }
}
