import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { requireFolder } from "../pi/session-file.ts";
import { Agent, freeName } from "../protocol/agents.ts";
import type { Handlers } from "../protocol/calls.ts";
import type { CommandInput, Commands } from "../protocol/commands.ts";
import { type Problem, ProblemError, refusalOf, toProblem } from "../protocol/problems.ts";
import type { TEAMMATE_COMMANDS } from "../protocol/teammate-commands.ts";
import type { Teammate } from "../protocol/teammates.ts";
import { identityOf, placements, setTarget, targetState } from "../sandbox/store.ts";
import { saveAgent, savedAgents } from "../storage/agents.ts";
import { change, watchTeammates } from "../teammates/bell.ts";
import { discardContainers } from "../teammates/containers.ts";
import { answerInbox, inboxItems } from "../teammates/inbox.ts";
import { readNotes, saveNotes } from "../teammates/notes.ts";
import { withdrawRefusals } from "../teammates/refusals.ts";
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
  teammateStatuses,
} from "../teammates/store.ts";
import type { Backend } from "./backend.ts";
import { TeammateVisit } from "./teammate-visit.ts";

const SHOWN_RUNS = 20;

type TurnCommands = Pick<Commands, "send" | "runCommand" | "retry" | "stop">;

/** `own` are the window's commands for its own session, which a visit takes over. */
export function teammateCommands(
  { window, host, db }: Backend,
  own: TurnCommands,
): Handlers<typeof TEAMMATE_COMMANDS> & TurnCommands {
  let revision = 0;
  let arriving: TeammateVisit | undefined;
  let published = Promise.resolve();

  function setVisit(visit: TeammateVisit | undefined): void {
    if (visit || window.visit) void host.watchTeammate(visit?.id ?? null);
    window.visit = visit;
    if (arriving === visit) arriving = undefined;
  }

  /** Opens a session that never gets a prompt, through which the Files panel reaches the teammate's workspace. */
  function enter(visit: TeammateVisit): Promise<void> {
    arriving = visit;
    return window.slot.open({ workspace: savedTeammate(db, visit.id).workspace }, targetKeyOf(visit.id));
  }

  /** Any window may have moved or removed the teammate, and its worker notes the hosts that were refused. */
  async function catchUp(visit: TeammateVisit, teammate: Teammate | undefined): Promise<void> {
    const { workspace, target } = window.session.parts;
    if (!teammate) return window.slot.open({ workspace });
    if (teammate.workspace !== workspace || target.isOutdated()) await enter(visit);
    await visit.refresh();
    if (window.visit === visit) window.show({ target: targetState(db, targetKeyOf(visit.id)) });
  }

  /** One at a time, so that an older reading never replaces a newer. */
  function publish(): Promise<void> {
    published = published
      .then(async () => {
        const list = teammateStatuses(db);
        const { visit, sessionIfOpen } = window;
        window.show({ teammates: { list, inbox: inboxItems(db), revision: ++revision } });
        if (visit && sessionIfOpen)
          await catchUp(
            visit,
            list.find(({ id }) => id === visit.id),
          );
      })
      .catch((error: unknown) => window.showProblem(toProblem(error)));
    return published;
  }

  /** A form shows its own refusal. */
  async function attempt(work: () => unknown): Promise<Problem | null> {
    const refusal = await refusalOf(work);
    await publish();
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

  try {
    const followTargets = (): void => withdrawRefusals(db);
    placements.on("change", followTargets);
    window.onClose(() => placements.off("change", followTargets));
    window.onClose(watchTeammates(db, publish));
  } catch (error) {
    // A system that is out of file watches must not cost the user the window.
    window.showProblem(toProblem(error));
  }
  window.onClose(() => published);
  window.events.on("opened", ({ parts }) =>
    setVisit([arriving, window.visit].find((visit) => visit && targetKeyOf(visit.id) === parts.target.key)),
  );
  window.events.on("teammateStreamed", ({ teammate, events }) => {
    if (teammate !== window.visit?.id) return;
    window.visit.follow(events);
    if (events) window.feed.touch();
    else void publish();
  });
  void publish();

  return {
    async visitTeammate({ id }) {
      const visit = new TeammateVisit(db, id);
      await visit.refresh();
      await enter(visit);
      await publish();
    },
    async showEarlierMessages() {
      window.visit?.wantEarlier();
      await publish();
    },
    async send(message) {
      if (!window.visit) return own.send(message);
      window.visit.send(message.text, Boolean(message.attachments?.length));
      await publish();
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
        await publish();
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
