import { expect, it, onTestFinished } from "vitest";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { serverAndProject } from "../support/rig.ts";

it("holds a new user's first prompt until the search for servers has ended", async () => {
  const { server, scratch } = await serverAndProject({ flavour: "llamacpp", script: () => ({ text: "Done." }) });
  const window = await openHeadlessWindow({ ...scratch, env: { ...scratch.env, KOCHAB_DISCOVERY: server.url } });
  onTestFinished(window.close);
  const [, sent] = await Promise.all([window.listServers(), window.send({ text: "Fix the test" })]);
  expect(sent).toEqual({ kept: true });
  expect(server.requests[0].messages[0].text).toBe("Fix the test");
});
