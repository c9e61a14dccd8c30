import { dirname } from "node:path";
import { ProblemError } from "../protocol/problems.ts";
import type { InboxItem, Run } from "../protocol/teammates.ts";
import type { Db } from "../storage/database.ts";
import type { SessionLock } from "../storage/session-lock.ts";
import { watchTeammates } from "./bell.ts";
import { queueDueRuns } from "./due.ts";
import { failRun, takeUnannounced } from "./inbox.ts";
import { openRuns, savedRun, updateRun } from "./runs.ts";
import { takeSchedulerLock } from "./scheduler-lock.ts";

const MAX_WORKING = 4;
const MAX_CRASHES = 3;
const CRASH_PAUSE_MS = 1000;
/** Timers stand still in sleep and ignore a change of the clock, so none is trusted for longer. */
const LOOK_MS = 30_000;
/** A worker that has not counted its time for this many looks hangs. */
const MAX_SILENT_LOOKS = 4;

/** A process that runs `work` from worker.ts, and ends when that does or when the scheduler's process does. */
export interface WorkerProcess {
  exited: Promise<unknown>;
  kill(): void;
}

export interface SchedulerOptions {
  db: Db;
  startWorker(run: Run): WorkerProcess;
  /** Called once for each new item of the inbox. */
  announce(item: InboxItem): void;
  onError(error: unknown): void;
  now(): number;
}

interface Shift {
  run: number;
  process: WorkerProcess;
  ended: Promise<void>;
  spentMs: number;
  silentLooks: number;
}

/** Starts a worker for each teammate that has something to do. All that it knows is in the database. */
export class Scheduler {
  readonly #options: SchedulerOptions;
  readonly #lock: SessionLock;
  readonly #unwatch: () => void;
  /** By teammate. */
  readonly #shifts = new Map<string, Shift>();
  readonly #patrol: NodeJS.Timeout;
  #alarm: NodeJS.Timeout | undefined;
  #lookedAt = 0;
  #isClosed = false;

  /** Throws `schedulerRunning` where the data folder has one. */
  constructor(options: SchedulerOptions) {
    const lock = takeSchedulerLock(options.db);
    if (!lock) throw new ProblemError("schedulerRunning", { path: dirname(options.db.name) });
    this.#options = options;
    this.#lock = lock;
    this.#unwatch = watchTeammates(options.db, () => this.look());
    this.#patrol = setInterval(() => {
      this.#guarded(() => this.#endHungWorkers());
      this.look();
    }, LOOK_MS);
    this.look();
  }

  /** Happens by itself. Call it on waking from sleep, to lose no time. */
  look(): void {
    this.#guarded(() => {
      const { db, announce } = this.#options;
      const now = this.#options.now();
      const nextAt = queueDueRuns(db, now, this.#lookedAt);
      this.#lookedAt = now;
      const runs = openRuns(db);
      this.#startWorkers(runs, now);
      for (const item of takeUnannounced(db)) announce(item);

      const wait = Math.min(nextAt, ...runs.flatMap(({ retryAt }) => (retryAt && retryAt > now ? retryAt : []))) - now;
      clearTimeout(this.#alarm);
      if (wait < LOOK_MS) this.#alarm = setTimeout(() => this.look(), wait);
    });
  }

  /** The runs that this cuts short go on at the next start. */
  async close(): Promise<void> {
    this.#isClosed = true;
    this.#unwatch();
    clearInterval(this.#patrol);
    clearTimeout(this.#alarm);
    const shifts = [...this.#shifts.values()];
    for (const { process } of shifts) process.kill();
    await Promise.all(shifts.map(({ ended }) => ended));
    this.#lock.release();
  }

  /** A full disk or a busy database must not end the scheduler: the next look tries again. */
  #guarded(work: () => void): void {
    try {
      if (!this.#isClosed) work();
    } catch (error) {
      this.#options.onError(error);
    }
  }

  #startWorkers(runs: Run[], now: number): void {
    const firsts = [...Map.groupBy(runs, ({ teammate }) => teammate).values()].flatMap((own) => own.slice(0, 1));
    const active = firsts.filter(({ state }) => state !== "waiting");
    const free = MAX_WORKING - active.filter(({ teammate }) => this.#shifts.has(teammate)).length;
    const ready = active.filter(({ teammate, retryAt }) => !this.#shifts.has(teammate) && isPast(retryAt, now));
    for (const run of ready.slice(0, Math.max(free, 0))) this.#start(run, now);
  }

  #start(run: Run, now: number): void {
    const { id, teammate, startedAt, spentMs } = run;
    const { db, startWorker, onError } = this.#options;
    if (!updateRun(db, id, { state: "running", startedAt: startedAt ?? now, retryAt: null })) return;
    const process = startWorker(run);
    const ended = process.exited.catch(onError).then(() => {
      this.#shifts.delete(teammate);
      this.#guarded(() => this.#countCrash(id));
      this.look();
    });
    this.#shifts.set(teammate, { run: id, process, ended, spentMs, silentLooks: 0 });
  }

  /** A worker that ends in good order leaves its run in another state. */
  #countCrash(id: number): void {
    const { db, now } = this.#options;
    const run = savedRun(db, id);
    if (run?.state !== "running") return;
    const crashes = run.crashes + 1;
    if (crashes >= MAX_CRASHES) failRun(db, run, { code: "teammateCrashed", params: { times: crashes } }, now());
    else updateRun(db, id, { state: "queued", crashes, retryAt: now() + CRASH_PAUSE_MS });
  }

  #endHungWorkers(): void {
    for (const shift of this.#shifts.values()) {
      const run = savedRun(this.#options.db, shift.run);
      const isSilent = run?.state !== "waiting" && (run?.spentMs ?? shift.spentMs) === shift.spentMs;
      shift.silentLooks = isSilent ? shift.silentLooks + 1 : 0;
      shift.spentMs = run?.spentMs ?? shift.spentMs;
      if (shift.silentLooks >= MAX_SILENT_LOOKS) shift.process.kill();
    }
  }
}

/** No pause is an hour long, unless the clock has been set back since it began. */
function isPast(retryAt: number | null, now: number): boolean {
  return retryAt === null || retryAt <= now || retryAt - now > 3_600_000;
}
