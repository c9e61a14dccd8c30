import { homedir } from "node:os";
import { toolSize } from "../context/size.ts";
import { estimateTokens } from "../context/tokens.ts";
import { entriesOf, schemaText, summaryOf } from "../mcp/catalog.ts";
import type { McpServers } from "../mcp/servers.ts";
import { MCP_DECLARATION, offerOf } from "../mcp/tool.ts";
import type { Handlers } from "../protocol/calls.ts";
import type { MCP_COMMANDS, McpState } from "../protocol/mcp.ts";
import { type Problem, ProblemError, refusalOf } from "../protocol/problems.ts";
import type { Backend } from "./backend.ts";

/** `scale` turns an estimate into this model's tokens. */
function stateOf(mcp: McpServers, scale: number): McpState {
  const { saved } = mcp;
  const offer = offerOf(entriesOf(saved));
  return {
    tokens: offer ? Math.round(toolSize({ ...MCP_DECLARATION, ...offer }) * scale) : 0,
    servers: saved.map((server) => ({
      config: server.config,
      ...mcp.statusOf(server),
      tools: server.tools.map((tool) => ({
        name: tool.name,
        summary: summaryOf(tool),
        enabled: !server.disabledTools.includes(tool.name),
        tokens: Math.round(estimateTokens(schemaText(`${server.config.name}.${tool.name}`, tool)) * scale),
      })),
    })),
  };
}

export function mcpCommands({ window, host, mcp }: Backend): Handlers<typeof MCP_COMMANDS> {
  const workspace = (): string | undefined => window.sessionIfOpen?.workspace;
  const startIdle = (): void => mcp.startIdle(workspace() ?? homedir());
  const startAfter = (saving: Promise<void>): Promise<Problem | null> => refusalOf(() => saving.then(startIdle));

  async function fromPi(): ReturnType<typeof import("../mcp/pi-import.ts").serversOfPi> {
    const { serversOfPi } = await import("../mcp/pi-import.ts");
    return serversOfPi(
      workspace(),
      mcp.saved.map(({ config }) => config.name),
    );
  }

  async function paste(json: string): Promise<void> {
    const servers = (await import("../mcp/config-json.ts")).serversInJson(json);
    if (servers.length === 0) throw new ProblemError("mcpNoServers");
    await mcp.save(servers);
  }

  mcp.events.on("change", () => {
    const session = window.sessionIfOpen;
    // Renews the session's offer, unless a turn is running.
    session?.configure({});
    window.show({ mcp: stateOf(mcp, session?.builtin.view?.scale ?? 1) });
  });
  window.events.on("opened", (session) => mcp.stopOutdated(session.workspace));
  window.events.on("turnEnded", () => mcp.stopOutdated());
  window.onClose(() => mcp.close());

  return {
    async checkMcpServers() {
      startIdle();
      const offers = (await fromPi()).map(({ servers, ...offer }) => ({
        ...offer,
        names: servers.map(({ config }) => config.name),
      }));
      return { offers, secretsPersist: await host.credentialsPersist() };
    },
    saveMcpServer: ({ config, replaces }) => startAfter(mcp.save([{ config, enabled: true }], replaces)),
    pasteMcpServers: ({ json }) => startAfter(paste(json)),
    importMcpServers: async ({ file }) =>
      startAfter(mcp.save((await fromPi()).find((each) => each.file === file)?.servers ?? [])),
    async switchMcpServer({ name, enabled }) {
      mcp.update(name, () => ({ enabled }));
      if (enabled) startIdle();
    },
    switchMcpTools: async ({ name, tools, enabled }) =>
      mcp.update(name, ({ disabledTools }) => ({
        disabledTools: [...disabledTools.filter((tool) => !tools.includes(tool)), ...(enabled ? [] : tools)],
      })),
    restartMcpServer: ({ name }) => mcp.stop(name).then(startIdle),
    removeMcpServer: ({ name }) => mcp.remove(name),
  };
}
