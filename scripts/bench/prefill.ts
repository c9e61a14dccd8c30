import { join } from "node:path";
import type { ModeId } from "../../runtime/protocol/modes.ts";
import { startLlamaServer } from "../../tests/support/live/llama-server.ts";
import { makeScratch } from "../../tests/support/scratch.ts";
import { agentOf, openWindow } from "./agents.ts";
import { post, startProxy } from "./prefill/proxy.ts";
import { printTable, type Target } from "./report.ts";
import { ScriptedModel, type Task } from "./scripted-model.ts";
import { MODEL } from "./stage.ts";
import { workload } from "./workloads.ts";

const CONTEXT_WINDOW = 8192;
const MIN_GAIN = 10;
const TEMPLATE = join(import.meta.dirname, "prefill", "chatml-thinking.jinja");

interface Change {
  name: string;
  mode: ModeId;
  /** Each reads one file of `lines` lines. */
  turns: number;
  lines: number;
  compacts?: true;
}

/** Kochab folds a large result when it rewrites a turn, which leaves less for pre-fill to save. So both sizes run. */
const CHANGES: Change[] = [
  { name: "Ghost, a 40-line read", mode: "ghost", turns: 1, lines: 40 },
  { name: "Ghost, a 120-line read", mode: "ghost", turns: 1, lines: 120 },
  { name: "Quantum, a 40-line read", mode: "quantum", turns: 1, lines: 40 },
  { name: "Quantum, a 120-line read", mode: "quantum", turns: 1, lines: 120 },
  { name: "/compact, seven short turns", mode: "codex", turns: 7, lines: 6, compacts: true },
];

const NEXT: Task = { prompt: "Which of those functions should get a test first?", steps: [], answer: "The first." };

async function requireThinkingInPrompt(url: string): Promise<void> {
  const thought = "an earlier thought";
  const messages = [
    { role: "user", content: "One" },
    { role: "assistant", content: "Two", reasoning_content: thought },
    { role: "user", content: "Three" },
  ];
  const rendered = await (await post(`${url}/apply-template`, { messages })).text();
  if (!rendered.includes(thought)) throw new Error(`The chat template drops earlier thinking: ${rendered}`);
}

/** Each run has a new server, so that it finds nothing of another in the cache. */
async function tokensReadAfter({ name, mode, turns, lines, compacts }: Change, prefill: boolean): Promise<number> {
  const { files, tasks } = workload({ name, seed: 7000, turns }, (project, turn) => ({
    prompt: `Read src/part-${turn}.ts.`,
    steps: [project.read(`src/part-${turn}.ts`, lines)],
  }));
  // Its threads spin while they wait for each other, which is very slow on a busy machine.
  const extraArgs = ["--chat-template-file", TEMPLATE, "--alias", MODEL, "--threads", "1"];
  const llama = await startLlamaServer({ contextWindow: CONTEXT_WINDOW, extraArgs });
  const model = new ScriptedModel();
  const proxy = await startProxy(llama.url, model.reply);
  const scratch = makeScratch(files);
  try {
    await requireThinkingInPrompt(llama.url);
    const window = await openWindow({ scratch, url: proxy.url }, { prefill }, mode);
    const play = async (task: Task): Promise<void> => {
      model.begin(task, scratch.workspace);
      if ((await agentOf(window).send(task.prompt)) === task.answer) return;
      throw new Error(
        `"${task.prompt}" was not answered: ${JSON.stringify(window.state.problem ?? window.items.at(-1))}`,
      );
    };
    for (const task of tasks) await play(task);
    if (compacts) {
      await window.compact();
      await window.until(() => !window.state.prefilling);
      if (!window.state.stats?.summaries) throw new Error("/compact made no summary");
    }
    const earlier = proxy.tokensRead.length;
    await play(NEXT);
    await window.close();
    return proxy.tokensRead[earlier] ?? Number.NaN;
  } finally {
    proxy.close();
    await llama.stop();
    scratch.remove();
  }
}

export async function prefill(): Promise<Target[]> {
  const runs = await Array.fromAsync(CHANGES, async (change) => {
    const [off, on] = [await tokensReadAfter(change, false), await tokensReadAfter(change, true)];
    return { name: change.name, off, on, gain: `${(off / on).toFixed(1)}×` };
  });
  printTable(
    "Tokens that a real llama-server reads after the user sends the next prompt, 8k window",
    runs.map(({ name, off, on, gain }) => ({
      following: name,
      "without pre-fill": off,
      "with pre-fill": on,
      fewer: gain,
    })),
    "The replies were scripted: a proxy passed every request to the server and replaced its answer. The template,",
    "which keeps earlier thinking, the tokenizer, the cache and the counts (timings.prompt_n) are the server's own.",
    `The next prompt, which no pre-fill can save, is "${NEXT.prompt}"`,
  );
  return runs.map(({ name, off, on, gain }) => ({
    wanted: `pre-fill after ${name}: ≥ ${MIN_GAIN}× fewer tokens`,
    measured: gain,
    met: off >= MIN_GAIN * on,
  }));
}
