import { type Compaction, pi } from "./agents.ts";
import { play, uncached } from "./context/play.ts";
import { printTable, type Target } from "./report.ts";
import { WINDOW } from "./stage.ts";
import { LONG_SESSION } from "./workloads.ts";

const RESERVES = [2048, 4096, 6144, 8192, 12_288, 16_384];
const KEPT = [0, 500, 2000, 4000, 10_000, 20_000];

/** The middle of the plateau that `npm run bench -- pi-tuning` finds: no setting there does 0.1% better. */
export const TUNED: Compaction = { reserveTokens: 8192, keepRecentTokens: 2000 };

/** Searches for the settings with which Pi finishes the long session on the fewest tokens. */
export async function piTuning(): Promise<Target[]> {
  const trials = [];
  for (const reserveTokens of RESERVES) {
    for (const keepRecentTokens of KEPT) {
      const { finished, exchanges } = await play(pi({ reserveTokens, keepRecentTokens }), LONG_SESSION, WINDOW);
      trials.push({ reserveTokens, keepRecentTokens, "turns finished": finished, uncached: uncached(exchanges) });
    }
  }
  trials.sort((a, b) => b["turns finished"] - a["turns finished"] || a.uncached - b.uncached);
  printTable("Pi's compaction settings in the long session, 32k window, best first", trials);
  return [];
}
