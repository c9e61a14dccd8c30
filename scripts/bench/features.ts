import { readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { writePiSession } from "../../tests/support/pi-sessions.ts";
import type { RecordedRequest, Reply } from "../../tests/support/scripted-server/index.ts";
import { condaProgram } from "../toolchain/conda.mjs";
import { editor, type OpenAgent, oneShot, pi, withAgent } from "./agents.ts";
import { COMMAND_LINES } from "./command-lines.ts";
import { ANSWER, FEATURES, type Feature, type Moment, PROMPT, type Use } from "./features/cases.ts";
import { TUNED } from "./pi-tuning.ts";
import { printTable, type Target, whole } from "./report.ts";
import { alternate, now } from "./sampling.ts";
import { type Stage, withStage } from "./stage.ts";

const ROUNDS = 5;
const GROWTH = 10;

const DOORS = { run: oneShot(COMMAND_LINES.Kochab), print: oneShot(COMMAND_LINES.Pi), acp: editor, rpc: pi(TUNED) };
const PAIRS = [
  { title: "`kochab run` beside `pi -p`", ours: "run", peer: "print" },
  { title: "`kochab acp` beside Pi's RPC mode", ours: "acp", peer: "rpc" },
] as const;

type Times = Partial<Record<keyof typeof DOORS, { ms: number }>>;

/** A tool's error also names the file, so a change is looked for on disk. */
function isDone({ call, proof, leaves = {} }: Use, requests: RecordedRequest[], workspace: string): boolean {
  const heard = requests.flatMap(({ messages }) => messages.filter(({ role }) => !call || role === "tool"));
  return (
    heard.some(({ text }) => text.includes(proof)) &&
    !heard.some(({ text }) => text === "/compact") &&
    Object.entries(leaves).every(([path, text]) => readFileSync(join(workspace, path), "utf8") === text)
  );
}

async function visit(open: OpenAgent, stage: Stage, use: Use): Promise<Record<Moment, number>> {
  const { prompt = PROMPT, history, answer } = use;
  const { agentFolder, workspace } = stage.scratch;
  use.arrange?.(stage.scratch);
  rmSync(join(agentFolder, "sessions"), { recursive: true, force: true });
  const sessionFile = history && writePiSession(agentFolder, { cwd: workspace, messages: history });
  const opened = now();
  return withAgent(open, { ...stage, sessionFile }, async (agent) => {
    const sent = now();
    const text = await agent.send(prompt);
    const answered = now();
    const requests = stage.server.requests.splice(0);
    const [first, last] = [requests[0], requests.at(-1)];
    const isAnswered = prompt === "/compact" || text.endsWith(answer?.text ?? ANSWER);
    if (!first || !last || !isAnswered || !isDone(use, requests, workspace)) {
      throw new Error(`The work was not done: ${last?.messages.at(-1)?.text.slice(0, 300)}`);
    }
    return { opened, sent, firstRequest: first.receivedAt, lastRequest: last.receivedAt, answered };
  });
}

function time({ at, span: [from, to] }: Feature, size: number): Promise<Times> {
  const use = at(size);
  const script = (request: RecordedRequest): Reply =>
    use.call && request.messages.at(-1)?.role === "user"
      ? { calls: [use.call(request)] }
      : (use.answer ?? { text: ANSWER });
  // `pi -p` has no command that compacts.
  const { print, ...others } = DOORS;
  const doors: Record<string, OpenAgent> = use.prompt === "/compact" ? others : DOORS;
  return withStage({ files: use.files, contextWindow: use.contextWindow, script }, (stage) =>
    alternate(doors, ROUNDS, async (open) => {
      const moments = await visit(open, stage, use);
      return { ms: moments[to] - moments[from] };
    }),
  );
}

export async function features(): Promise<Target[]> {
  // Pi's find runs fd, which it may not download here.
  process.env.PATH += delimiter + dirname(await condaProgram("fd-find", "fd"));
  // FEATURES=read,edit times only those.
  const chosen = Object.entries(FEATURES).filter(([name]) => process.env.FEATURES?.split(",").includes(name) ?? true);
  const results = await Array.fromAsync(chosen, async ([name, feature]) => ({
    name,
    feature,
    usual: await time(feature, feature.usual),
    large: await time(feature, GROWTH * feature.usual),
  }));

  return PAIRS.map(({ title, ours, peer }) => {
    const msOf = (times: Times): number => times[ours]?.ms ?? Number.NaN;
    const ofPi = (times: Times): string => (times[peer] ? `${(msOf(times) / times[peer].ms).toFixed(2)}×` : "—");
    const rows = results.map((result) => ({ ...result, growth: msOf(result.large) / msOf(result.usual) }));
    printTable(
      title,
      rows.map(({ name, feature, usual, large, growth }) => ({
        feature: name,
        "usual input": `${whole(feature.usual)} ${feature.unit}`,
        ms: msOf(usual),
        "of Pi's": ofPi(usual),
        "ten times, ms": msOf(large),
        "of Pi's ": ofPi(large),
        growth: `${growth.toFixed(1)}×`,
      })),
      `Medians of ${ROUNDS} alternating runs, each in a new process.`,
    );
    const worst = rows.reduce((a, b) => (b.growth > a.growth ? b : a));
    return {
      wanted: `kochab ${ours}: ten times the input takes ≤ ${GROWTH}× as long`,
      measured: `${worst.growth.toFixed(1)}× at worst (${worst.name})`,
      met: worst.growth <= GROWTH,
    };
  });
}
