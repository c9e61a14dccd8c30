import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { HeadlessWindow } from "./headless-window.ts";
import { type RigOptions, windowRig } from "./rig.ts";
import type { Reply } from "./scripted-server/index.ts";
import { seedTeam, type TeamSeed, whoAsks } from "./teams.ts";

type Line = Reply | (() => Promise<Reply>);

export const say = (text: string): Reply => ({ text });
export const call = (name: string, args: object): Reply => ({ calls: [{ name, args }] });
export const write = (path: string, content: string) => call("write", { path, content });
export const outsider = (code: string): TeamSeed["agents"][string] => ({
  runtime: { kind: "command", command: process.execPath, args: ["-e", `console.log("ok"); ${code}`] },
});
export const HANG: Reply = { text: "Working", end: "hang" };

/** Each agent says its own lines in order. */
export async function teamRig(lines: Record<string, Line[]>, seed: Partial<TeamSeed> = {}, options: RigOptions = {}) {
  const rig = await windowRig({
    ...options,
    script(request) {
      const line = lines[whoAsks(request)]?.shift() ?? { error: { status: 400, body: "Out of lines" } };
      return typeof line === "function" ? line() : line;
    },
  });
  const agents = { ...Object.fromEntries(Object.keys(lines).map((name) => [name, {}])), ...seed.agents };
  const team = seedTeam(rig.scratch.dataFolder, { ...seed, agents });
  await rig.window.configure({ team: team.id, agent: team.conductor });
  return {
    ...rig,
    asked: (name: string) => rig.server.requests.filter((request) => whoAsks(request) === name),
    read: (path: string) => readFileSync(join(rig.scratch.workspace, path), "utf8"),
  };
}

export const roundOf = (window: HeadlessWindow) => window.state.rounds.at(-1);
export const runOf = (window: HeadlessWindow, name: string) =>
  roundOf(window)?.runs.findLast(({ agent }) => agent === name);
export const after = (event: () => Promise<unknown>, reply: Reply) => () => event().then(() => reply);
