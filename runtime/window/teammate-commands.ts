import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { requireFolder } from "../pi/session-file.ts";
import { Agent, freeName } from "../protocol/agents.ts";
import type { Handlers } from "../protocol/calls.ts";
import type { CommandInput, Commands } from "../protocol/commands.ts";
import { type Problem, ProblemError, refusalOf } from "../protocol/problems.ts";
import type { TEAMMATE_COMMANDS } from "../protocol/teammate-commands.ts";
import { identityOf, setTarget, targetState } from "../sandbox/store.ts";
import { saveAgent, savedAgents } from "../storage/agents.ts";
import { change } from "../teammates/bell.ts";
import { discardContainers } from "../teammates/containers.ts";
import { answerInbox } from "../teammates/inbox.ts";
import { readNotes, saveNotes } from "../teammates/notes.ts";
import { pauseRoutine, removeRoutine, runNow, savedRoutines, saveRoutine } from "../teammates/routines.ts";
import { runHistory, stopRun } from "../teammates/runs.ts";
import {
  folderOf,
  markRead,
  removeTeammate,
  requireRest,
  savedTeammate,
  savedTeammates,
  saveTeammate,
  targetKeyOf,
} from "../teammates/store.ts";
import type { Backend } from "./backend.ts";
import { TeammateWatch } from "./teammate-watch.ts";

const SHOWN_RUNS = 20;

type TurnCommands = Pick<Commands, "send" | "runCommand" | "retry" | "stop">;

/** `own` are the window's commands for its own session, which a visit takes over. */
export function teammateCommands(
  backend: Backend,
  own: TurnCommands,
): Handlers<typeof TEAMMATE_COMMANDS> & TurnCommands {
  const { window, db } = backend;
  const watch = new TeammateWatch(backend);

  /** A form shows its own refusal. */
  async function attempt(work: () => unknown): Promise<Problem | null> {
    const refusal = await refusalOf(work);
    await watch.publish();
    return refusal;
  }

  function newAgent(name: string): string {
    const { model, reasoning, mode } = window.settings;
    if (!model) throw new ProblemError("noModel");
    const agent = Agent.parse({ id: randomUUID(), name: freeName(name, savedAgents(db)), model, reasoning, mode });
    saveAgent(db, agent);
    return agent.id;
  }

  async function save({ agent, workspace: folder, target, ...rest }: CommandInput<"saveTeammate">): Promise<void> {
    const key = targetKeyOf(rest.id);
    const workspace = requireFolder(folder);
    const isMoved = identityOf(target) !== identityOf(targetState(db, key).target);
    if (isMoved) await (await import("../sandbox/targets.ts")).prepareTarget(db, key, target);
    change(db, () => {
      const teammate = { ...rest, workspace, agent: agent ?? newAgent(rest.name) };
      if (isMoved) requireRest(db, teammate);
      saveTeammate(db, teammate);
      setTarget(db, key, target);
    });
    window.show({ agents: savedAgents(db) });
  }

  return {
    visitTeammate: ({ id }) => watch.visit(id),
    async showEarlierMessages() {
      window.visit?.wantEarlier();
      await watch.publish();
    },
    async send(message) {
      if (!window.visit) return own.send(message);
      window.visit.send(message.text, Boolean(message.attachments?.length));
      await watch.publish();
      return { kept: true };
    },
    // An extension's command could begin a turn in the blank session.
    runCommand: async (command) => !window.visit && own.runCommand(command),
    retry: async () => (window.visit ? window.visit.retry() : own.retry()),
    stop: async () => (window.visit ? window.visit.stop() : own.stop()),
    stopTeammateRun: async ({ id }) => stopRun(db, id),
    markTeammateRead: async ({ id }) => markRead(db, id),

    saveTeammate: (draft) =>
      attempt(() =>
        save(draft).catch(async (error: unknown) => {
          // Nothing else would ever remove the container of one that was never made.
          if (!savedTeammates(db).some(({ id }) => id === draft.id)) await discardContainers(db, draft.id);
          throw error;
        }),
      ),
    removeTeammate: ({ id }) =>
      attempt(async () => {
        requireRest(db, savedTeammate(db, id));
        const left = await discardContainers(db, id);
        removeTeammate(db, id);
        await rm(folderOf(db, id), { recursive: true, force: true, maxRetries: 3 });
        // Leaving its conversation clears the window's problem.
        await watch.publish();
        if (left) window.showProblem(left);
      }),
    teammateTarget: async ({ id }) => targetState(db, targetKeyOf(id)),
    describeTeammate: async ({ id }) => ({
      notes: await readNotes(db, id),
      routines: savedRoutines(db, id).map((each) => ({ ...each, history: runHistory(db, id, each.id, SHOWN_RUNS) })),
    }),
    saveTeammateNotes: ({ id, text, was }) => attempt(() => saveNotes(db, id, text, was)),
    saveRoutine: (routine) => attempt(() => saveRoutine(db, routine)),
    removeRoutine: ({ id }) => attempt(() => removeRoutine(db, id)),
    pauseRoutine: ({ id, isPaused }) => attempt(() => pauseRoutine(db, id, isPaused)),
    runRoutineNow: ({ id }) => attempt(() => runNow(db, id)),
    answerInbox: (answer) => attempt(() => answerInbox(db, answer)),
  };
}
