import { McpServers } from "../mcp/servers.ts";
import type { SessionSource } from "../pi/session-file.ts";
import { settingsOf } from "../protocol/agents.ts";
import type { Keychain } from "../protocol/host.ts";
import type { Endpoint, ModelRef } from "../protocol/models.ts";
import { ProblemError } from "../protocol/problems.ts";
import { DEFAULT_SETTINGS, type SessionSettings, StoredSettings, stricter } from "../protocol/settings.ts";
import { isSameServer, normaliseAddress } from "../providers/address.ts";
import { errorOf } from "../providers/faults.ts";
import { createFetch } from "../providers/network.ts";
import { inspectServer } from "../providers/server.ts";
import { discover, firstChoice } from "../session/discovery.ts";
import { ModelAccess } from "../session/model-access.ts";
import type { Surroundings } from "../session/parts.ts";
import { Session } from "../session/session.ts";
import { agentNamed, savedAgent, savedAgents } from "../storage/agents.ts";
import { dataFolder } from "../storage/data-folder.ts";
import type { Db } from "../storage/database.ts";
import { readSetting } from "../storage/settings.ts";
import { teamNamed } from "../teams/store.ts";
import { BackgroundJobs } from "../tools/shell/background-jobs.ts";
import { openData } from "./data.ts";
import { startOnTerminal } from "./extensions.ts";
import type { SessionFlags } from "./options.ts";

type Door = Pick<Surroundings, "approve" | "onChange"> & { mcp?: McpServers };

/** What `--agent` or `--team` asks of a session. */
function partnerSettings(db: Db, { agent: name, team: teamName }: SessionFlags): Partial<SessionSettings> {
  if (teamName !== undefined) {
    const { id, conductor } = teamNamed(db, teamName);
    const agent = conductor === null ? undefined : savedAgent(db, conductor);
    return { agent: null, ...(agent && settingsOf(agent, "balanced")), team: id };
  }
  if (name === undefined) return {};
  const agent = agentNamed(db, name);
  if (agent?.archived) throw new ProblemError("agentArchived", { name: agent.name });
  if (agent) return { ...settingsOf(agent, "balanced"), team: null };
  const known = savedAgents(db).flatMap((each) => (each.archived ? [] : each.name));
  throw known.length > 0
    ? new ProblemError("agentUnknown", { name, known: known.join(", ") })
    : new ProblemError("noAgents");
}

/** Opens sessions as a command's options ask. */
export class CommandLine {
  readonly fetch = createFetch(async () => null);
  readonly db: Db;
  readonly mcp: McpServers;
  readonly models: ModelAccess;
  readonly #dataFolder = dataFolder();
  readonly #jobs = new BackgroundJobs(() => {});
  readonly #flags: SessionFlags;
  readonly #url: string | undefined;
  /** The key is for the server that the user named or saved, never for one that was merely found. */
  #keyOwner: string | undefined;

  constructor(flags: SessionFlags) {
    const key = process.env.KOCHAB_API_KEY?.trim();
    // Commands inherit the environment.
    delete process.env.KOCHAB_API_KEY;
    this.#flags = flags;
    this.#keyOwner = this.#url = flags.url === undefined ? undefined : normaliseAddress(flags.url);
    this.db = openData();
    const keychain: Keychain = {
      read: async (at) => (key && at === this.#keyOwner ? { type: "api_key", key } : null),
      write: async () => {},
    };
    const overrides: Partial<Endpoint> = {
      ...(flags.protocol && { protocol: flags.protocol }),
      ...(flags.context && { contextWindow: flags.context }),
    };
    this.models = new ModelAccess(this.db, this.fetch, keychain, overrides);
    this.mcp = new McpServers(this.db, keychain, this.fetch);
  }

  /** `savedModel` is the model that it would have had with no options. */
  async open(source: SessionSource, door: Door): Promise<{ session: Session; savedModel: ModelRef | null }> {
    const { db, models } = this;
    const partner = partnerSettings(db, this.#flags);
    const session = await Session.open({
      source,
      settings: (stored = DEFAULT_SETTINGS) => this.#withFlags({ ...stored, ...partner }),
      dataFolder: this.#dataFolder,
      db,
      models,
      jobs: this.#jobs,
      mcp: this.mcp,
      mcpNames: door.mcp ? undefined : this.mcp.namesWithoutSecrets,
      ...door,
    });
    try {
      const savedModel = session.settings.model ?? readSetting(db, "sessionDefaults", StoredSettings)?.model ?? null;
      this.#keyOwner ??= savedModel?.url;
      session.configure({ model: await this.#modelFor(session, savedModel) });
      await startOnTerminal(session);
      return { session, savedModel };
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#jobs.stopAll(), this.mcp.close()]);
  }

  #withFlags(settings: SessionSettings): SessionSettings {
    const { mode = settings.mode, reasoning = settings.reasoning, chat, approve } = this.#flags;
    const agent = settings.agent === null ? undefined : savedAgent(this.db, settings.agent);
    const approval = approve ?? stricter(agent?.approval ?? "balanced", "balanced");
    return { ...settings, mode, reasoning, chat, approval };
  }

  /** An outside agent needs no model of Kochab's, and a team's members may each have their own. */
  async #modelFor({ isOutside, settings }: Session, saved: ModelRef | null): Promise<ModelRef | null> {
    if (settings.team === null) return isOutside ? saved : this.#chooseModel(saved);
    return this.#url ? this.#chooseModel(saved) : this.#chooseModel(saved).catch(() => null);
  }

  /** The options first, then the agent's, the session's or the window's choice, then a server that is found. */
  async #chooseModel(saved: ModelRef | null): Promise<ModelRef> {
    const { models } = this;
    const [url, wanted] = [this.#url, this.#flags.model];
    if (url && wanted) return { url, id: wanted };
    if (saved && (!url || isSameServer(url, saved.url))) return { url: url ?? saved.url, id: wanted ?? saved.id };
    if (url) {
      const endpoint = models.endpointAt(url);
      const server = await inspectServer(
        endpoint,
        models.accessTo(url, await models.keyFor(url), new AbortController().signal),
      );
      if (server.listProblem) throw errorOf({ problem: server.listProblem });
      return firstChoice([{ endpoint, models: server.models }]);
    }
    const found = (await discover(models)).map(({ endpoint, server }) => ({ endpoint, models: server.models }));
    const serving = found.filter((server) =>
      server.models.some(({ id }) => id === wanted || id === `${wanted}:latest`),
    );
    const choice = firstChoice(serving.length > 0 ? serving : found);
    return { ...choice, id: wanted ?? choice.id };
  }
}
