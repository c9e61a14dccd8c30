import type * as z from "zod";
import { AGENT_COMMANDS } from "./agents.ts";
import { ApprovalAnswer } from "./approvals.ts";
import type { Handlers } from "./calls.ts";
import { CONTEXT_COMMANDS } from "./context.ts";
import { FILE_COMMANDS } from "./files.ts";
import { none } from "./inputs.ts";
import { LIBRARY_COMMANDS } from "./library.ts";
import { MCP_COMMANDS } from "./mcp.ts";
import { PROMPT_COMMANDS } from "./prompts.ts";
import { RESOURCE_COMMANDS } from "./resources.ts";
import { RUNTIME_COMMANDS } from "./runtimes.ts";
import { SAFETY_COMMANDS } from "./safety.ts";
import { SERVER_COMMANDS } from "./servers.ts";
import { SessionSettings } from "./settings.ts";
import { TARGET_COMMANDS } from "./targets.ts";
import { TEAMMATE_COMMANDS } from "./teammate-commands.ts";
import { TEAM_COMMANDS } from "./teams.ts";
import { TREE_COMMANDS } from "./tree.ts";

/** What a window may ask of its worker. A command that fails rejects, and sets `problem` in the window's state. */
export const COMMANDS = {
  ...LIBRARY_COMMANDS,
  ...PROMPT_COMMANDS,
  ...TREE_COMMANDS,
  ...FILE_COMMANDS,
  ...RESOURCE_COMMANDS,
  ...MCP_COMMANDS,
  ...AGENT_COMMANDS,
  ...RUNTIME_COMMANDS,
  ...TEAM_COMMANDS,
  ...TARGET_COMMANDS,
  ...TEAMMATE_COMMANDS,
  ...SAFETY_COMMANDS,
  ...CONTEXT_COMMANDS,
  ...SERVER_COMMANDS,
  configure: { input: SessionSettings.partial(), output: none },
  answerApproval: { input: ApprovalAnswer, output: none },
  dismissProblem: { input: none, output: none },
} as const;

export type CommandName = keyof typeof COMMANDS;
export type CommandInput<Name extends CommandName> = z.output<(typeof COMMANDS)[Name]["input"]>;
export type CommandOutput<Name extends CommandName> = z.output<(typeof COMMANDS)[Name]["output"]>;

/** The worker's side of the window's port. */
export type Commands = Handlers<typeof COMMANDS>;
