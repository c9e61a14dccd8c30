import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { RecordedRequest, Reply } from "../../tests/support/scripted-server/index.ts";
import { seedTeam, whoAsks } from "../../tests/support/teams.ts";
import { COMMAND_LINES, runNode } from "./command-lines.ts";
import { sourceLines, thinking } from "./material.ts";
import { printTable, type Target } from "./report.ts";
import { alternate, sum } from "./sampling.ts";
import { ScriptedModel, type Task } from "./scripted-model.ts";
import { withStage } from "./stage.ts";

const MEMBERS = ["One", "Two", "Three"];
const REPLY_MS = 500;
const USUAL_LINES = 300;
const ROUNDS = 5;
const [OLD, NEW] = ["export const REVISION = 1;", "export const REVISION = 2;"];

interface Workload {
  parts: number;
  lines: number;
  isTeam: boolean;
  replyMs: number;
}

/** Read a module, change one line of it, and report in about 120 tokens. */
function partOf(index: number): Task & { path: string } {
  const path = `module-${index}.ts`;
  return {
    path,
    prompt: `Read ${path} in full, raise its REVISION by one, and say what you found. You are done when the file is saved.`,
    steps: [
      { kind: "read", path },
      { kind: "edit", path, oldText: OLD, newText: NEW },
    ],
    answer: `${thinking(index, "en")} ${path} is at revision 2.`,
  };
}

async function play({
  parts: count,
  lines,
  isTeam,
  replyMs,
}: Workload): Promise<Record<"wholeMs" | "membersMs" | "context" | "tokens", number>> {
  const parts = MEMBERS.slice(0, count).map((name, index) => ({ name, ...partOf(index) }));
  const files = Object.fromEntries(
    parts.map(({ path }, index) => [path, [OLD, ...sourceLines(index, lines)].join("\n")]),
  );
  const prompt = parts.map((part) => part.prompt).join("\n");
  const answer = parts.map((part) => part.answer).join("\n");
  const tasks = isTeam ? parts : [{ name: "", prompt, answer, steps: parts.flatMap(({ steps }) => steps) }];
  const models = new Map(tasks.map(({ name }) => [name, new ScriptedModel()]));
  const conductor = [parts.map(({ name, prompt }) => `@${name} ${prompt}`).join("\n"), answer];
  const script = async (request: RecordedRequest): Promise<Reply> => {
    await sleep(replyMs);
    return models.get(whoAsks(request))?.reply(request) ?? { thinking: thinking(9, "en"), text: conductor.shift() };
  };

  // A server that works on requests side by side, with a window in which the single agent need fold nothing.
  return withStage({ flavour: "vllm", contextWindow: 65_536, files, script }, async (stage) => {
    const { workspace, dataFolder } = stage.scratch;
    const description = "Reads and edits TypeScript modules, and reports what it changed.";
    seedTeam(dataFolder, { agents: Object.fromEntries(MEMBERS.map((name) => [name, { description }])) });
    for (const task of tasks) models.get(task.name)?.begin(task, workspace);
    const outcome = await runNode(stage, [
      ...COMMAND_LINES.Kochab(stage),
      ...(isTeam ? ["--team", "Crew"] : []),
      prompt,
    ]);
    const isDone = parts.every(({ path }) => readFileSync(join(workspace, path), "utf8").includes(NEW));
    if (outcome.exitCode !== 0 || !isDone) throw new Error(`The task was not finished: ${outcome.stderr}`);

    const { requests } = stage.server;
    const own = requests.filter((request) => whoAsks(request) === (isTeam ? "Lead" : ""));
    const size = ({ promptTokens, outputTokens }: RecordedRequest): number => promptTokens + outputTokens;
    return {
      wholeMs: outcome.exitedAt - outcome.spawnedAt,
      membersMs: (own.at(-1)?.receivedAt ?? 0) - (own[0]?.receivedAt ?? 0) - replyMs,
      context: Math.max(...own.map(size)),
      tokens: sum(requests.map(size)),
    };
  });
}

async function time(): Promise<Target> {
  const workload = { lines: USUAL_LINES, isTeam: true, replyMs: REPLY_MS };
  const subjects = { one: { ...workload, parts: 1 }, three: { ...workload, parts: 3 } };
  const { one, three } = await alternate(subjects, ROUNDS, play);
  const row = (span: string, figure: "membersMs" | "wholeMs"): Record<string, string | number> => ({
    span,
    "one member, ms": one[figure],
    "three members, ms": three[figure],
    ratio: (three[figure] / one[figure]).toFixed(2),
  });
  printTable(
    "Teams: time",
    [row("from dispatch to results", "membersMs"), row("the whole command", "wholeMs")],
    `Each member reads ${USUAL_LINES} lines, edits one and reports. Every reply takes ${REPLY_MS} ms however many run at once,`,
    `so this measures Kochab and not a GPU that members share. Medians of ${ROUNDS}.`,
  );
  const ratio = three.membersMs / one.membersMs;
  return { wanted: "three members in ≤ 1.3× the time of one", measured: `${ratio.toFixed(2)}×`, met: ratio <= 1.3 };
}

/** With replies that take no time, so that only Kochab's own work is left. */
async function growth(): Promise<Target> {
  const at = (lines: number, isTeam: boolean): Workload => ({ parts: 3, lines, isTeam, replyMs: 0 });
  const subjects = { team: at(60, true), single: at(60, false), largeTeam: at(600, true), largeSingle: at(600, false) };
  const { team, single, largeTeam, largeSingle } = await alternate(subjects, ROUNDS, play);
  const row = (lines: number, ms: number, alone: number): Record<string, string | number> => ({
    "lines a part": lines,
    "team, ms": ms,
    "single agent, ms": alone,
    ratio: (ms / alone).toFixed(2),
  });
  printTable("Teams: a whole `kochab run`, with instant replies", [
    row(60, team.wholeMs, single.wholeMs),
    row(600, largeTeam.wholeMs, largeSingle.wholeMs),
  ]);
  const ratio = largeTeam.wholeMs / team.wholeMs;
  return {
    wanted: "a round: ten times the input takes ≤ 10× as long",
    measured: `${ratio.toFixed(1)}×`,
    met: ratio <= 10,
  };
}

async function context(): Promise<Target> {
  const results = await Array.fromAsync([50, USUAL_LINES, 600], async (lines) => {
    const workload = { parts: 3, lines, replyMs: 0 };
    const [single, team] = [await play({ ...workload, isTeam: false }), await play({ ...workload, isTeam: true })];
    return { lines, single, team, ratio: team.context / single.context };
  });
  printTable(
    "Teams: context on a three-part task",
    results.map(({ lines, single, team, ratio }) => ({
      "lines a part": lines,
      "single agent": single.context,
      conductor: team.context,
      ratio: ratio.toFixed(2),
      "all tokens, single": single.tokens,
      "all tokens, team": team.tokens,
    })),
    "Context is the largest request with its reply. All tokens are those of every request, cached ones included.",
  );
  const ratio = results.find(({ lines }) => lines === USUAL_LINES)?.ratio ?? Number.NaN;
  const measured = `${ratio.toFixed(2)} at ${USUAL_LINES} lines a part`;
  return { wanted: "conductor's context ≤ 1/3 of a single agent's", measured, met: ratio <= 1 / 3 };
}

export async function teams(): Promise<Target[]> {
  return [await time(), await growth(), await context()];
}
