import { setTimeout as sleep } from "node:timers/promises";
import { button } from "../../../tests/app/fixtures.ts";
import type { App } from "../../../tests/support/app.ts";
import { printTable, type Target, whole } from "../report.ts";
import { now, sum } from "../sampling.ts";
import { untilReady, withDesk } from "./desk.ts";
import { timed } from "./stopwatch.ts";

const WINDOWS = 10;
const SETTLE_MS = 500;
const MAX_SLOWING = 1.5;

async function megabytes({ electronApp }: App): Promise<number> {
  await sleep(SETTLE_MS);
  const metrics = await electronApp.evaluate(({ app }) => app.getAppMetrics());
  return sum(metrics.map(({ memory }) => memory.workingSetSize)) / 1024;
}

async function addWindow(app: App): Promise<Record<"ms" | "memory", number>> {
  const ready = app.electronApp.waitForEvent("window").then(untilReady).then(now);
  const press = (): Promise<void> => button(app.page, "New window").click();
  const { ms } = await timed(app.page, press, () => ready);
  return { ms, memory: await megabytes(app) };
}

export function tenWindows(): Promise<Target[]> {
  return withDesk({}, async ({ app }) => {
    const one = await megabytes(app);
    const second = await addWindow(app);
    let last = second;
    for (let count = 3; count <= WINDOWS; count++) last = await addWindow(app);
    printTable(
      "Ten windows",
      [
        { windows: 1, "opening the last, ms": "—", "all processes, MB": one },
        { windows: 2, "opening the last, ms": second.ms, "all processes, MB": second.memory },
        { windows: WINDOWS, "opening the last, ms": last.ms, "all processes, MB": last.memory },
      ],
      `Each window adds ${whole((last.memory - one) / (WINDOWS - 1))} MB of working sets, which count a shared page in each process.`,
    );
    const [slowing, growth] = [last.ms / second.ms, last.memory / one];
    return [
      {
        wanted: `the tenth window opens in ≤ ${MAX_SLOWING}× the second's time`,
        measured: `${slowing.toFixed(2)}×`,
        met: slowing <= MAX_SLOWING,
      },
      {
        wanted: `ten windows take ≤ ${WINDOWS}× the memory of one`,
        measured: `${growth.toFixed(1)}×`,
        met: growth <= WINDOWS,
      },
    ];
  });
}
