interface CallDelta {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: unknown };
}

interface Chunk {
  choices?: { finish_reason?: string | null; delta?: { tool_calls?: CallDelta[] | null } }[];
}

interface Call {
  index: number | undefined;
  id: string | undefined;
  name: string;
  args: string;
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
function startsAnother(open: Call, id: string | undefined, name: string): boolean {
  if (!name || !open.name) return false;
  return name !== open.name || Boolean(id && open.id && id !== open.id) || isWhole(open.args);
}

/**
 * Mends a Chat Completions stream before Pi reads it. Pi tells calls apart by index and id,
 * so it would merge two calls that share an index, and split one that has none.
 */
export class CallDeltas {
  /** The positions of the calls that had no index of their own. */
  readonly renumbered = new Set<number>();
  readonly #calls: Call[] = [];

  mend(chunk: unknown): void {
    const choice = (chunk as Chunk | null)?.choices?.[0];
    if (choice?.finish_reason) choice.finish_reason = FINISH_REASONS[choice.finish_reason] ?? choice.finish_reason;
    for (const delta of choice?.delta?.tool_calls ?? []) this.#mendDelta(delta);
  }

  #mendDelta(delta: CallDelta): void {
    const index = delta.index ?? undefined;
    const { id } = delta;
    const name = delta.function?.name ?? "";
    const given = delta.function?.arguments ?? "";
    const args = typeof given === "string" ? given : JSON.stringify(given);

    const sharesIndex = this.#calls.filter((call) => index === undefined || call.index === index);
    let call = sharesIndex.findLast((each) => id && each.id === id) ?? sharesIndex.at(-1);
    const isNew = !call || startsAnother(call, id, name);
    if (!call || isNew) {
      if (index === undefined || call) this.renumbered.add(this.#calls.length);
      if (this.#calls.some((each) => each.id === id)) delta.id = undefined;
      call = { index, id, name, args: "" };
      this.#calls.push(call);
    }
    call.name ||= name;
    call.args += args;
    delta.index = this.#calls.indexOf(call);
    if (delta.function) delta.function.arguments = args;
  }
}
