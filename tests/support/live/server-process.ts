import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import getPort from "get-port";

export const LOOPBACK = "127.0.0.1";
const START_TIMEOUT_MS = 120_000;

export interface LiveServer {
  /** The server's root, without `/v1`. */
  url: string;
  model: string;
  /** All that the server has printed. */
  log(): string;
  stop(): Promise<void>;
}

export interface ServerProcess extends Omit<LiveServer, "model"> {
  /** A scratch folder that is the server's HOME, and goes when it stops. */
  home: string;
}

interface Launch {
  args: string[];
  env?: Record<string, string>;
}

/** Starts a server on a free loopback port, with none of the user's settings, and waits for 200 from `readyPath`. */
export async function startServerProcess(
  program: string,
  readyPath: string,
  launchOn: (port: number) => Launch,
): Promise<ServerProcess> {
  const home = await mkdtemp(join(tmpdir(), "kochab-live-"));
  const port = await getPort({ host: LOOPBACK });
  const url = `http://${LOOPBACK}:${port}`;
  const { args, env } = launchOn(port);
  const server = execa(program, args, {
    env: { ...homeEnv(home), ...env },
    extendEnv: false,
    all: true,
    buffer: false,
    reject: false,
    // Ollama runs each model in a child process.
    killDescendants: true,
  });
  let log = "";
  server.all.on("data", (chunk) => (log += chunk));
  let exited = false;
  const outcome = server.finally(() => {
    exited = true;
  });

  async function stop(): Promise<void> {
    server.kill();
    await outcome;
    await rm(home, { recursive: true, force: true });
  }

  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!exited && Date.now() < deadline) {
    const response = await fetch(url + readyPath, { signal: AbortSignal.timeout(5_000) }).catch(() => undefined);
    if (response?.ok) return { url, home, log: () => log, stop };
    await sleep(100);
  }
  await stop();
  throw new Error(`${program} did not become ready:\n${log}`);
}

export function homeEnv(home: string): Record<string, string> {
  return { HOME: home, USERPROFILE: home };
}
