import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { choose, composer } from "../../../tests/app/fixtures.ts";
import { scratchFolder } from "../../../tests/support/app.ts";
import { writePiSession } from "../../../tests/support/pi-sessions.ts";
import { seedTeam } from "../../../tests/support/teams.ts";
import { sourceLines, thinking } from "../material.ts";
import { printTable, type Target, whole } from "../report.ts";
import { alternate } from "../sampling.ts";
import { CASES, type Go, LINES } from "./cases.ts";
import { answer, openStored, withDesk } from "./desk.ts";
import { type Timing, timed } from "./stopwatch.ts";
import { tenWindows } from "./ten-windows.ts";

const ROUNDS = 3;
const SCALE = 10;
const PROJECTS = 5;
const SESSIONS_A_PROJECT = 10;
const PAUSE_MS = 100;

type Scaled = Omit<Go, "seed"> & { firstIndex: Timing };

function furnish(scale: number, dataDir: string, workspace: string): void {
  for (let project = 0; project < PROJECTS * scale; project++) {
    const cwd = scratchFolder(`project${project}`);
    for (let session = 0; session < SESSIONS_A_PROJECT; session++) {
      const messages = Array.from({ length: 20 }, (_, index) => thinking(project * 1000 + session * 20 + index, "en"));
      writePiSession(join(dataDir, "pi"), { cwd, messages });
    }
  }
  for (let file = 0; file < 100 * scale; file++)
    writeFileSync(join(workspace, `file${file}.ts`), sourceLines(file, 20).join("\n"));
  writeFileSync(join(workspace, "long.ts"), sourceLines(0, LINES * scale).join("\n"));
  writeFileSync(join(workspace, "long.md"), Array.from({ length: 10 * scale }, (_, part) => answer(part)).join("\n\n"));
  const agents = Object.fromEntries(Array.from({ length: scale }, (_, index) => [`Member${index}`, {}]));
  seedTeam(dataDir, { agents });
}

/** An app in which everything is `scale` times the usual, and no session has been indexed yet. */
function withScaled<Result>(scale: number, use: (scaled: Scaled) => Promise<Result>): Promise<Result> {
  return withDesk(
    { Long: 200 * scale, Other: 4 },
    async (desk) => {
      const { page } = desk.app;
      const allListed = (count: number): number =>
        document.querySelectorAll("nav section").length > count ? performance.now() : 0;
      const ms = await (await page.waitForFunction(allListed, PROJECTS * scale)).jsonValue();
      await openStored(page, "Long");
      await choose(page, "Approvals", "Full");
      return use({ ...desk, page, scale, firstIndex: { ms, taskMs: 0 } });
    },
    (dataDir, workspace) => furnish(scale, dataDir, workspace),
  );
}

async function keyMs({ page }: Scaled): Promise<number> {
  const { key } = await alternate({ key: "a" }, 15, (key) =>
    timed(page, () => composer(page).press(key), ["[data-part=composer]", ""]),
  );
  await composer(page).fill("");
  return key.ms;
}

async function compare(apps: Record<"usual" | "large", Scaled>): Promise<Target[]> {
  const key = await keyMs(apps.usual);
  const first = { usual: apps.usual.firstIndex, large: apps.large.firstIndex };
  const results = [{ feature: "A first index, to all projects listed", input: "50 sessions", ...first }];
  let seed = 0;
  for (const { feature, input, run } of CASES) {
    const times = await alternate(apps, ROUNDS, async (app) => {
      await sleep(PAUSE_MS);
      return run({ ...app, seed: ++seed });
    });
    results.push({ feature, input, ...times });
  }
  printTable(
    "Features in the window",
    results.map(({ feature, input, usual, large }) => ({
      feature,
      "usual input": input,
      "usual, ms": usual.ms,
      "in keys": (usual.ms / key).toFixed(1),
      "ten times, ms": large.ms,
      ratio: `${(large.ms / usual.ms).toFixed(1)}×`,
      "task over 50 ms": large.taskMs || "—",
    })),
    `From the click or key to the paint of its result. Medians of ${ROUNDS} alternating runs; the first index is one run, from the page's start.`,
    `A key in the composer is painted in ${whole(key)} ms. The last column is the page's longest task at ten times.`,
  );
  return results.map(({ feature, usual, large }) => ({
    wanted: `${feature}: ${SCALE}× the input in ≤ ${SCALE}× the time`,
    measured: `${(large.ms / usual.ms).toFixed(1)}×`,
    met: large.ms <= SCALE * usual.ms,
  }));
}

/** Each feature in the real window, on a usual input and on one ten times larger. */
export async function features(): Promise<Target[]> {
  const targets = await withScaled(1, (usual) => withScaled(SCALE, (large) => compare({ usual, large })));
  return [...targets, ...(await tenWindows())];
}
