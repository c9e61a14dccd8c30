import { type ChildProcess, execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import type { Duplex, Readable } from "node:stream";
import { type Launch, windowsProgram } from "./dialects.ts";

export interface Ending {
  /** Null where the signal ended it. */
  exitCode: number | null;
  /** Whether something that it started still held its output open. */
  leftProcesses: boolean;
}

interface Options {
  cwd: string;
  signal: AbortSignal;
  consume(output: Readable): Promise<void>;
}

interface Tree {
  root: ChildProcess;
  end(): Promise<unknown>;
}

const DRAIN_MS = 500;
const END_MS = 5000;

/** Runs a program with no input. Whichever way it ends, what it started ends too. */
export async function runProcessTree(launch: Launch, { cwd, signal, consume }: Options): Promise<Ending> {
  if (!existsSync(cwd)) throw new Error(`The project folder ${cwd} no longer exists.`);
  const { root, end } = process.platform === "win32" ? startOnWindows(launch, cwd) : startSupervised(launch, cwd);
  await once(root, "spawn");
  const outputs = [root.stdout, root.stderr].filter((stream) => stream !== null);
  // Settled, not fulfilled: an output that is still held open at the end is destroyed, which fails its reader.
  const drained = Promise.allSettled(outputs.map(consume));

  const exitCode = await new Promise<number | null>((resolve) => {
    root.on("exit", (code, killedBy) => resolve(killedBy ? 128 + constants.signals[killedBy] : code));
    signal.addEventListener("abort", () => resolve(null));
    if (signal.aborted) resolve(null);
  });
  const leftProcesses = exitCode !== null && !(await settlesWithin(drained, DRAIN_MS));
  const ended = end();
  if (exitCode === null || leftProcesses) {
    await settlesWithin(ended, END_MS);
    root.kill("SIGKILL");
    await settlesWithin(drained, DRAIN_MS);
    for (const output of outputs) output.destroy();
    await drained;
  }
  return { exitCode, leftProcesses };
}

function settlesWithin(promise: Promise<unknown>, milliseconds: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, milliseconds, false);
    promise.finally(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

/**
 * A watcher waits on descriptor 3, which closes when the worker says so or dies, even by SIGKILL. It then ends the
 * session and all descendants of it, first politely so that programs can remove their lock files.
 * Output goes through `cat` because Node's pipes are sockets, on which `> /dev/stderr` fails.
 */
const SUPERVISOR = `
( (
  trap '' HUP INT TERM
  watcher=$BASHPID
  read -r <&3
  tree=$(ps -A -o pid= -o ppid= -o sess= | awk -v root=$$ -v watcher=$watcher '
    { parent[$1] = $2; session[$1] = $3 }
    END { for (pid in parent) for (up = pid; up + 0 > 1 && up != watcher; up = parent[up])
      if (up == root || session[up] == root) { print pid; break } }')
  kill -TERM $tree 0
  sleep 0.2
  kill -KILL $tree 0
) & ) >/dev/null 2>&1
exec 3<&-
exec > >(cat) 2>&1
"$@"
exit`;

function startSupervised({ program, args, env }: Launch, cwd: string): Tree {
  const root = spawn("bash", ["-c", SUPERVISOR, "bash", program, ...args], {
    cwd,
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore", "pipe"],
  });
  const lifeline = root.stdio[3] as Duplex;
  const watcherGone = new Promise((resolve) => lifeline.on("close", resolve).on("error", resolve).resume());
  return {
    root,
    end() {
      lifeline.end();
      return watcherGone;
    },
  };
}

/** The shell's own job object ends its children with it; taskkill covers a shell that was not allowed to make one. */
function startOnWindows({ program, args, env }: Launch, cwd: string): Tree {
  const root = spawn(program, args, { cwd, env, windowsHide: true, stdio: ["ignore", "pipe", "pipe"] });
  return {
    root,
    async end() {
      // After its exit, the id may belong to another process.
      if (root.exitCode !== null || root.signalCode !== null) return;
      const taskkill = ["/pid", String(root.pid), "/t", "/f"];
      await new Promise((resolve) =>
        execFile(windowsProgram("taskkill.exe"), taskkill, { windowsHide: true }, resolve),
      );
    },
  };
}
