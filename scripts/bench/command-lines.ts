import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { execa } from "execa";
import { repoRoot } from "../toolchain/cache.mjs";
import { now } from "./sampling.ts";
import { MODEL, type Setting } from "./stage.ts";

const PI_CLI = join(repoRoot, "node_modules", "@earendil-works", "pi-coding-agent", "dist", "bundle", "cli.js");
export const KOCHAB_CLI = join(repoRoot, "dist", "cli.js");
const RUN_TIMEOUT_MS = 120_000;

/** Room for the longest scripted reply. */
export const MAX_OUTPUT = 65_536;

/** Prepares a user's folders, and gives Node's arguments for one turn, up to the prompt. */
export type CommandLine = (setting: Setting) => string[];

export interface Outcome {
  spawnedAt: number;
  exitedAt: number;
  stdout: string;
  stderr: string;
  /** Undefined when it had to be ended. */
  exitCode: number | undefined;
}

/** Pi with the same seven tools as Kochab, and `settings` on top of its defaults. */
export function piArguments({ scratch, url, contextWindow }: Setting, settings: object = {}): string[] {
  const models = [{ id: MODEL, contextWindow, maxTokens: MAX_OUTPUT }];
  const files = {
    "models.json": { providers: { local: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "x", models } } },
    "settings.json": { defaultProvider: "local", defaultModel: MODEL, ...settings },
  };
  mkdirSync(scratch.agentFolder, { recursive: true });
  for (const [name, json] of Object.entries(files))
    writeFileSync(join(scratch.agentFolder, name), JSON.stringify(json));
  return [PI_CLI, "--tools", "read,bash,edit,write,grep,find,ls"];
}

/** Pi asks for no approvals, so Kochab must not either. */
export function kochabOptions({ url }: Setting): string[] {
  return ["--url", url, "--model", MODEL, "--approve", "full"];
}

export const COMMAND_LINES = {
  Kochab: (setting) => [KOCHAB_CLI, "run", ...kochabOptions(setting)],
  Pi: (setting) => [...piArguments(setting), "-p"],
} satisfies Record<string, CommandLine>;

/** The same for both, with nothing of the user's but what runs programs. Pi may not download ripgrep, so it gets Kochab's. */
export function environmentOf({ scratch }: Setting): Record<string, string | undefined> {
  const { PATH, SystemRoot, ProgramFiles, NODE_OPTIONS } = process.env;
  return {
    ...{ PATH: dirname(rgPath) + delimiter + PATH, SystemRoot, ProgramFiles, NODE_OPTIONS },
    ...{ PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
    ...scratch.env,
  };
}

export async function runNode(
  setting: Setting,
  args: string[],
  env: Record<string, string> = {},
  input = "",
): Promise<Outcome> {
  const spawnedAt = now();
  const { stdout, stderr, exitCode, timedOut } = await execa(process.execPath, args, {
    cwd: setting.scratch.workspace,
    env: { ...environmentOf(setting), ...env },
    extendEnv: false,
    input,
    timeout: RUN_TIMEOUT_MS,
    reject: false,
  });
  return { spawnedAt, exitedAt: now(), stdout, stderr, exitCode: timedOut ? undefined : exitCode };
}
