import { printTable, type Target } from "./report.ts";
import { sum } from "./sampling.ts";
import { AGENTS, type AgentName, type Attempt, attempt, BOUNDS, TRANSCRIPTS } from "./tasks/attempt.ts";
import { TASKS } from "./tasks/list.ts";
import { WEIGHTS } from "./tasks/server.ts";

/** An attempt takes up to five minutes, so `BENCH_TASKS=Pi/log,Kochab/` runs those whose names start so. */
const WANTED = (process.env.BENCH_TASKS ?? "").split(",");

function costOf(attempts: readonly Attempt[]): Record<string, number> {
  const total = (key: "requests" | "sent" | "uncached" | "first" | "output"): number =>
    sum(attempts.map((one) => one[key]));
  return {
    requests: total("requests"),
    "prompt tokens": total("sent"),
    uncached: total("uncached"),
    "in first requests": total("first"),
    output: total("output"),
    "files damaged": attempts.flatMap(({ damaged }) => damaged).length,
  };
}

export async function tasks(): Promise<Target[]> {
  const agents = Object.keys(AGENTS) as AgentName[];
  const plan = TASKS.flatMap((task) => agents.map((agent) => ({ task, agent }))).filter(({ task, agent }) =>
    WANTED.some((start) => `${agent}/${task.name}`.startsWith(start)),
  );
  const runs = await Array.fromAsync(plan, async (run) => ({ ...run, ...(await attempt(run.agent, run.task)) }));

  printTable(
    `Tasks for ${WEIGHTS.repository} (${WEIGHTS.quantization}) in a real Ollama, 8k window`,
    runs.map((run) => ({ task: run.task.name, agent: run.agent, result: run.result, ...costOf([run]) })),
    `Each has at most ${BOUNDS.requests} requests, ${BOUNDS.replyTokens} tokens a reply and ${BOUNDS.seconds} s.`,
    `The requests and replies are in ${TRANSCRIPTS}.`,
  );
  printTable(
    "In all",
    agents.map((agent) => {
      const own = runs.filter((run) => run.agent === agent);
      return {
        agent,
        done: `${own.filter(({ result }) => result === "done").length} of ${own.length}`,
        ...costOf(own),
      };
    }),
  );
  return [];
}
