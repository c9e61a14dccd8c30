import { setTimeout as sleep } from "node:timers/promises";
import { type BirpcReturn, createBirpc } from "birpc";
import { BrowserWindow, dialog, MessageChannelMain, session, shell, type WebContents } from "electron";
import { type Handlers, validated } from "../runtime/protocol/calls.ts";
import { PORT_MESSAGE, WORKER_FAILED_MESSAGE } from "../runtime/protocol/channels.ts";
import {
  HOST_CALLS,
  type NETWORK_CALLS,
  type TeammateStream,
  type WindowMemory,
  type WorkerControl,
} from "../runtime/protocol/host.ts";
import type { Problem } from "../runtime/protocol/problems.ts";
import type { Credentials } from "./credentials.ts";
import { fileName } from "./file-name.ts";
import { type Forked, forkWorker } from "./fork-worker.ts";
import { log } from "./log.ts";

export interface Services {
  credentials: Credentials;
  /** Waits while the data is being moved or repaired. */
  dataFolder(): Promise<string>;
  onRemembered(): void;
  showSession(file: string, asker: WorkerHost): boolean;
  watchTeammate(watcher: WorkerHost, teammate: string | null): void;
}

/** A worker that ends this often within the span would only end again. */
const MAX_EXITS = 5;
const EXIT_SPAN_MS = 30_000;
const CLOSE_TIMEOUT_MS = 3000;

/** Chromium calls the SOCKS proxy of Windows' settings version 4, which undici lacks. Trying 5 beats going round it. */
const PROXY_SCHEMES: Record<string, string> = { PROXY: "http", HTTPS: "https", SOCKS: "socks5", SOCKS5: "socks5" };

/** Chromium answers in PAC form, such as "PROXY host:8080; DIRECT". */
async function systemProxyFor(url: string): Promise<string | null> {
  const [kind = "", address] = (await session.defaultSession.resolveProxy(url)).split(/[ ;]/);
  const scheme = PROXY_SCHEMES[kind];
  return scheme ? `${scheme}://${address}` : null;
}

export function networkCalls(credentials: Credentials): Handlers<typeof NETWORK_CALLS> {
  return {
    readCredential: async (url) => credentials.read(url),
    writeCredential: async ({ url, credential }) => credentials.write(url, credential),
    resolveProxy: systemProxyFor,
  };
}

/** Runs one window's worker, and starts it again on the same session when it dies. */
export class WorkerHost {
  memory: WindowMemory;
  readonly #page: WebContents;
  readonly #services: Services;
  #worker: (Forked & { rpc: BirpcReturn<WorkerControl, Handlers<typeof HOST_CALLS>> }) | undefined;
  #failure: Problem | undefined;
  #exits: number[] = [];
  #isClosing = false;

  constructor(page: WebContents, memory: WindowMemory, services: Services) {
    this.#page = page;
    this.memory = memory;
    this.#services = services;
    // Started with the page's own process, it would slow that down, and show its session no sooner.
    page.once("did-navigate", () => this.#worker || this.#isClosing || this.#start(false));
  }

  /** Joins the page and the worker directly, so that a stream never passes through main. */
  connect(): void {
    if (!this.#worker) {
      // Without a failure, a restart is under way and will connect.
      if (this.#failure) this.#page.send(WORKER_FAILED_MESSAGE, this.#failure);
      return;
    }
    const { port1, port2 } = new MessageChannelMain();
    this.#worker.process.postMessage(null, [port1]);
    this.#page.postMessage(PORT_MESSAGE, null, [port2]);
  }

  stream(stream: TeammateStream): void {
    void this.#worker?.rpc.stream(stream);
  }

  async close(): Promise<void> {
    this.#isClosing = true;
    await this.#end();
  }

  /** Resolves when the old worker has let go of its files. */
  async restart(): Promise<void> {
    await this.#end();
    if (this.#isClosing) return;
    this.#start(false);
    this.connect();
  }

  async #end(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    if (!worker) return;
    await Promise.race([worker.rpc.close().catch(() => {}), sleep(CLOSE_TIMEOUT_MS)]);
    worker.process.kill();
    await Promise.race([worker.exited, sleep(CLOSE_TIMEOUT_MS)]);
  }

  #start(restarted: boolean): void {
    const { process: child, exited } = forkWorker("worker.js", "Kochab worker");
    const rpc = createBirpc<WorkerControl, Handlers<typeof HOST_CALLS>>(this.#hostCalls(restarted), {
      post: (message) => child.postMessage(message),
      on: (listener) => child.on("message", listener),
      eventNames: ["stream"],
      timeout: -1,
    });
    this.#failure = undefined;
    this.#worker = { process: child, exited, rpc };
    child.once("exit", (code) => {
      rpc.$close();
      this.#services.watchTeammate(this, null);
      if (this.#worker?.process !== child) return;
      this.#worker = undefined;
      log(`worker ended: exit code ${code}`);
      this.#exits = [...this.#exits.filter((at) => at > Date.now() - EXIT_SPAN_MS), Date.now()];
      if (this.#exits.length < MAX_EXITS) this.#start(true);
      else this.#failure = { code: "workerFailed", params: { detail: `exit code ${code}` } };
      this.connect();
    });
  }

  #hostCalls(restarted: boolean): Handlers<typeof HOST_CALLS> {
    const { dataFolder, credentials, onRemembered, showSession, watchTeammate } = this.#services;
    return validated(HOST_CALLS, {
      start: async () => ({ dataFolder: await dataFolder(), memory: this.memory, restarted }),
      remember: async (memory) => {
        this.memory = memory;
        onRemembered();
      },
      showSession: async (file) => showSession(file, this),
      ...networkCalls(credentials),
      credentialsPersist: async () => credentials.persist,
      askWhereToSave: async (name) => {
        const window = BrowserWindow.fromWebContents(this.#page);
        const answer = window && (await dialog.showSaveDialog(window, { defaultPath: fileName(name) }));
        return answer?.canceled === false ? answer.filePath : null;
      },
      watchTeammate: async (teammate) => watchTeammate(this, teammate),
      openBrowser: (url) => shell.openExternal(url),
    });
  }
}
