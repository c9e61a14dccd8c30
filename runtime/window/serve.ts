import { createBirpc } from "birpc";
import type { Commands } from "../protocol/commands.ts";
import type { WorkerControl } from "../protocol/host.ts";
import { toProblem } from "../protocol/problems.ts";
import type { WindowEvent } from "../protocol/state.ts";
import { createFetch } from "../providers/network.ts";
import type { Host } from "./backend.ts";
import { startBackend } from "./commands.ts";

/** Electron's ports, as far as the worker uses them. */
export interface Port {
  postMessage(message: unknown): void;
  on(event: "message", listener: (message: { data: unknown; ports: Port[] }) => void): void;
  start(): void;
}

/** Serves one window: `parent` leads to main, which hands over a port to the page each time the page loads. */
export function serveWindow(parent: Port): void {
  const control: WorkerControl = {
    async close() {
      const started = await backend;
      if ("window" in started) await started.window.close();
    },
    async stream(stream) {
      const started = await backend;
      if ("window" in started) started.window.events.emit("teammateStreamed", stream);
    },
  };
  const host = createBirpc<Host, WorkerControl>(control, {
    post: (message) => parent.postMessage(message),
    on: (listener) => parent.on("message", ({ data, ports: [page] }) => (page ? void attach(page) : listener(data))),
    timeout: -1,
  });
  // Pi's sign-in flows and extensions use the global one.
  globalThis.fetch = createFetch((url) => host.resolveProxy(url));
  // A backend that cannot start would fail again after a restart, so the worker stays to tell the page why.
  const backend = startBackend(host, globalThis.fetch).catch(toProblem);

  async function attach(port: Port): Promise<void> {
    const started = await backend;
    createBirpc<object, Partial<Commands>>("window" in started ? started.commands : {}, {
      post: (message) => port.postMessage(message),
      on: (listener) => port.on("message", ({ data }) => listener(data)),
    });
    port.start();
    const send = (events: WindowEvent[]): void => {
      // Events go beside birpc's messages, as a list. Most are a few characters, which go as they are.
      const last = events.at(-1);
      const messages = last?.type === "delta" ? [events.slice(0, -1), last.text] : [events];
      for (const message of messages) if (message.length > 0) port.postMessage(message);
    };
    if ("window" in started) started.window.feed.attach(send);
    else send([{ type: "state", state: { problem: started } }]);
  }
}
