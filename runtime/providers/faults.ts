import type { AssistantMessage } from "@earendil-works/pi-ai";
import * as z from "zod";
import { messageOf, type Problem, ProblemError } from "../protocol/problems.ts";

/** Why a request failed, and what may be done about it. */
export interface Fault {
  problem: Problem;
  /** The same request may succeed later: after `afterMs`, where the server named a delay. */
  transient?: { afterMs?: number };
  /** The prompt did not fit. Either size is known only where the server named it. */
  overflow?: { contextWindow?: number; promptTokens?: number };
  /** The server wants `reasoning_content` on earlier replies. */
  needsReasoning?: true;
  /** The request asked for a longer answer than this, the most that the server allows. */
  maxOutput?: number;
  /** The server could not parse the model's tool call: the model's slip, which it may be asked to put right. */
  brokenCall?: true;
}

export interface Refusal {
  /** 200 for an error inside a stream. */
  status: number;
  body: string;
  headers?: Headers;
}

/** Who was asked. */
export interface Target {
  url: string;
  key: string | null;
  model?: string;
  knownModels?: readonly string[];
}

const OVERFLOW =
  /exceed_context_size|context[_ ](length|size|window|limit)(_| has been | is )?exceeded|exceeds? (the )?(model'?s )?(available |maximum )?context|(longer|greater) than the (model'?s )?(context|maximum model) length|maximum context length|context length is only|greater than max_model_len|trying to keep the first|reached context length|prompt (is )?too long|input token count.*exceeds|exceeded model token limit|range of input length|`max_new_tokens` must be <=|prompt exceeds max length|input is too long|context window exceeds limit|maximum (prompt|allowed input) length|reduce the length of the messages|configured context size/i;
