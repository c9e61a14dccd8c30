import {
  type RecordedRequest,
  type ScriptedServer,
  type ScriptedServerOptions,
  startScriptedServer,
} from "../support/scripted-server/index.ts";

/** Only a pre-fill asks for so little. */
function isPrefill({ maxTokens }: RecordedRequest): boolean {
  return maxTokens === 2;
}

/**
 * A scripted server of a kind that the app finds by itself. The app pre-fills such a server whenever it is idle,
 * so those requests take no reply from the script, and are left out of `requests`.
 */
export async function startLocalModel({
  script = [],
  ...options
}: ScriptedServerOptions = {}): Promise<ScriptedServer> {
  const queue = Array.isArray(script) ? [...script] : [];
  const server = await startScriptedServer({
    flavour: "llamacpp",
    ...options,
    script(request) {
      if (isPrefill(request)) return { text: "." };
      return queue.shift() ?? (Array.isArray(script) ? { error: { status: 400 } } : script(request));
    },
  });
  return {
    ...server,
    reply: (...replies) => void queue.push(...replies),
    get requests() {
      return server.requests.filter((request) => !isPrefill(request));
    },
  };
}
