import { parameters } from "./parameters.ts";
import type { SavedOutputs } from "./saved-outputs.ts";
import { CommandOutput } from "./shell/command-output.ts";
import type { Shell } from "./shell/dialects.ts";
import { type Ending, runProcessTree } from "./shell/process-tree.ts";
import type { Tool } from "./tool.ts";

const DEFAULT_TIMEOUT_SECONDS = 120;
const MAX_TIMEOUT_SECONDS = 3600;
const MAX_OUTPUT_TOKENS = 1500;

export function shellTool(
  shell: Shell,
  workspace: string,
  outputs: SavedOutputs,
): Tool<{ command: string; timeout?: number }> {
  return {
    name: shell.name,
    description: `Run a ${shell.title} command in the project folder. No stdin; background jobs end with it.${shell.caveat}`,
    parameters: parameters(
      { command: { type: "string" } },
      { timeout: { type: "integer", description: `Seconds, default ${DEFAULT_TIMEOUT_SECONDS}` } },
    ),

    async describe({ command }) {
      requireCommand(command);
      return { kind: "other", reason: "command", subject: command, diff: null };
    },

    async run({ command, timeout = 0 }, { signal, maxTokens, onOutput }) {
      requireCommand(command);
      signal.throwIfAborted();
      const seconds = Math.min(timeout > 0 ? timeout : DEFAULT_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS);
      const deadline = AbortSignal.timeout(Math.ceil(seconds * 1000));
      const output = new CommandOutput(outputs, onOutput);
      const ending = await runProcessTree(shell.launch(command), {
        cwd: workspace,
        signal: AbortSignal.any([signal, deadline]),
        consume: (stream) => output.consume(stream),
      });
      const stopped = deadline.aborted
        ? `[Timed out after ${seconds} s. Give a larger timeout if it needs longer.]`
        : "[Stopped by the user]";
      const notes = ending.exitCode === null ? [stopped] : endingNotes(ending);
      const { text, savedAs } = output.finish(notes, Math.min(maxTokens, MAX_OUTPUT_TOKENS));
      return { text, isError: ending.exitCode !== 0, ...(savedAs && { details: { savedAs } }) };
    },
  };
}

function requireCommand(command: string): void {
  if (command.trim() === "") throw new Error("command is empty.");
}

function endingNotes({ exitCode, leftProcesses }: Ending): string[] {
  return [
    ...(leftProcesses ? ["[Background processes end with the command. Start and use them in one command.]"] : []),
    ...(exitCode === 0 ? [] : [`[Exit code ${exitCode}]`]),
  ];
}
