import type { RecordedRequest, Reply } from "../../../tests/support/scripted-server/index.ts";
import { type OpenAgent, withAgent } from "../agents.ts";
import { now, sum } from "../sampling.ts";
import { type Purpose, ScriptedModel, type Task } from "../scripted-model.ts";
import { withStage } from "../stage.ts";
import type { Workload } from "../workloads.ts";

export interface Exchange {
  request: RecordedRequest;
  purpose: Purpose;
  /** Whether it came before the turn's answer. The rest happens while the user reads. */
  isWaitedFor: boolean;
  /** When the server began its reply. */
  answeredAt: number;
}

export interface PlayedTurn {
  /** The model took every step, and the user was shown its answer. */
  isFinished: boolean;
  exchanges: Exchange[];
}

export type PlayTurn = (task: Task) => Promise<PlayedTurn>;

export interface Played {
  turns: number;
  finished: number;
  exchanges: Exchange[];
}

/** Opens a session in the workload's project, with the scripted model behind it. */
export function withSession<Result>(
  open: OpenAgent,
  { files, language }: Workload,
  contextWindow: number,
  use: (playTurn: PlayTurn) => Promise<Result>,
): Promise<Result> {
  const model = new ScriptedModel(language);
  const answerTimes = new WeakMap<RecordedRequest, number>();
  const script = (request: RecordedRequest): Reply => {
    const reply = model.reply(request);
    answerTimes.set(request, now());
    return reply;
  };
  return withStage({ files, contextWindow, script }, (stage) =>
    withAgent(open, stage, (agent) =>
      use(async (task) => {
        model.begin(task, stage.scratch.workspace);
        const shown = await agent.send(task.prompt);
        const requests = stage.server.requests.splice(0);
        const answerAt = requests.findLastIndex((request) => model.purposeOf(request) === "work");
        const exchanges = requests.map((request, index) => ({
          request,
          purpose: model.purposeOf(request),
          isWaitedFor: index <= answerAt,
          answeredAt: answerTimes.get(request) ?? request.receivedAt,
        }));
        return { isFinished: shown === task.answer, exchanges };
      }),
    ),
  );
}

export async function playAll(tasks: readonly Task[], playTurn: PlayTurn): Promise<Played> {
  const turns: PlayedTurn[] = [];
  for (const task of tasks) turns.push(await playTurn(task));
  return {
    turns: turns.length,
    finished: turns.filter(({ isFinished }) => isFinished).length,
    exchanges: turns.flatMap(({ exchanges }) => exchanges),
  };
}

export function play(open: OpenAgent, workload: Workload, contextWindow: number): Promise<Played> {
  return withSession(open, workload, contextWindow, (playTurn) => playAll(workload.tasks, playTurn));
}

/** What the server had to read, by its own count. A request that it refused cost nothing. */
export function uncached(exchanges: readonly Exchange[]): number {
  const accepted = exchanges.filter(({ request }) => request.status === 200);
  return sum(accepted.map(({ request }) => request.promptTokens - request.cachedTokens));
}

export function overWindow({ exchanges }: Played, window: number): number {
  return exchanges.filter(({ request }) => request.promptTokens >= window).length;
}

export function figuresOf(played: Played, window: number): Record<string, string | number> {
  const { turns, finished, exchanges } = played;
  return {
    turns: `${finished} of ${turns}`,
    requests: exchanges.length,
    summaries: exchanges.filter(({ purpose }) => purpose === "summary").length,
    "over window": overWindow(played, window),
    "uncached tokens": uncached(exchanges),
    "waited for": uncached(exchanges.filter(({ isWaitedFor }) => isWaitedFor)),
  };
}
