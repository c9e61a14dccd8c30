import type { ExtensionHost } from "../pi/resources.ts";
import { nearestLevel } from "../providers/reasoning.ts";
import { RunMeter } from "../telemetry/run-meter.ts";
import type { Session } from "./session.ts";

/** Starts a session's extensions. Each door says whether it can show dialogs, and how it reloads. */
export function startExtensions(
  session: Session,
  door: Pick<ExtensionHost, "hasWindow" | "reload" | "onLoaded">,
): Promise<void> {
  const { resources, requests } = session.parts;
  return resources.start({
    ...door,
    idle: () => session.activity.idle(),
    stop: () => void session.stop(),
    async compact() {
      await session.activity.idle();
      await session.compact();
    },
    async complete(prompt, signal) {
      const { connection } = await session.builtin.requireView(signal);
      const level = nearestLevel("off", connection.model.levels);
      const request = { purpose: "extension", prompt, level, signal, meter: new RunMeter() } as const;
      return (await requests.send(connection, request)).message;
    },
    onLoaded() {
      session.configure({});
      door.onLoaded();
    },
  });
}

/** With no dialogs. */
export function startUnattended(session: Session): Promise<void> {
  const reload = (): Promise<void> => session.activity.idle().then(() => session.parts.resources.reload());
  return startExtensions(session, { hasWindow: false, reload, onLoaded: () => {} });
}
