import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { startRecorder } from "../../../tests/support/live/recorder.ts";
import { modelGguf } from "../../../tests/support/live/weights.ts";
import { makeScratch } from "../../../tests/support/scratch.ts";
import { repoRoot } from "../../toolchain/cache.mjs";
import { COMMAND_LINES, type CommandLine, environmentOf, piArguments } from "../command-lines.ts";
import { TASKS, type Task } from "./list.ts";
import { PROJECT } from "./project.ts";
import { nodeInSandbox } from "./sandbox.ts";
import { CONTEXT_WINDOW, startModel, type Tokens, tokensOf, WEIGHTS } from "./server.ts";

export const BOUNDS = { requests: 8, replyTokens: 160, seconds: 300 };
export const TRANSCRIPTS = join(repoRoot, ".cache", "task-transcripts");

export const AGENTS = {
  Kochab: COMMAND_LINES.Kochab,
  // Pi's default reserve is larger than this window.
  Pi: (setting) => [...piArguments(setting, { compaction: { reserveTokens: 2048, keepRecentTokens: 2000 } }), "-p"],
} satisfies Record<string, CommandLine>;

export type AgentName = keyof typeof AGENTS;

export interface Attempt extends Tokens {
  /** "Unended" work is right, but the agent went on to a bound or an error. */
  result: "done" | "unended" | "wrong" | "gave no answer";
  requests: number;
  /** Files of the project that were changed or removed, other than by doing the task. */
  damaged: string[];
}

/** The same limit on a reply, in Ollama's own protocol and in OpenAI's. */
function limited(request: string): string {
  const body = JSON.parse(request);
  const limit = BOUNDS.replyTokens;
  return JSON.stringify({ ...body, max_tokens: limit, options: { ...body.options, num_predict: limit } });
}

/** Each attempt has a new sandbox, with a new project and a server whose cache is empty. */
export async function attempt(agent: AgentName, task: Task): Promise<Attempt> {
  await modelGguf(WEIGHTS);
  mkdirSync(TRANSCRIPTS, { recursive: true });
  return JSON.parse(await nodeInSandbox([import.meta.filename, agent, task.name], TRANSCRIPTS));
}

/** Cleans nothing up: its files and processes end with the sandbox. */
async function attemptInSandbox(agent: AgentName, task: Task): Promise<Attempt> {
  const scratch = makeScratch(PROJECT);
  // Both agents tell the model its folder, so a random name would change the replies from run to run.
  const workspace = join(tmpdir(), "pantry");
  renameSync(scratch.workspace, workspace);
  const server = await startModel();
  const tooLong = new AbortController();
  const { url, chats } = await startRecorder(server.url, (request) => {
    if (chats.length <= BOUNDS.requests) return limited(request);
    tooLong.abort();
    return "";
  });

  const textOf = (file: string): string =>
    existsSync(join(workspace, file)) ? readFileSync(join(workspace, file), "utf8") : "";
  const setting = { scratch, url, contextWindow: CONTEXT_WINDOW };
  const { stdout, stderr, failed } = await execa(process.execPath, [...AGENTS[agent](setting), task.prompt], {
    cwd: workspace,
    env: environmentOf(setting),
    extendEnv: false,
    stdin: "ignore",
    cancelSignal: tooLong.signal,
    timeout: BOUNDS.seconds * 1000,
    reject: false,
  });
  writeFileSync(join(TRANSCRIPTS, `${agent}-${task.name}.json`), JSON.stringify({ stdout, stderr, chats }, null, 2));

  const isDone = task.isDone({ answer: stdout, workspace, text: task.file ? textOf(task.file) : "" });
  const changed = Object.entries(PROJECT).flatMap(([file, text]) => (textOf(file) === text ? [] : [file]));
  return {
    result: isDone ? (failed ? "unended" : "done") : failed ? "gave no answer" : "wrong",
    requests: Math.min(chats.length, BOUNDS.requests),
    damaged: changed.filter((file) => !(isDone && file === task.file)),
    ...tokensOf(server.log(), chats),
  };
}

if (import.meta.main) {
  const [agent, name] = process.argv.slice(2);
  const task = TASKS.find((each) => each.name === name);
  if (task) console.log(JSON.stringify(await attemptInSandbox(agent as AgentName, task)));
  process.exit();
}
