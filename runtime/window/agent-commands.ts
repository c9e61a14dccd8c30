import { listedSession } from "../library/catalog.ts";
import { type AGENT_COMMANDS, type Agent, settingsOf } from "../protocol/agents.ts";
import type { Handlers } from "../protocol/calls.ts";
import { ProblemError, refusalOf } from "../protocol/problems.ts";
import { StoredSettings, stricter } from "../protocol/settings.ts";
import { forgetSecrets, keepSecrets } from "../runtimes/secrets.ts";
import type { Session } from "../session/session.ts";
import { liveClaims } from "../storage/agent-claims.ts";
import { removeAgent, requireFreeName, saveAgent, savedAgent, savedAgents } from "../storage/agents.ts";
import { readSetting, writeSetting } from "../storage/settings.ts";
import { savedTeammates } from "../teammates/store.ts";
import { listTeams } from "../teams/store.ts";
import type { Backend } from "./backend.ts";

/** The user's choices that an agent replaces. They come back when it is left. */
const OwnChoices = StoredSettings.pick({ model: true, reasoning: true, mode: true });

export function agentCommands({ window, db, dataFolder, keychain, mcp }: Backend): Handlers<typeof AGENT_COMMANDS> {
  const publish = (): void => window.show({ agents: savedAgents(db) });

  /** The window's approval mode is the ceiling: an agent may make it stricter, and only the user makes it looser. */
  function workAs(agent: Agent | undefined, team: string | null): void {
    const { settings } = window;
    if (settings.agent === null) writeSetting(db, "ownChoices", OwnChoices.parse(settings));
    const own = readSetting(db, "ownChoices", OwnChoices);
    const model = own?.model ?? settings.model;
    const partner = agent ? settingsOf(agent, settings.approval) : { chat: settings.chat && !team };
    window.configure({ ...own, model, agent: null, ...partner, team });
  }

  async function choose(id: string | null, team: string | null): Promise<void> {
    const agent = id === null ? undefined : savedAgent(db, id);
    if (id !== null && !agent) throw new ProblemError("agentGone");
    if (id === window.settings.agent && team === window.settings.team) return;
    const session = window.sessionIfOpen;
    if (session?.journal.isStored || session?.activity.isBusy) await window.slot.open({ workspace: session.workspace });
    workAs(agent, team);
  }

  /** The agent or the team may have been edited, archived or deleted since these settings were made. */
  function catchUp({ settings, journal, parts }: Session): void {
    publish();
    if (settings.agent === null && settings.team === null) return;
    const { agent } = parts.persona;
    const team = listTeams(db).find(({ id }) => id === settings.team)?.id ?? null;
    if (agent && journal.isStored) window.configure({ team, approval: stricter(agent.approval, settings.approval) });
    else workAs(agent?.archived && !team ? undefined : agent, team);
  }

  function usersOf(id: string): string[] {
    const teams = listTeams(db).filter(({ conductor, members }) => conductor === id || members.includes(id));
    const teammates = savedTeammates(db).filter(({ agent }) => agent === id);
    const sessions = liveClaims(dataFolder)
      .filter(({ agent }) => agent === id)
      .map(({ file, workspace }) => [listedSession(db, file)?.title, workspace].filter(Boolean).join(" · "));
    return [...new Set([...[...teams, ...teammates].map(({ name }) => name), ...sessions])];
  }

  publish();
  window.events.on("opened", catchUp);

  return {
    refreshAgents: async () => publish(),
    async listAgentResources() {
      const skills = window.sessionIfOpen?.parts.resources.loader.found.skills.skills ?? [];
      return { skills: skills.map(({ name }) => name), mcpServers: mcp.saved.map(({ config }) => config.name) };
    },
    saveAgent: ({ agent, copyOf }) =>
      refusalOf(async () => {
        // Before the secrets are replaced.
        requireFreeName(db, agent);
        saveAgent(db, { ...agent, runtime: await keepSecrets(keychain, agent.id, agent.runtime, copyOf) });
        publish();
        if (window.settings.agent === agent.id) workAs(agent, window.settings.team);
      }),
    removeAgent: ({ id }) =>
      refusalOf(async () => {
        const users = usersOf(id).map((user) => `• ${user}`);
        const name = savedAgent(db, id)?.name ?? "";
        if (users.length > 0) throw new ProblemError("agentInUse", { name, users: users.join("\n") });
        removeAgent(db, id);
        publish();
        await forgetSecrets(keychain, id);
      }),
    chooseAgent: ({ id }) => choose(id, null),
    async chooseTeam({ id }) {
      const team = listTeams(db).find((each) => each.id === id);
      if (!team) throw new ProblemError("agentGone");
      await choose(team.conductor, id);
    },
  };
}
