// `npm run test:soak`. SOAK_TURNS and SOAK_SEED choose another run.
import { expect } from "@playwright/test";
import { openDatabase } from "../../runtime/storage/database.ts";
import { COMMAND_LINES, runNode } from "../../scripts/bench/command-lines.ts";
import { withStage } from "../../scripts/bench/stage.ts";
import { choose, test } from "../app/fixtures.ts";
import { filesIn, isRunning } from "../app/process-helpers.ts";
import { makeScratch } from "../support/scratch.ts";
import { HEAP_EXTENSION, measureMemory } from "./memory.ts";
import { FILES, planTurns } from "./plan.ts";
import { modelName, Servers } from "./servers.ts";
import { openSession, User } from "./user.ts";

const TURNS = Number(process.env.SOAK_TURNS ?? 1000);
const SEED = Number(process.env.SOAK_SEED ?? 1);
/** Memory is measured after each tenth. No worker is killed after the fifth, since a new one would hide a leak. */
const TENTH = Math.floor(TURNS / 10);
/** Of the mean of the last two measurements, over that of the sixth and seventh. */
const MAX_GROWTH = { worker: 1.1, page: 1.1, main: 1.1, resident: 1.25 };

function expectValidRequests({ requests, admitted }: Servers): void {
  const faulty = requests.filter((request) => !admitted.has(request) || request.droppedTokens > 0);
  const described = faulty.map(({ model, status, promptTokens }) => ({ model, status, promptTokens }));
  expect.soft(described, "no request was invalid or over the window").toEqual([]);
}

/** Pairs each request that a server answered with a row. Only one that was cut short may lack figures. */
function expectTrueLedger({ requests, cut }: Servers, db): void {
  const rows = db
    .prepare("SELECT model, input + ifnull(cacheRead, 0) + ifnull(cacheWrite, 0) AS prompt, output FROM usage")
    .all();
  const take = (matches) => {
    const index = rows.findIndex(matches);
    return index >= 0 && rows.splice(index, 1);
  };
  const answered = requests.filter(({ status }) => status === 200);
  const inexact = answered
    .toSorted((a, b) => Number(cut.has(a)) - Number(cut.has(b)))
    .filter(
      (r) =>
        !take(
          ({ model, prompt, output }) => model === r.model && prompt === r.promptTokens && output === r.outputTokens,
        ),
    );
  const missing = inexact.filter(
    (r) =>
      !(
        cut.has(r) &&
        (take(({ model, prompt }) => model === r.model && prompt === r.promptTokens) ||
          take(({ model, prompt }) => model === r.model && prompt === null))
      ),
  );
  const tokens = (list) => list.reduce((sum, { promptTokens, outputTokens }) => sum + promptTokens + outputTokens, 0);
  console.log(
    `${requests.length} requests, ${answered.length} answered. In the ledger: ${answered.length - inexact.length} to the token (${tokens(answered) - tokens(inexact)} tokens),`,
    `${inexact.length - missing.length} as cut short, ${missing.length} missing.`,
  );
  const lost = missing.map(({ model, promptTokens, outputTokens }) => ({ model, promptTokens, outputTokens }));
  expect.soft(lost, "the ledger has every request").toEqual([]);
  // A request may be cancelled after it was sent, and before the server has answered it.
  expect
    .soft(
      rows.filter(({ prompt }) => prompt !== null),
      "the ledger has no other tokens",
    )
    .toEqual([]);
}

/** Pi itself continues each session, and must send a valid history that ends with the last answer. */
function lastAnswersInPi(files: string[]): Promise<string[]> {
  return withStage({ contextWindow: 2 ** 22, script: () => ({ text: "Opened." }) }, async (stage) => {
    const found = [];
    for (const file of files) {
      const options = ["--session", file, "--provider", "local", "--model", "m"];
      const { stdout, stderr } = await runNode(stage, [...COMMAND_LINES.Pi(stage), ...options, "Go on."]);
      const said = stage.server.requests.at(-1)?.messages.findLast(({ role }) => role === "assistant");
      found.push(stdout === "Opened." ? said?.text.match(/Answer \d+\./)?.[0] : stderr);
    }
    return found;
  });
}

test(`${TURNS} turns of seed ${SEED}`, async ({ launch }) => {
  const scratch = makeScratch({ ...FILES, "../pi/extensions/heap.js": HEAP_EXTENSION });
  const db = openDatabase(scratch.dataFolder);
  const servers = new Servers();
  await servers.start(db);
  const place = { dataDir: scratch.dataFolder, env: { PI_CODING_AGENT_DIR: scratch.agentFolder } };
  const app = await launch({ ...place, workspace: scratch.workspace });
  const user = new User(app, servers, scratch.workspace);
  await choose(app.page, "Model", modelName("openai-chat", 8192));

  const memory = [];
  const tally = { stop: 0, kill: 0, hiccup: 0, failure: 0, model: 0, mode: 0, size: 0, session: 0 };
  for (const [index, turn] of (await planTurns(SEED, TURNS)).entries()) {
    const n = index + 1;
    const { trouble } = turn;
    if (trouble?.by === "kill" && n > 5 * TENTH) trouble.by = "stop";
    for (const key of Object.keys(tally)) if (turn[key] || trouble?.[key] || trouble?.by === key) tally[key]++;
    await test.step(`turn ${n}: ${JSON.stringify(turn)}`, () => user.play(turn, n));
    if (n % TENTH !== 0) continue;
    await user.newSession();
    memory.push(await measureMemory(app));
    console.log(`turn ${n}`, memory.at(-1));
  }
  console.log(tally, `${user.sessions.length} sessions`);

  for (const [name, most] of Object.entries(MAX_GROWTH)) {
    const [sixth, seventh, , ninth, tenth] = memory.slice(5).map((measured) => measured[name]);
    expect.soft((ninth + tenth) / (sixth + seventh), `${name} memory is flat`).toBeLessThan(most);
  }
  expect.soft(user.doomedPids.filter(isRunning), "no interrupted command still runs").toEqual([]);
  const appPids = await app.electronApp.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
  await app.close();
  await expect
    .configure({ soft: true })
    .poll(() => appPids.filter(isRunning), "no process outlives the app")
    .toEqual([]);
  expectValidRequests(servers);
  expectTrueLedger(servers, db);

  const reopened = await launch(place);
  for (const session of user.sessions) await openSession(reopened.page, session);
  await reopened.close();
  const files = filesIn(scratch.agentFolder).filter((file) => file.endsWith(".jsonl"));
  const lastTexts = user.sessions.map(({ lastText }) => lastText);
  expect((await lastAnswersInPi(files)).sort(), "every session opens in Pi").toEqual(lastTexts.sort());

  db.close();
  await servers.close();
  scratch.remove();
});
