import { CONTENDERS } from "./context/contenders.ts";
import { figuresOf, play } from "./context/play.ts";
import { spendingOf } from "./context/spending.ts";
import { printTable, type Target } from "./report.ts";
import { WINDOW } from "./stage.ts";
import { FURTHER_SESSIONS } from "./workloads.ts";

/** No target rests on these. They show whether the long session's gains hold elsewhere. */
export async function sessions(): Promise<Target[]> {
  const runs = [];
  for (const workload of FURTHER_SESSIONS) {
    for (const [agent, open] of CONTENDERS) {
      const played = await play(open, workload, WINDOW);
      const names = { session: workload.name, agent };
      runs.push({
        figures: { ...names, ...figuresOf(played, WINDOW) },
        spending: { ...names, ...spendingOf(played.exchanges) },
      });
    }
  }
  printTable(
    "Further sessions, 32k window",
    runs.map(({ figures }) => figures),
    "Pi is tuned to the long session, not to these.",
  );
  printTable(
    "Where their uncached tokens go",
    runs.map(({ spending }) => spending),
  );
  return [];
}
