import { kochab, type OpenAgent, pi } from "./agents.ts";
import { type PlayTurn, withSession } from "./context/play.ts";
import { TUNED } from "./pi-tuning.ts";
import { printTable, type Target } from "./report.ts";
import { alternate, now } from "./sampling.ts";
import { WINDOW } from "./stage.ts";
import { workload } from "./workloads.ts";

const [SHORT, LONG] = [200, 2000];
/** A prompt, a call, its result and an answer. */
const MESSAGES_PER_TURN = 4;
const ROUNDS = 25;
const MAX_RATIO = 1.5;
/** How near the two prompts must be in size before they are compared. */
const SIZE_TOLERANCE = 1000;

const TURNS = workload(
  { name: "short turns", seed: 6000, turns: (1.25 * LONG) / MESSAGES_PER_TURN },
  (project, turn) => ({
    prompt: `Read src/part-${turn}.ts.`,
    steps: [project.read(`src/part-${turn}.ts`, 30)],
  }),
);

type Timing = Record<"messages" | "promptTokens" | "afterSend" | "afterTool", number>;

/** Each call plays the session's next turn. */
function timedTurns(playTurn: PlayTurn): () => Promise<Timing> {
  let played = 0;
  return async () => {
    const task = TURNS.tasks[played++];
    if (!task) throw new Error("The two sessions never held prompts of a similar size");
    const sentAt = now();
    const { isFinished, exchanges } = await playTurn(task);
    const [first, second] = exchanges.filter(({ purpose }) => purpose === "work");
    if (!isFinished || !first || !second) throw new Error(`Turn ${played} was not finished`);
    return {
      messages: played * MESSAGES_PER_TURN,
      promptTokens: first.request.promptTokens,
      afterSend: first.request.receivedAt - sentAt,
      afterTool: second.request.receivedAt - first.answeredAt,
    };
  };
}

async function playUntil(next: () => Promise<Timing>, isThere: (timing: Timing) => boolean): Promise<Timing> {
  const timing = await next();
  return isThere(timing) ? timing : playUntil(next, isThere);
}

function compare(open: OpenAgent): Promise<Record<"short" | "long", Timing>> {
  return withSession(open, TURNS, WINDOW, (inShort) =>
    withSession(open, TURNS, WINDOW, async (inLong) => {
      const [short, long] = [timedTurns(inShort), timedTurns(inLong)];
      // The measured turns lie on both sides of the short session's mark.
      const { promptTokens } = await playUntil(
        short,
        ({ messages }) => messages >= SHORT - (ROUNDS * MESSAGES_PER_TURN) / 2,
      );
      await playUntil(long, (at) => at.messages >= LONG && Math.abs(at.promptTokens - promptTokens) < SIZE_TOLERANCE);
      return alternate({ short, long }, ROUNDS, (next) => next());
    }),
  );
}

export async function prepare(): Promise<Target[]> {
  const agents = { Kochab: await compare(kochab("codex")), "Pi, tuned": await compare(pi(TUNED)) };
  printTable(
    "Preparing a request, 32k window",
    Object.entries(agents).flatMap(([agent, sessions]) =>
      Object.values(sessions).map(({ messages, promptTokens, afterSend, afterTool }) => ({
        agent,
        messages,
        "prompt tokens": promptTokens,
        "send to request, ms": afterSend.toFixed(1),
        "tool call to next request, ms": afterTool.toFixed(1),
      })),
    ),
    `Medians of ${ROUNDS} alternating turns, in sessions built by real turns. The last column includes the tool, a small read.`,
    "Kochab shares the server's process and Pi does not, so compare each agent only with itself.",
  );

  const { short, long } = agents.Kochab;
  const target = (what: string, figure: keyof Timing): Target => ({
    wanted: `${what}: 2,000 messages take ≤ ${MAX_RATIO}× as long as 200`,
    measured: `${(long[figure] / short[figure]).toFixed(2)}×`,
    met: long[figure] <= MAX_RATIO * short[figure],
  });
  return [target("send to request", "afterSend"), target("tool call to next request", "afterTool")];
}
