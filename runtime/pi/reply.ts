import { addAbortListener } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { AssistantMessage } from "@earendil-works/pi-ai";
import type { Prompt } from "../context/history.ts";
import type { ReasoningLevel } from "../protocol/models.ts";
import { describeProblem, type Problem } from "../protocol/problems.ts";
import { annotate } from "../providers/annotation.ts";
import type { Connection } from "../providers/connection.ts";
import { Exchange } from "../providers/exchange.ts";
import { type Fault, faultOfStream } from "../providers/faults.ts";
import { Mender } from "../providers/mend.ts";
import { bindingOf } from "../providers/replay.ts";
import type { RunMeter } from "../telemetry/run-meter.ts";
import { readEvent, type ServerReport } from "../telemetry/server-report.ts";
import type { Draft } from "./draft.ts";
import { ollamaWire } from "./ollama-wire.ts";
import { piWire, type RequestHooks } from "./wire.ts";

export interface ReplyRequest {
  prompt: Prompt;
  level: ReasoningLevel | null;
  maxTokens: number;
  signal: AbortSignal;
  hooks: RequestHooks;
  draft: Draft;
  meter: RunMeter;
  /** The draft or the meter has news. */
  onChange(): void;
}

export interface Reply {
  message: AssistantMessage;
  report: ServerReport;
  /** False where the server refused the request or was never reached, so that it spent nothing. */
  accepted: boolean;
  fault?: Fault;
}

/** Sends a request once. */
export type Attempt = () => Promise<Reply>;

const RETRY_DELAYS_MS = [500, 2000];
const MAX_RETRY_AFTER_MS = 60_000;
const MAX_LOADING_MS = 20 * 60_000;

export function failed(message: AssistantMessage, problem: Problem): AssistantMessage {
  return annotate({ ...message, stopReason: "error", errorMessage: describeProblem(problem) }, { problem });
}

async function attempt(connection: Connection, request: ReplyRequest): Promise<Reply> {
  const { prompt, signal, draft, meter, onChange } = request;
  const { protocol } = connection.api;
  const key = await connection.getKey();
  const target = { url: connection.endpoint.url, key, model: connection.model.id, knownModels: connection.knownModels };
  const halt = new AbortController();
  // Not `AbortSignal.any`: Google's client leaves a listener on it, so Node would keep it, and the session, for ever.
  const onStop = addAbortListener(signal, () => halt.abort());
  const exchange = new Exchange(connection.fetch, target, halt.signal);
  const mender = new Mender(prompt, protocol);
  const report: ServerReport = {};
  let events = 0;

  const counted = (phase: "thinking" | "writing", delta: string): void => {
    meter.addOutput(phase, delta);
    if (mender.isLooping || mender.isTooLarge) halt.abort();
    onChange();
  };
  meter.startRequest();
  onChange();
  const wire = protocol === "ollama" ? ollamaWire : piWire;
  const received = await wire(
    connection,
    { ...request, key, fetch: exchange.fetch, signal: halt.signal },
    {
      onRaw(event) {
        events++;
        exchange.limit.restart();
        mender.takeRaw(event);
        if (!readEvent(report, protocol, event)) return;
        meter.setReadProgress(report.readProgress);
        onChange();
      },
      onText(channel, delta) {
        if (halt.signal.aborted) return;
        for (const shown of mender.takeText(channel, delta)) draft.show(shown);
        counted(draft.message.content.at(-1)?.type === "thinking" ? "thinking" : "writing", delta);
      },
      onCall(call, delta) {
        mender.takeCall(call, delta);
        draft.showCall(call, delta);
        counted("writing", delta);
      },
    },
  ).finally(() => onStop[Symbol.dispose]());

  const findFault = (): Fault | undefined => {
    if (signal.aborted) return undefined;
    if (mender.isTooLarge) return { problem: { code: "replyTooLarge", params: { url: target.url } } };
    if (halt.signal.aborted) return { problem: { code: "textLoop", params: {} } };
    const { head, sawDone, wasCut } = exchange;
    return exchange.fault ?? faultOfStream(received, { events, head, sawDone, wasCut }, target);
  };
  const found = findFault();
  // A call that the server could not parse counts as promised and not made, which earns the model a nudge.
  const fault = found?.brokenCall ? undefined : found;
  const stopReason = signal.aborted ? "aborted" : fault ? "error" : found ? "toolUse" : received.stopReason;
  const content = received.content.filter(({ type }) => !found || type !== "toolCall");
  const mended = mender.finish({
    ...received,
    content,
    stopReason,
    errorMessage: undefined,
    timestamp: draft.message.timestamp,
  });
  const message = fault ? failed(mended, fault.problem) : annotate(mended, { binding: bindingOf(prompt, connection) });
  return { message, report, accepted: events > 0 || (signal.aborted && exchange.wasSent), fault };
}

/**
 * One reply from any server, repaired. A request is repeated only while nothing of its reply has come,
 * and no call of a failed reply is kept, so a retry can never run a tool twice.
 */
export async function requestReply(
  connection: Connection,
  request: ReplyRequest,
  accountFor: (attempt: Attempt) => Promise<Reply>,
): Promise<Reply> {
  const { signal, meter, draft } = request;
  let { maxTokens } = request;
  const delays = [...RETRY_DELAYS_MS];
  const loadingDeadline = Date.now() + MAX_LOADING_MS;
  while (true) {
    draft.clear();
    const reply = await accountFor(() => attempt(connection, { ...request, maxTokens }));
    const { fault, message } = reply;
    if (fault?.needsReasoning && !connection.needsReasoning) {
      connection.needsReasoning = true;
      continue;
    }
    if (fault?.maxOutput && fault.maxOutput < maxTokens) {
      maxTokens = fault.maxOutput;
      connection.adoptMaxOutput(maxTokens);
      continue;
    }
    if (!fault?.transient || message.content.length > 0) return reply;
    const isLoading = fault.problem.code === "serverLoading" && Date.now() < loadingDeadline;
    const backoff = isLoading ? 0 : delays.shift();
    const delay = fault.transient.afterMs ?? backoff;
    if (backoff === undefined || delay === undefined || delay > MAX_RETRY_AFTER_MS) return reply;

    meter.phase = "retrying";
    request.onChange();
    // After a Stop the next attempt ends at once, as a stopped one.
    await sleep(delay, undefined, { signal }).catch(() => {});
  }
}
