import { createBirpc } from "birpc";
import type { Handlers } from "../protocol/calls.ts";
import type { TEAMMATE_HOST_CALLS, TeammateControl } from "../protocol/host.ts";
import { EMPTY_STATE } from "../protocol/state.ts";
import { createFetch } from "../providers/network.ts";
import type { Session } from "../session/session.ts";
import { SessionWatch } from "../session/session-watch.ts";
import { work } from "../teammates/worker.ts";
import { keychainOf } from "./backend.ts";
import { Feed } from "./feed.ts";
import type { Port } from "./serve.ts";

/** Does one run of a teammate for main, which `parent` leads to. Its transcript is derived only while a window looks. */
export async function serveTeammate(parent: Port): Promise<void> {
  let open: { session: Session; watch: SessionWatch } | undefined;
  let isWatched = false;
  const feed = new Feed(() => ({
    state: { ...EMPTY_STATE, ...open?.watch.state, run: open?.session.activity.meter?.run ?? null },
    items: open?.watch.items ?? [],
  }));

  function setWatched(wanted: boolean): void {
    isWatched = wanted;
    feed.attach(isWatched && open ? (events) => void host.show(events) : undefined);
  }

  const host = createBirpc<Handlers<typeof TEAMMATE_HOST_CALLS>, TeammateControl>(
    { setWatched },
    {
      post: (message) => parent.postMessage(message),
      on: (listener) => parent.on("message", ({ data }) => listener(data)),
      timeout: -1,
    },
  );
  globalThis.fetch = createFetch((url) => host.resolveProxy(url));
  const { dataFolder, run, watched } = await host.start();
  setWatched(watched);

  await work({
    dataFolder,
    run,
    keychain: keychainOf(host),
    fetch: globalThis.fetch,
    onChange: feed.touch,
    onOpen(session) {
      open = { session, watch: new SessionWatch(session) };
      setWatched(isWatched);
    },
  });
}
