import { THINK_CLOSE, THINK_OPEN } from "./repair/think-tags.ts";

interface CallDelta {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: unknown };
}

/** Mistral's reasoning models send content as parts. */
interface Part {
  text?: string;
  thinking?: Part[];
}

interface Chunk {
  choices?: {
    finish_reason?: string | null;
    delta?: { content?: string | Part[] | null; tool_calls?: CallDelta[] | null };
  }[];
}

interface Call {
  index: number | undefined;
  id: string | undefined;
  name: string;
  args: string;
  /** Its name came again after its arguments. Only more arguments show that this began another call. */
  wasNamedAgain?: boolean;
}

const FINISH_REASONS: Record<string, string> = {
  eos: "stop",
  eos_token: "stop",
  end_turn: "stop",
  stop_sequence: "stop",
  tool_use: "tool_calls",
  max_tokens: "length",
  model_length: "length",
};

/** In either kind of quotes, and perhaps not yet closed. */
const STRING = /"[^"\\]*(?:\\.?[^"\\]*)*"?|'[^'\\]*(?:\\.?[^'\\]*)*'?/gs;

function isWhole(args: string): boolean {
  if (!args.trimEnd().endsWith("}")) return false;
  const bare = args.replace(STRING, "");
  return bare.split("{").length === bare.split("}").length;
}

/** Some servers repeat the name in every delta of one call, so a name alone does not start another. */
function startsAnother(open: Call, id: string | undefined, name: string, args: string): boolean {
  if (!name || !open.name) return Boolean(open.wasNamedAgain && args.trim());
  return name !== open.name || Boolean(id && open.id && id !== open.id) || (args.trim() !== "" && isWhole(open.args));
}

/**
 * Mends a Chat Completions stream before Pi reads it. Pi tells calls apart by index and id,
 * so it would merge two calls that share an index, and split one that has none.
 */
export class CallDeltas {
  /** The positions of the calls that had no index of their own. */
  readonly renumbered = new Set<number>();
  readonly #calls: Call[] = [];
  #isThinking = false;

  mend(chunk: unknown): void {
    const choice = (chunk as Chunk | null)?.choices?.[0];
    if (!choice) return;
    const { delta } = choice;
    const reason = choice.finish_reason?.toLowerCase();
    if (reason) choice.finish_reason = FINISH_REASONS[reason] ?? reason;
    if (delta?.content) delta.content = this.#flattened(delta.content);
    if (delta?.tool_calls) for (const call of delta.tool_calls) this.#mendDelta(call);
  }

  /** Thinking becomes tags, since such a server takes no reasoning field back. */
  #flattened(content: string | Part[]): string {
    if (!Array.isArray(content)) return this.#tagFor(false) + content;
    const textOf = ({ text = "" }: Part): string => text;
    return content
      .map((part) => this.#tagFor(!!part.thinking) + (part.thinking ?? [part]).map(textOf).join(""))
      .join("");
  }

  #tagFor(isThinking: boolean): string {
    if (isThinking === this.#isThinking) return "";
    this.#isThinking = isThinking;
    return isThinking ? THINK_OPEN : THINK_CLOSE;
  }

  #mendDelta(delta: CallDelta): void {
    const index = delta.index ?? undefined;
    const { id } = delta;
    const name = delta.function?.name ?? "";
    const given = delta.function?.arguments ?? "";
    const args = typeof given === "string" ? given : JSON.stringify(given);

    const sharesIndex = this.#calls.filter((call) => index === undefined || call.index === index);
    let call = sharesIndex.findLast((each) => id && each.id === id) ?? sharesIndex.at(-1);
    const isNew = !call || startsAnother(call, id, name, args);
    if (!call || isNew) {
      if (index === undefined || call) this.renumbered.add(this.#calls.length);
      if (this.#calls.some((each) => each.id === id)) delta.id = undefined;
      call = call && !name ? { index, id: call.id, name: call.name, args: "" } : { index, id, name, args: "" };
      this.#calls.push(call);
    } else if (name && isWhole(call.args)) call.wasNamedAgain = true;
    call.name ||= name;
    call.args += args;
    delta.index = this.#calls.indexOf(call);
    if (delta.function) delta.function = { name: call.name, arguments: args };
  }
}
