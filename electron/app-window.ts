import { join } from "node:path";
import { BrowserWindow, dialog, type NativeImage, nativeImage } from "electron";
import type { WindowMemory } from "../runtime/protocol/host.ts";
import { log } from "./log.ts";
import type { Look } from "./look.ts";
import { showContextMenu } from "./menus.ts";
import { PAGE_URL } from "./page.ts";
import { onScreen, type SavedWindow } from "./saved-windows.ts";
import { tell } from "./tell.ts";
import { type Services, WorkerHost } from "./worker-host.ts";

export type Opening = Partial<SavedWindow> & { memory: WindowMemory };

/** One window, with a worker of its own. */
export class AppWindow {
  readonly window: BrowserWindow;
  readonly worker: WorkerHost;
  isRunning = false;
  readonly #look: Look;

  constructor({ memory, bounds, maximized }: Opening, services: Services, look: Look) {
    this.#look = look;
    this.window = new BrowserWindow({
      title: "Kochab",
      ...(bounds ? onScreen(bounds) : { width: 1200, height: 820 }),
      minWidth: 800,
      minHeight: 600,
      // Alt shows it.
      autoHideMenuBar: true,
      // The page's own background, so that nothing flashes while it loads.
      backgroundColor: look.background,
      webPreferences: {
        preload: join(import.meta.dirname, "preload.cjs"),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
        zoomFactor: look.preferences.zoom,
      },
    });
    if (maximized) this.window.maximize();
    const page = this.window.webContents;
    this.worker = new WorkerHost(page, memory, services);
    page.on("context-menu", (_event, target) => showContextMenu(this.window, target, look.words));
    // The worker holds all state, so a page that crashed only has to load again.
    page.on("render-process-gone", (_event, { reason }) => {
      log(`page ended: ${reason}`);
      if (reason === "clean-exit" || reason === "launch-failed") return;
      // A reload from inside this event crashes the main process.
      setImmediate(() => page.isDestroyed() || page.reload());
    });
    // Elsewhere the executable has it. Decoding it must not hold up the page.
    const icon = (): NativeImage =>
      nativeImage.createFromPath(join(import.meta.dirname, "icon.png")).resize({ width: 256 });
    if (process.platform === "linux") this.window.once("ready-to-show", () => this.window.setIcon(icon()));
    void this.window.loadURL(PAGE_URL);
  }

  get saved(): SavedWindow {
    return { memory: this.worker.memory, bounds: this.window.getNormalBounds(), maximized: this.window.isMaximized() };
  }

  bringForward(): void {
    if (this.window.isDestroyed()) return;
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
  }

  /** Runs one of the page's actions, once the page is there. */
  run(id: string): void {
    const page = this.window.webContents;
    const send = (): void => tell(this.window, { kind: "action", id });
    if (page.isLoading()) page.once("did-finish-load", send);
    else send();
  }

  /** Asks whether the running turn may be stopped. */
  async mayStop(answer: "stopAndClose" | "stopAndQuit"): Promise<boolean> {
    const { native } = this.#look.words;
    this.bringForward();
    const { response } = await dialog.showMessageBox(this.window, {
      type: "question",
      title: "Kochab",
      message: native.stillRunning,
      detail: native.stillRunningDetail,
      buttons: [native[answer], native.keepRunning],
      defaultId: 1,
      cancelId: 1,
      noLink: true,
    });
    return response === 0;
  }
}
