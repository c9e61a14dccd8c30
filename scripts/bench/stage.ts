import { makeScratch, type Scratch } from "../../tests/support/scratch.ts";
import {
  type ScriptedServer,
  type ScriptedServerOptions,
  startScriptedServer,
} from "../../tests/support/scripted-server/index.ts";

export const MODEL = "m";
export const WINDOW = 32_768;

/** What an agent is told of its surroundings. */
export interface Setting {
  scratch: Scratch;
  url: string;
  contextWindow: number;
  /** A session to go on with. It must be the project's newest. */
  sessionFile?: string;
}

export interface Stage extends Setting {
  server: ScriptedServer;
}

export interface StageOptions extends ScriptedServerOptions {
  files?: Record<string, string>;
}

/** A new user, a project and a scripted server with an empty cache. No two contenders share one. */
export async function withStage<Result>(
  { files, contextWindow = WINDOW, ...options }: StageOptions,
  use: (stage: Stage) => Promise<Result>,
): Promise<Result> {
  const server = await startScriptedServer({ flavour: "llamacpp", models: [MODEL], contextWindow, ...options });
  const scratch = makeScratch(files);
  try {
    return await use({ scratch, server, url: server.url, contextWindow });
  } finally {
    await server.close();
    scratch.remove();
  }
}
