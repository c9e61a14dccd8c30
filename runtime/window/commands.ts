import { McpServers } from "../mcp/servers.ts";
import { validated } from "../protocol/calls.ts";
import { COMMANDS, type CommandName, type Commands } from "../protocol/commands.ts";
import { toProblem } from "../protocol/problems.ts";
import type { Fetch } from "../providers/network.ts";
import { ModelAccess } from "../session/model-access.ts";
import { openDatabase } from "../storage/database.ts";
import { agentCommands } from "./agent-commands.ts";
import { type Backend, type Host, keychainOf } from "./backend.ts";
import { contextCommands } from "./context-commands.ts";
import { WindowController } from "./controller.ts";
import { fileCommands } from "./file-commands.ts";
import { libraryCommands } from "./library-commands.ts";
import { mcpCommands } from "./mcp-commands.ts";
import { keepRemembered, restoreWindow } from "./memory.ts";
import { promptCommands } from "./prompt-commands.ts";
import { resourceCommands } from "./resource-commands.ts";
import { runtimeCommands } from "./runtime-commands.ts";
import { safetyCommands } from "./safety-commands.ts";
import { serverCommands } from "./server-commands.ts";
import { targetCommands } from "./target-commands.ts";
import { teamCommands } from "./team-commands.ts";
import { teammateCommands } from "./teammate-commands.ts";
import { treeCommands } from "./tree-commands.ts";

export interface WindowBackend {
  window: WindowController;
  commands: Commands;
}

/** Checks each command's input, and has its effect on the screen before its result arrives. */
function served(handlers: Commands, window: WindowController): Commands {
  const commands = validated(COMMANDS, handlers);
  for (const name of Object.keys(COMMANDS) as CommandName[]) {
    const handle = commands[name] as (input: unknown) => Promise<never>;
    commands[name] = async (input: unknown) => {
      try {
        return await handle(input);
      } catch (error) {
        window.showProblem(toProblem(error));
        throw error;
      } finally {
        window.feed.flush();
      }
    };
  }
  return commands;
}

/** Everything behind one window, brought back to where main remembers it. */
export async function startBackend(host: Host, fetch: Fetch): Promise<WindowBackend> {
  const { dataFolder, memory, restarted } = await host.start();
  const db = openDatabase(dataFolder);
  const keychain = keychainOf(host);
  const models = new ModelAccess(db, fetch, keychain);
  const mcp = new McpServers(db, keychain, fetch);
  const window = new WindowController({
    dataFolder,
    db,
    models,
    mcp,
    showSession: (file) => host.showSession(file),
  });
  keepRemembered(window, (now) => void host.remember(now));
  const backend: Backend = { window, host, db, dataFolder, fetch, keychain, models, mcp };
  const prompts = promptCommands(backend);
  const handlers: Commands = {
    ...libraryCommands(backend),
    ...prompts,
    ...teammateCommands(backend, prompts),
    ...treeCommands(backend),
    ...fileCommands(backend),
    ...resourceCommands(backend),
    ...mcpCommands(backend),
    ...agentCommands(backend),
    ...runtimeCommands(backend),
    ...teamCommands(backend),
    ...targetCommands(backend),
    ...safetyCommands(backend),
    ...contextCommands(backend),
    ...serverCommands(backend),
    configure: async (changes) => window.configure(changes),
    answerApproval: async ({ id, ...decision }) => window.approvals.answer(id, decision),
    dismissProblem: async () => window.showProblem(null),
  };

  await restoreWindow(window, memory, restarted);
  return { window, commands: served(handlers, window) };
}
