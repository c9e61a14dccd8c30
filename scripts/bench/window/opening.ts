import { setTimeout as sleep } from "node:timers/promises";
import { printTable, type Target } from "../report.ts";
import { alternate } from "../sampling.ts";
import { openStored, withDesk } from "./desk.ts";

const ROUNDS = 9;
const MAX_RATIO = 2;
const READING_MS = 400;
const SIZES = { Short: 20, Long: 2000 };

export function opening(): Promise<Target[]> {
  return withDesk({ ...SIZES, Other: 4 }, async ({ app: { page } }) => {
    const times = await alternate({ Short: "Short", Long: "Long" }, ROUNDS, async (title) => {
      await openStored(page, "Other");
      await sleep(READING_MS);
      const timing = await openStored(page, title);
      await sleep(READING_MS);
      return timing;
    });
    printTable(
      "Opening a session",
      (["Short", "Long"] as const).map((title) => ({ messages: SIZES[title], "click to paint, ms": times[title].ms })),
      `Medians of ${ROUNDS} alternating openings, each from a third session.`,
    );
    const ratio = times.Long.ms / times.Short.ms;
    return [
      {
        wanted: `opening 2,000 messages ≤ ${MAX_RATIO}× 20`,
        measured: `${ratio.toFixed(2)}×`,
        met: ratio <= MAX_RATIO,
      },
    ];
  });
}
