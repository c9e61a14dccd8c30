import { fileURLToPath } from "node:url";
import { execa } from "execa";
import type { Reply } from "../../../tests/support/scripted-server/index.ts";
import { openWindow } from "../agents.ts";
import { COMMAND_LINES, type CommandLine, MAX_OUTPUT, runNode } from "../command-lines.ts";
import { printTable, type Target, whole } from "../report.ts";
import { alternate } from "../sampling.ts";
import { withStage } from "../stage.ts";
import { DELTA_CHARS, DELTAS, LONG_REPLY } from "./long-stream.ts";

const ROUNDS = 5;
const MAX_SHARE = 0.05;
const MENDER_TIMER = fileURLToPath(import.meta.resolve("./time-mender.ts"));

/** What the long reply adds to a turn, over a reply of one delta. */
function timeStream(commandLine: CommandLine): Promise<number> {
  return withStage({ contextWindow: 2 * MAX_OUTPUT }, async (stage) => {
    // Kochab's command line takes its output limit from the saved endpoint.
    await (await openWindow(stage, { maxOutput: MAX_OUTPUT })).close();
    const time = async (reply: Reply): Promise<number> => {
      stage.server.reply({ ...reply, chunkChars: DELTA_CHARS });
      const { stdout, stderr, exitedAt } = await runNode(stage, [...commandLine(stage), "Explain the project."]);
      const [request] = stage.server.requests.splice(0);
      if (!request || stdout !== reply.text) throw new Error(`The reply did not come through whole:\n${stderr}`);
      return exitedAt - request.receivedAt;
    };
    const short = await time({ text: "Done" });
    return (await time(LONG_REPLY)) - short;
  });
}

async function timeMender(): Promise<number> {
  return Number((await execa(process.execPath, ["--expose-gc", MENDER_TIMER])).stdout);
}

export async function repairCost(): Promise<Target[]> {
  const timers = {
    pi: () => timeStream(COMMAND_LINES.Pi),
    kochab: () => timeStream(COMMAND_LINES.Kochab),
    mender: timeMender,
  };
  const { pi, kochab, mender } = await alternate(timers, ROUNDS, async (time) => ({ ms: await time() }));
  printTable(
    `A stream of ${whole(DELTAS)} deltas, sent as fast as it is read`,
    [
      { part: "the whole, through Pi", ms: pi.ms },
      { part: "the whole, through Kochab", ms: kochab.ms },
      { part: "Kochab's repair alone", ms: mender.ms },
    ],
    `Medians of ${ROUNDS} alternating runs, each in a new process. The whole runs from the request to the exit,`,
    "less the same for a reply of one delta.",
  );
  const added = mender.ms / (kochab.ms - mender.ms);
  return [
    {
      wanted: `repair adds under ${MAX_SHARE * 100}% to a stream's time`,
      measured: `${(added * 100).toFixed(1)}%`,
      met: added < MAX_SHARE,
    },
  ];
}
