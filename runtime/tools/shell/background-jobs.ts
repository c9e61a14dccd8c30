import { randomUUID } from "node:crypto";
import type { Job } from "../../protocol/shells.ts";
import type { CommandOutput } from "./command-output.ts";
import type { Ending } from "./process-tree.ts";

const MAX_RUNNING = 5;
const MAX_ENDED = 10;

interface Entry {
  job: Job;
  output: CommandOutput;
  stop: AbortController;
  ended: Promise<unknown>;
}

/** The commands that outlive their tool call, such as dev servers. They end with this process at the latest. */
export class BackgroundJobs {
  readonly #onChange: () => void;
  readonly #entries = new Map<string, Entry>();

  /** `onChange` is called when a job starts or ends, and not for its output. */
  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Oldest first: the running jobs, and the last few that have ended. */
  list(): Job[] {
    return [...this.#entries.values()].map(({ job }) => job);
  }

  /** The end of the job's output so far. */
  tail(id: string): string {
    return this.#entries.get(id)?.output.tail ?? "";
  }

  /** Resolves once the job and all that it started have ended. */
  async stop(id: string): Promise<void> {
    const entry = this.#entries.get(id);
    entry?.stop.abort();
    await entry?.ended;
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.list().map(({ id }) => this.stop(id)));
  }

  /** The running job whose output goes to this file. */
  writingTo(file: string): Job | undefined {
    return this.#running().find(({ output }) => output.log?.file === file)?.job;
  }

  requireRoom(): void {
    const running = this.#running();
    if (running.length < MAX_RUNNING) return;
    const choices = running.map(({ job, output }) => `kill ${output.savedAs} (${job.command.slice(0, 60)})`);
    throw new Error(`${MAX_RUNNING} background commands are running. Stop one first:\n${choices.join("\n")}`);
  }

  start(
    command: string,
    output: CommandOutput,
    run: (signal: AbortSignal) => Promise<Ending>,
  ): { id: string; ending: Promise<Ending> } {
    this.requireRoom();
    const job: Job = { id: randomUUID(), command, startedAt: Date.now(), status: "running", exitCode: null };
    const stop = new AbortController();
    const ending = run(stop.signal);
    const ended = ending
      .catch(() => ({ exitCode: null }))
      .then(({ exitCode }) => {
        entry.job = { ...job, status: exitCode === null ? "stopped" : "exited", exitCode };
        const past = this.list().filter(({ status }) => status !== "running");
        for (const { id } of past.slice(0, -MAX_ENDED)) this.#entries.delete(id);
        this.#onChange();
      });
    const entry: Entry = { job, output, stop, ended };
    this.#entries.set(job.id, entry);
    this.#onChange();
    return { id: job.id, ending };
  }

  #running(): Entry[] {
    return [...this.#entries.values()].filter(({ job }) => job.status === "running");
  }
}
