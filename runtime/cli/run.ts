import { finished } from "node:stream/promises";
import { MODES } from "../protocol/modes.ts";
import { describeProblem } from "../protocol/problems.ts";
import { MAX_PROMPT_CHARS } from "../protocol/prompts.ts";
import type { Session, TurnResult } from "../session/session.ts";
import { SessionWatch } from "../session/session-watch.ts";
import { speakerFor, teamState } from "../teams/speaker.ts";
import { sumUsage } from "../telemetry/totals.ts";
import { detectEncoding } from "../tools/files/encoding.ts";
import { CommandLine } from "./command-line.ts";
import type { RunOptions } from "./options.ts";
import { takeStdout } from "./stdout.ts";
import { askOnTerminal, ProgressPrinter, say } from "./terminal.ts";

const PROGRESS_MS = 100;

async function readStdin(): Promise<string> {
  if (process.stdin.isTTY) return "";
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > MAX_PROMPT_CHARS)
      throw new Error(
        `The prompt on stdin is over ${MAX_PROMPT_CHARS / 1e6} MB. Save it as a file, and ask the model to read what it needs.`,
      );
  }
  const bytes = Buffer.concat(chunks);
  const encoding = await detectEncoding(bytes);
  if (!encoding) throw new Error("The prompt on stdin is not text. Save it as UTF-8.");
  return encoding.decode(bytes).replaceAll("\r\n", "\n");
}

async function readPrompt({ prompt }: RunOptions): Promise<string> {
  const given = prompt && prompt !== "-" ? prompt : await readStdin();
  if (!given.trim()) throw new Error('There is no prompt. Give one as in: kochab run "fix the failing test"');
  return given.trim();
}

async function sendWithProgress(session: Session, prompt: string): Promise<TurnResult> {
  const speaker = await speakerFor(session);
  const watch = new SessionWatch(session);
  const progress = new ProgressPrinter(watch.items, MODES[session.settings.mode].silent);
  const earlierRounds = teamState(session).rounds.length;
  const print = (ending: TurnResult["problem"]): void => {
    progress.print(watch.items, ending);
    progress.printRuns(teamState(session).rounds[earlierRounds]);
  };
  const ticker = setInterval(() => print(session.activity.turn?.problem), PROGRESS_MS);
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void session.stop());
  const result = await speaker.send(prompt).finally(() => clearInterval(ticker));
  print(result.problem);
  return result;
}

/** `kochab run`: one turn. Gives the exit code. */
export async function run(options: RunOptions): Promise<number> {
  const stdout = takeStdout();
  const prompt = await readPrompt(options);
  const commandLine = new CommandLine(options);
  const { session, savedModel } = await commandLine.open(
    { workspace: options.cwd, newest: options.continue },
    { approve: askOnTerminal, onChange: () => {} },
  );
  const earlierRequests = session.journal.requests.length;
  function print(text: string): Promise<void> {
    const usage = sumUsage(session.journal.requests.slice(earlierRequests).map((request) => request.usage));
    return finished(stdout.end(`${options.json ? JSON.stringify({ text, usage }) : text}\n`));
  }
  try {
    if (prompt === "/compact") {
      await session.compact();
      if (options.json) await print("");
      return 0;
    }
    const { outcome, text, problem, kept } = await sendWithProgress(session, prompt);
    // A mistyped option must not stay with the session.
    if (!kept) session.configure({ model: savedModel });

    // An answer that was cut off is still worth having.
    if (outcome === "answered" || problem?.code === "outputLimit") await print(text);
    if (outcome === "answered") return 0;
    say(`kochab: ${problem ? describeProblem(problem) : "Stopped."}`);
    return 1;
  } finally {
    await Promise.all([session.close(), commandLine.close()]);
  }
}