const WINDOW_SIZES = [
  /(?:maximum prompt length is|allowed input length of|configured context size is) (\d+)/,
  /(\d+) maximum context length/,
  /n_ctx\\?"?\s*[:=]\s*(\d+)/,
  /context size \((\d+)/,
  /context length (?:(?:is|of)(?: only)? \(?|\()(\d+)/,
  /max_model_len=(?:\w+=)?(\d+)/,
  /maximum model length of (\d+)/,
  /context window of (\d+)/,
  /`max_new_tokens` must be <= (\d+)/,
  /> (\d+) maximum/,
  /context limit: \d+ \+ \d+ > (\d+)/,
  /tokens allowed \(?(\d+)/,
  /token limit: (\d+)/,
  /input length should be \[\d+, ?(\d+)/,
];
const PROMPT_SIZES = [
  /n_prompt_tokens\\?"?:\s*(\d+)/,
  /keep the first (\d+)/,
  /(\d+) input tokens/,
  /(\d+) in (?:the messages|your prompt)/,
  /(?:resulted in|too long:|request \(|token count \() ?(\d+)/,
];
const OUTPUT_LIMITS = [
  /max_tokens (?:should be|is) \[\d+, ?(\d+)/,
  /at most (\d+) completion tokens/,
  /max_tokens: \d+ > (\d+)/,
  /max_\w*tokens\W+must be less than or equal to \W?(\d+)/,
];
const BROKEN_CALL =
  /error parsing tool call|tool call parsing failed|XML syntax error|failed to parse input at pos|MALFORMED_FUNCTION_CALL/i;
const NO_SUCH_MODEL =
  /model.{0,200}(not found|does not exist|not exist)|model_not_found|(invalid|unknown) model|not_found_error.*model:/i;
const BAD_KEY = /api[ _-]?key (is )?(not valid|invalid)|(invalid|incorrect) (x-)?api[ _-]?key/i;
/** How Pi and the Ollama client word a stream that closed before its last event. */
const ENDED_EARLY = /ended without|ended before|did not receive done|incomplete json/i;
/** Once a stream has begun, only its words tell a host's passing failure from a lasting one. */
const PASSING =
  /"api_error"|server.?error|internal.?error|rate.?limit|unavailable|provider returned (an )?error|network_error|insufficient_system_resource/i;
/** Node's codes for a certificate that it does not accept. */
const CERTIFICATE = /CERT|^UNABLE_TO_(VERIFY|GET)_|^INVALID_(CA|PURPOSE)$/;
const TOOL_FLAGS = /--enable-auto-tool-choice|--tool-call-parser|--jinja/g;
const MAX_DETAIL_CHARS = 300;
const MAX_LISTED_MODELS = 12;

const ErrorBody = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]).optional(),
  message: z.string().optional(),
  detail: z.string().optional(),
});

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The server's own words, short and without the key, which some servers echo. */
function detailOf({ status, body }: Refusal, key: string | null): string {
  const parsed = ErrorBody.safeParse(parseJson(body)).data;
  const words = body.trimStart().startsWith("<")
    ? "a web page"
    : (parsed?.error ?? parsed?.message ?? parsed?.detail ?? body);
  const safe = (key ? words.replaceAll(key, "…") : words).replace(/\s+/g, " ").trim();
  const short = safe.slice(0, MAX_DETAIL_CHARS).replace(/\.$/, "");
  return status === 200 ? short : [`HTTP ${status}`, short].filter(Boolean).join(": ");
}

function firstNumber(text: string, patterns: readonly RegExp[]): number | undefined {
  const digits = text.replace(/(?<=\d),(?=\d{3})/g, "");
  const found = patterns.map((pattern) => pattern.exec(digits)?.[1]).find(Boolean);
  return found === undefined ? undefined : Number(found);
}

/** Google names the delay in the body. */
function retryAfterMs({ headers, body }: Refusal): number | undefined {
  const value = headers?.get("retry-after") ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1];
  if (!value) return undefined;
  const delay = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(delay) ? undefined : Math.max(0, delay);
}

export function unknownModel({ url, model = "", knownModels = [] }: Omit<Target, "key">): Problem {
  const more = knownModels.length > MAX_LISTED_MODELS ? ", …" : "";
  const models = knownModels.slice(0, MAX_LISTED_MODELS).join(", ") + more;
  return { code: "unknownModel", params: { url, model, models: models || "none were listed" } };
}

export function faultOfRefusal(refusal: Refusal, target: Target): Fault {
  const { status, body } = refusal;
  const { url, key, model = "" } = target;
  const params = { url, detail: detailOf(refusal, key) };
  const serverError: Problem = { code: "serverError", params };
  const afterMs = retryAfterMs(refusal);

  // First, since these errors quote the model, which may have written anything.
  if (BROKEN_CALL.test(body)) return { problem: serverError, brokenCall: true };
  if (status === 429) {
    // Waiting does not refill an empty account.
    const transient = afterMs === undefined && /quota|billing|balance/i.test(body) ? undefined : { afterMs };
    return { problem: { code: "rateLimited", params }, transient };
  }
  if (OVERFLOW.test(body)) {
    const overflow = { contextWindow: firstNumber(body, WINDOW_SIZES), promptTokens: firstNumber(body, PROMPT_SIZES) };
    return { problem: serverError, overflow };
  }
  const maxOutput = firstNumber(body, OUTPUT_LIMITS);
  if (maxOutput) return { problem: serverError, maxOutput };
  if (status === 401 || status === 403 || BAD_KEY.test(body)) {
    return { problem: { code: key ? "keyRejected" : "keyMissing", params } };
  }
  const flags = body.match(TOOL_FLAGS);
  if (flags) return { problem: { code: "toolsDisabled", params: { flags: [...new Set(flags)].join(" and ") } } };
  if (/does not support tools|support tool use/i.test(body)) {
    return { problem: { code: "toolsUnsupported", params: { model } } };
  }
  if (status === 503 && /loading model/i.test(body)) {
    return { problem: { code: "serverLoading", params }, transient: { afterMs: 1000 } };
  }
  if (model && status < 500 && NO_SUCH_MODEL.test(params.detail + body)) return { problem: unknownModel(target) };
  if (status === 400 && /reasoning_content.*(missing|must be|required)|missing.*reasoning_content/i.test(body)) {
    return { problem: serverError, needsReasoning: true };
  }
  if (status === 408 || status >= 500 || /overloaded/i.test(body) || (status === 200 && PASSING.test(body))) {
    return { problem: serverError, transient: { afterMs } };
  }
  const notAnApi = status === 404 || status === 405 || /^\s*<|Unexpected endpoint/.test(body);
  return { problem: notAnApi ? { code: "wrongAddress", params } : serverError };
}

/** For an error that `fetch` threw: no answer came at all. */
export function faultOfNetworkError(error: unknown, url: string): Fault {
  let cause = error;
  while (!(cause instanceof ProblemError) && cause instanceof Error && cause.cause) cause = cause.cause;
  if (cause instanceof ProblemError) return { problem: cause.problem };
  const code = z.object({ code: z.string() }).safeParse(cause).data?.code;
  if (code && CERTIFICATE.test(code)) return { problem: { code: "badCertificate", params: { url, detail: code } } };
  // A kept-alive socket that the server has just closed fails like this, and a new one works.
  const transient = code === "ECONNRESET" || code === "UND_ERR_SOCKET" || code === "EPIPE" ? {} : undefined;
  return { problem: { code: "serverDown", params: { url, detail: code ?? messageOf(cause) } }, transient };
}

/** What, if anything, went wrong in a stream that the server had accepted. */
export function faultOfStream(
  reply: AssistantMessage,
  wire: { events: number; head: string; sawDone: boolean; wasCut: boolean },
  target: Target,
): Fault | undefined {
  const { url } = target;
  const body = reply.errorMessage ?? "";
  const broke = (detail: string): Fault => ({
    problem: { code: "streamBroke", params: { url, detail } },
    transient: {},
  });
  const isError = reply.stopReason === "error";
  // Not a stream at all: a web page, or an error under a 200.
  if (wire.events === 0 && /^\s*[{<]/.test(wire.head)) return faultOfRefusal({ status: 200, body: wire.head }, target);
  // Older builds of llama.cpp put an error in a field of its own, which the SDK skips.
  const errorField = /^error: (.+)/m.exec(wire.head)?.[1];
  if (errorField) return faultOfRefusal({ status: 200, body: errorField }, target);
  if (isError && wire.wasCut) return broke("the connection was lost");
  if (isError && !ENDED_EARLY.test(body)) return faultOfRefusal({ status: 200, body }, target);

  const hasEnded = !isError && reply.rawStopReason !== undefined;
  if (wire.events === 0 || (!hasEnded && reply.content.length === 0))
    return { problem: { code: "emptyStream", params: { url } } };
  // Some servers name no finish reason. Whole calls or the closing line show that the reply is complete all the same.
  const isWhole = reply.api !== "openai-completions" || hasEnded || wire.sawDone || reply.stopReason === "toolUse";
  return isError || !isWhole ? broke("it ended without a finish reason") : undefined;
}

/** A key travels in a header, and `fetch` would quote one that cannot in its error. */
export function requireSendable(key: string | null, url: string): void {
  if (key && /[^\x20-\x7e]/.test(key))
    throw new ProblemError("keyRejected", { url, detail: "it holds characters that no key has" });
}

export function errorOf({ problem }: Pick<Fault, "problem">): ProblemError {
  return new ProblemError(problem.code, problem.params);
}
