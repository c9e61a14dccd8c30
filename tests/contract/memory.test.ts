import { queryObjects } from "node:v8";
import { expect, test } from "vitest";
import { Session } from "../../runtime/session/session.ts";
import { windowRig } from "../support/rig.ts";
import { SETUPS } from "../support/scripted-server/setups.ts";

test.each(["openai-chat", "google"] as const)(
  "a stopped session can be collected once it is left: %s",
  async (protocol) => {
    const { window, scratch } = await windowRig({ ...SETUPS[protocol], script: [{ text: "Looking", end: "hang" }] });
    const sending = window.send({ text: "Go." });
    await window.until(() => window.state.run?.phase === "writing");
    await window.stop();
    await sending;
    await window.newSession({ workspace: scratch.workspace });
    await expect.poll(() => queryObjects(Session), { timeout: 10_000 }).toBe(1);
  },
);
