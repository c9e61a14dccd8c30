import { join } from "node:path";
import { COMMAND_LINES, type CommandLine, runNode } from "./command-lines.ts";
import { printTable, type Target, whole } from "./report.ts";
import { alternate } from "./sampling.ts";
import { withStage } from "./stage.ts";

const ROUNDS = 15;
const MAX_TOKENS = 830;
const TOOLS = 7;
const PROMPT = "Fix the failing test.";
const ANSWER = "The test passes now.";
const MEMORY_PROBE = ["--require", join(import.meta.dirname, "peak-memory.cjs")];

type Start = Record<"tokens" | "ms" | "megabytes", number>;

/** One run goes unmeasured: it fills the compile cache, and makes the files of a new user. */
function withWarmStart<Result>(
  commandLine: CommandLine,
  use: (start: () => Promise<Start>) => Promise<Result>,
): Promise<Result> {
  return withStage({ script: () => ({ text: ANSWER }) }, async (stage) => {
    const args = [...MEMORY_PROBE, ...commandLine(stage), PROMPT];
    const start = async (): Promise<Start> => {
      const { spawnedAt, stdout, stderr } = await runNode(stage, args);
      const [request] = stage.server.requests.splice(0);
      const kilobytes = stderr.match(/^peak memory: (\d+) kB$/m)?.[1];
      if (stdout !== ANSWER || request?.tools.length !== TOOLS || !kilobytes) {
        throw new Error(`${args.join(" ")} did not answer with ${TOOLS} tools on offer:\n${stderr}`);
      }
      return { tokens: request.promptTokens, ms: request.receivedAt - spawnedAt, megabytes: Number(kilobytes) / 1024 };
    };
    await start();
    return use(start);
  });
}

export async function startup(): Promise<Target[]> {
  const starts = await withWarmStart(COMMAND_LINES.Kochab, (Kochab) =>
    withWarmStart(COMMAND_LINES.Pi, (Pi) => alternate({ Kochab, Pi }, ROUNDS, (start) => start())),
  );
  printTable(
    "Start-up: one turn on the command line, with seven tools",
    Object.entries(starts).map(([agent, { tokens, ms, megabytes }]) => ({
      agent,
      "first request, o200k tokens": tokens,
      "spawn to first request, ms": ms,
      "peak memory, MB": megabytes,
    })),
    `Medians of ${ROUNDS} alternating runs, with warm compile caches.`,
  );

  const { Kochab, Pi } = starts;
  const noMoreThanPi = (what: string, figure: keyof Start, unit: string): Target => ({
    wanted: `${what} ≤ Pi's`,
    measured: `${whole(Kochab[figure])} against ${whole(Pi[figure])} ${unit}`,
    met: Kochab[figure] <= Pi[figure],
  });
  return [
    {
      wanted: `first request ≤ ${MAX_TOKENS} tokens`,
      measured: whole(Kochab.tokens),
      met: Kochab.tokens <= MAX_TOKENS,
    },
    noMoreThanPi("time to first request", "ms", "ms"),
    noMoreThanPi("peak memory", "megabytes", "MB"),
  ];
}
