import * as z from "zod";
import { none } from "./inputs.ts";
import { Problem } from "./problems.ts";

const text = z
  .string()
  .max(16_384)
  .refine((value) => !value.includes("\0"));

interface Preset {
  name: string;
  command: string;
  args: string[];
  /** Where `command` is an adapter: its npm package, and the program that it adapts. */
  adapter?: { package: string; of: string };
  /** Where its own installer puts it, below the home folder. */
  folder?: string;
  /** Its tokens for a turn are those of the last request alone. */
  countsLastRequestOnly?: true;
}

const presets = {
  claude: {
    name: "Claude Code",
    command: "claude-agent-acp",
    args: [],
    adapter: { package: "@agentclientprotocol/claude-agent-acp", of: "claude" },
    folder: ".claude/local",
  },
  codex: {
    name: "Codex",
    command: "codex-acp",
    args: [],
    adapter: { package: "@agentclientprotocol/codex-acp", of: "codex" },
  },
  pi: { name: "Pi", command: "pi-acp", args: [], adapter: { package: "pi-acp", of: "pi" } },
  omp: { name: "Oh My Pi", command: "omp", args: ["acp"] },
  dsh: { name: "DeepSeek Harness", command: "dsh", args: ["--profile", "acp"] },
  hermes: { name: "Hermes", command: "hermes", args: ["acp"], folder: ".hermes/hermes-agent/venv/bin" },
  opencode: {
    name: "OpenCode",
    command: "opencode",
    args: ["acp"],
    folder: ".opencode/bin",
    countsLastRequestOnly: true,
  },
  qoder: { name: "Qoder", command: "qodercli", args: ["--acp"], folder: ".qoder/bin" },
  qodercn: { name: "Qoder CN", command: "qoderclicn", args: ["--acp"] },
  gemini: { name: "Gemini CLI", command: "gemini", args: ["--acp"] },
  kimi: { name: "Kimi Code", command: "kimi", args: ["acp"], folder: ".kimi-code/bin" },
  qwen: { name: "Qwen Code", command: "qwen", args: ["--acp"] },
} satisfies Record<string, Preset>;

export type RuntimePreset = keyof typeof presets;
export const RUNTIME_PRESETS: Record<RuntimePreset, Preset> = presets;
export const RuntimePreset = z.enum(Object.keys(presets) as RuntimePreset[]);

export const DEFAULT_TIMEOUT_SECONDS = 600;

const launch = {
  args: z.array(text).max(200).default([]),
  /** Once saved, each secret in it is a placeholder such as `••••1`. */
  env: z.record(z.string().regex(/^[^=\0]{1,200}$/), text).default({}),
  /** Seconds that the program may stay silent. A wait for the user does not count. */
  timeout: z.number().min(1).max(86_400).default(DEFAULT_TIMEOUT_SECONDS),
};
const command = text.trim().min(1);
/** The outside agent's own id for a model. Empty leaves the choice to it. */
const model = text.default("");

export const OutsideRuntime = z.discriminatedUnion("kind", [
  /** `args` follow the preset's own. */
  z.object({ kind: z.literal("preset"), preset: RuntimePreset, model, ...launch }),
  z.object({ kind: z.literal("acp"), command, model, ...launch }),
  z.object({ kind: z.literal("command"), command, prompt: z.enum(["stdin", "argument"]).default("stdin"), ...launch }),
]);
export type OutsideRuntime = z.infer<typeof OutsideRuntime>;

/** What runs an agent's turns. */
export const Runtime = z.discriminatedUnion("kind", [z.object({ kind: z.literal("builtin") }), OutsideRuntime]);
export type Runtime = z.infer<typeof Runtime>;

export function runtimeName(runtime: OutsideRuntime): string {
  return runtime.kind === "preset" ? RUNTIME_PRESETS[runtime.preset].name : runtime.command.replace(/^.*[\\/]/, "");
}

export const FoundRuntime = z.object({
  preset: RuntimePreset,
  path: z.string(),
  version: z.string().nullable(),
  /** Why it cannot be used as it is: its adapter is missing. */
  problem: Problem.nullable(),
});
export type FoundRuntime = z.infer<typeof FoundRuntime>;

const OutsideModel = z.object({ id: z.string(), name: z.string() });
export type OutsideModel = z.infer<typeof OutsideModel>;

export const RuntimeTest = z.object({ problem: Problem.nullable(), models: z.array(OutsideModel) });
export type RuntimeTest = z.infer<typeof RuntimeTest>;

export const RUNTIME_COMMANDS = {
  detectRuntimes: { input: none, output: z.array(FoundRuntime) },
  /** Opens a session and sends no prompt. Placeholders stand for the secrets saved with `agentId`. */
  testRuntime: { input: z.object({ runtime: OutsideRuntime, agentId: z.string().nullable() }), output: RuntimeTest },
} as const;
