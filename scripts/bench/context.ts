import { countTokens } from "../../tests/support/scripted-server/tokens.ts";
import { CONTENDERS, MODES, TUNED_PI } from "./context/contenders.ts";
import { findFacts, type Whereabouts } from "./context/facts.ts";
import { figuresOf, overWindow, type Played, playAll, uncached, withSession } from "./context/play.ts";
import { spendingOf } from "./context/spending.ts";
import { thinking } from "./material.ts";
import { TUNED } from "./pi-tuning.ts";
import { printTable, type Target, whole } from "./report.ts";
import { WINDOW } from "./stage.ts";
import { LONG_SESSION } from "./workloads.ts";

const SMALL_WINDOW = 8192;
const MAX_UNCACHED = 150_000;

interface LongRun extends Played {
  agent: string;
  facts: Record<string, Whereabouts>;
}

async function playLong(window: number): Promise<LongRun[]> {
  const runs: LongRun[] = [];
  for (const [agent, open] of CONTENDERS) {
    await withSession(open, LONG_SESSION, window, async (playTurn) => {
      runs.push({ agent, ...(await playAll(LONG_SESSION.tasks, playTurn)), facts: await findFacts(playTurn) });
    });
  }
  printTable(
    `The long session, ${window / 1024}k window`,
    runs.map((run) => ({ agent: run.agent, ...figuresOf(run, window), ...run.facts })),
  );
  printTable(
    "Where its uncached tokens go",
    runs.map(({ agent, exchanges }) => ({ agent, ...spendingOf(exchanges) })),
  );
  return runs;
}

function describeMethod(): void {
  const sizeOf = (path: string): string => whole(countTokens(LONG_SESSION.files[path] ?? ""));
  const [file, log] = ["src/module-1.ts", ".checks/1"].map(sizeOf);
  console.log(`
Each turn of the long session reads a 600-line file (${file} tokens), runs a command that prints 3,000 lines
(${log} tokens), edits and answers. Each reply thinks first (${countTokens(thinking(1, "en"))} tokens).
Codex, Quantum and Ghost are Kochab's modes, with pre-fill on and counted. "Waited for" leaves out what follows
a turn's answer. Summaries are scripted and hold no planted fact, so the last three columns show what the agent
itself keeps; a real model's summary may keep more. Tuned Pi has ${JSON.stringify(TUNED)}.`);
}

function factsTarget({ agent, facts }: LongRun, window: number): Target {
  const kept = Object.values(facts).filter((where) => where !== "lost").length;
  const planted = Object.keys(facts).length;
  return {
    wanted: `${agent}, ${window / 1024}k: each planted fact in context or one call away`,
    measured: `${kept} of ${planted}`,
    met: kept === planted,
  };
}

function roomyTargets(run: LongRun, tunedPi: number): Target[] {
  const tokens = uncached(run.exchanges);
  // A session that was not finished has saved nothing.
  const isWhole = run.finished === run.turns;
  const unfinished = isWhole ? "" : ` in ${run.finished} turns`;
  return [
    {
      wanted: `${run.agent}, 32k: uncached tokens ≤ ${whole(MAX_UNCACHED)}`,
      measured: whole(tokens) + unfinished,
      met: isWhole && tokens <= MAX_UNCACHED,
    },
    {
      wanted: `${run.agent}, 32k: at most half of tuned Pi's`,
      measured: `${((100 * tokens) / tunedPi).toFixed(1)}%${unfinished}`,
      met: isWhole && tokens <= tunedPi / 2,
    },
    factsTarget(run, WINDOW),
  ];
}

function tightTargets(run: LongRun): Target[] {
  const over = overWindow(run, SMALL_WINDOW);
  return [
    {
      wanted: `${run.agent}, 8k: every turn, and no request over the window`,
      measured: `${run.finished} of ${run.turns}, ${over} over`,
      met: run.finished === run.turns && over === 0,
    },
    factsTarget(run, SMALL_WINDOW),
  ];
}

export async function context(): Promise<Target[]> {
  describeMethod();
  const roomy = await playLong(WINDOW);
  const tight = await playLong(SMALL_WINDOW);
  const tunedPi = uncached(roomy.find(({ agent }) => agent === TUNED_PI)?.exchanges ?? []);
  const isKochab = ({ agent }: LongRun): boolean => agent in MODES;
  return [
    ...roomy.filter(isKochab).flatMap((run) => roomyTargets(run, tunedPi)),
    ...tight.filter(isKochab).flatMap(tightTargets),
  ];
}
