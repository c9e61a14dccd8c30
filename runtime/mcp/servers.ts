import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type { McpResult } from "../pi/mcp-client.ts";
import type { Keychain } from "../protocol/host.ts";
import type { McpServer, McpTarget } from "../protocol/mcp.ts";
import { ProblemError } from "../protocol/problems.ts";
import type { Fetch } from "../providers/network.ts";
import type { Site } from "../sandbox/site.ts";
import type { Db } from "../storage/database.ts";
import { listRules, removeRule } from "../storage/rules.ts";
import { mcpGrant } from "../tools/approval-gate.ts";
import type { ToolRun } from "../tools/tool.ts";
import type { NewServer } from "./config-json.ts";
import type { Connection } from "./connection.ts";
import { Connections } from "./connections.ts";
import { type Launch, prepareLaunch, splitCommand } from "./launch.ts";
import { conceal, placeholdersIn, readSecrets, type Secrets } from "./secrets.ts";
import { changeServers, type SavedServer, savedServers } from "./store.ts";

function keyOf({ id }: SavedServer): string {
  return `mcp:${id}`;
}

/** Who receives a target's secrets. */
function recipientOf(target: McpTarget): string | undefined {
  return target.type === "http" ? URL.parse(target.url)?.origin : "a local program";
}

/** The saved MCP servers. None starts until it is needed. */
export class McpServers {
  readonly events = new EventEmitter<{ change: [] }>();
  readonly #db: Db;
  readonly #keychain: Keychain;
  readonly #fetch: Fetch;
  readonly #connections = new Connections();

  constructor(db: Db, keychain: Keychain, fetch: Fetch) {
    this.#db = db;
    this.#keychain = keychain;
    this.#fetch = fetch;
  }

  get saved(): SavedServer[] {
    return savedServers(this.#db);
  }

  /** Those that the command line can start, since only the app can decrypt secrets. */
  get namesWithoutSecrets(): string[] {
    return this.saved.flatMap(({ config }) => (placeholdersIn(config.target).length > 0 ? [] : config.name));
  }

  statusOf({ id, enabled }: SavedServer): Pick<McpServer, "status" | "problem" | "stderr"> {
    const { status = "idle", problem = null, stderr = "" } = (enabled && this.#connections.get(id)) || {};
    return { status: enabled ? status : "off", problem, stderr };
  }

  /** Saves all of them, or none. With `replaces`, the one server takes that one's place. */
  async save(servers: NewServer[], replaces: string | null = null): Promise<void> {
    const { saved } = this;
    const old = saved.find(({ config }) => config.name === replaces);
    const names = new Set(saved.filter((server) => server !== old).map(({ config }) => config.name));
    const earlier = old ? await this.#secretsOf(old) : {};
    const prepared = servers.map(({ config, enabled }) => {
      if (names.has(config.name)) throw new ProblemError("mcpNameTaken", { name: config.name });
      names.add(config.name);
      const isSameRecipient = old && recipientOf(old.config.target) === recipientOf(config.target);
      const { target, secrets } = conceal(splitCommand(config.target), isSameRecipient ? earlier : {});
      const kept = { enabled, disabledTools: [], ...old };
      return { server: { ...kept, id: randomUUID(), config: { ...config, target }, tools: [] }, secrets };
    });
    for (const { server, secrets } of prepared.filter(({ secrets }) => Object.keys(secrets).length > 0)) {
      await this.#keychain.write(keyOf(server), { type: "api_key", key: JSON.stringify(secrets) });
    }
    const added = prepared.map(({ server }) => server);
    this.#change((all) =>
      old ? all.flatMap((server) => (server.id === old.id ? added : server)) : [...all, ...added],
    );
    if (old) await this.#forget(old);
  }

  async remove(name: string): Promise<void> {
    const old = this.saved.find(({ config }) => config.name === name);
    this.#change((all) => all.filter(({ config }) => config.name !== name));
    if (old) await this.#forget(old);
  }

  update(name: string, changes: (server: SavedServer) => Partial<SavedServer>): void {
    this.#change((all) =>
      all.map((server) => (server.config.name === name ? { ...server, ...changes(server) } : server)),
    );
  }

  /**
   * The enabled servers with their secrets filled in, for an outside agent that starts them itself. It would get all of
   * a server's tools, so one with any switched off is left out.
   */
  launches(workspace: string, allows: (name: string) => boolean): Promise<(Launch & { name: string })[]> {
    const wanted = this.saved.filter(
      ({ enabled, disabledTools, config }) => enabled && disabledTools.length === 0 && allows(config.name),
    );
    return Promise.all(
      wanted.map(async (server) => ({
        name: server.config.name,
        ...prepareLaunch(server.config.target, await this.#secretsOf(server), workspace),
      })),
    );
  }

  startIdle(workspace: string): void {
    for (const server of this.saved) if (this.statusOf(server).status === "idle") this.#connect(server, workspace);
    this.events.emit("change");
  }

  async stop(name: string): Promise<void> {
    const server = this.saved.find(({ config }) => config.name === name);
    if (server) await this.#connections.disconnect(server.id);
  }

  /** Ends the servers that were edited, switched off or removed, in any window, or were started for another project. */
  stopOutdated(workspace?: string): void {
    const enabled = this.saved.flatMap(({ id, enabled }) => (enabled ? id : []));
    this.#connections.keepOnly(
      (id, running) => enabled.includes(id) && (!workspace || running.workspace === workspace),
    );
  }

  async call(
    server: SavedServer,
    tool: string,
    args: Record<string, unknown>,
    { workspace, sandbox }: { workspace: string; sandbox: Site | undefined },
    run: ToolRun,
  ): Promise<McpResult> {
    const attempt = (): Promise<McpResult | "expired"> =>
      this.#connect(server, workspace, sandbox).call(tool, args, run);
    const first = await attempt();
    const result = first === "expired" ? await attempt() : first;
    if (result === "expired") throw new Error(`The MCP server ${server.config.name} keeps ending its session.`);
    return result;
  }

  close(): Promise<void> {
    return this.#connections.close();
  }

  #connect(server: SavedServer, workspace: string, sandbox?: Site): Connection {
    const { id, config } = server;
    return this.#connections.connect(id, {
      config,
      workspace,
      sandbox,
      fetch: this.#fetch,
      secrets: () => this.#secretsOf(server),
      onTools: (tools) => this.#change((all) => all.map((each) => (each.id === id ? { ...each, tools } : each))),
      onChange: () => this.events.emit("change"),
    });
  }

  #change(change: (servers: SavedServer[]) => SavedServer[]): void {
    changeServers(this.#db, change);
    this.stopOutdated();
    this.events.emit("change");
  }

  #secretsOf(server: SavedServer): Promise<Secrets> {
    return readSecrets(this.#keychain, keyOf(server));
  }

  /** Its grants go with its name, or the next server of that name would inherit them. */
  async #forget(old: SavedServer): Promise<void> {
    const { name } = old.config;
    await this.#keychain.write(keyOf(old), null);
    if (this.saved.some(({ config }) => config.name === name)) return;
    for (const { id, effect, pattern } of listRules(this.#db)) {
      if (effect === "allow" && pattern.startsWith(mcpGrant({ server: name, tool: "" }))) removeRule(this.#db, id);
    }
  }
}
