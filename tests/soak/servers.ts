import { Endpoint } from "../../runtime/protocol/models.ts";
import type { Db } from "../../runtime/storage/database.ts";
import { saveEndpoint } from "../../runtime/storage/endpoints.ts";
import {
  type RecordedRequest,
  type Reply,
  type ScriptedServer,
  startScriptedServer,
} from "../support/scripted-server/index.ts";
import { PROTOCOLS, SETUPS } from "../support/scripted-server/setups.ts";
import { CONTEXT_WINDOWS } from "./plan.ts";

export const modelName = (protocol: string, window: number) => `${protocol}-${window}`;

const isPrefill = ({ maxTokens }: RecordedRequest) => maxTokens === 2;
const isSummary = ({ messages }: RecordedRequest) => messages.at(-1).text.includes("Pause the work");

/** A server for each protocol and window, all playing one script. */
export class Servers {
  /** Whether the script's last reply has been asked for. */
  hasReachedEnd = false;
  /** The requests that reached the script. A server itself refused the others. */
  readonly admitted = new Set<RecordedRequest>();
  /** Those whose usage may never have reached Kochab. */
  readonly cut = new Set<RecordedRequest>();
  readonly #servers: ScriptedServer[] = [];
  #script: Reply[] = [];

  async start(db: Db): Promise<void> {
    for (const protocol of PROTOCOLS) {
      for (const contextWindow of CONTEXT_WINDOWS) {
        const { flavour, endpoint } = { endpoint: {}, ...SETUPS[protocol] };
        const models = [modelName(protocol, contextWindow)];
        const server = await startScriptedServer({ flavour, models, contextWindow, script: (r) => this.#answer(r) });
        this.#servers.push(server);
        saveEndpoint(db, Endpoint.parse({ url: server.url, contextWindow, ...endpoint }));
      }
    }
  }

  /** The last reply repeats. */
  play(script: Reply[]): void {
    this.#script = script;
    this.hasReachedEnd = false;
  }

  get requests(): RecordedRequest[] {
    return this.#servers.flatMap(({ requests }) => requests);
  }

  /** Call it after a Stop or a kill. A worker has one request open at a time, so only the latest can have suffered. */
  noteInterruption(): void {
    this.cut.add([...this.admitted].at(-1));
  }

  async close(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.close()));
  }

  #answer(request: RecordedRequest): Reply {
    this.admitted.add(request);
    if (isPrefill(request)) {
      // The next prompt cancels it.
      this.cut.add(request);
      return { text: "." };
    }
    if (isSummary(request)) return { text: "Goal: check the orders. Done: read orders.js. Next: answer." };
    this.hasReachedEnd = this.#script.length === 1;
    const reply = this.hasReachedEnd ? this.#script[0] : this.#script.shift();
    if (reply.end || reply.streamError || reply.endless) this.cut.add(request);
    return { chunkChars: 48, ...reply };
  }
}
