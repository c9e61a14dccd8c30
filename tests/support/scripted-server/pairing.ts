import type { Message } from "./types.ts";

/** Calls and results must pair up, as the strictest servers demand. */
export function pairingFault(messages: Message[]): string | undefined {
  const seen = new Set<string>();
  const waiting = new Set<string>();
  for (const { role, calls, callId = "" } of messages) {
    if (role === "tool") {
      if (!waiting.delete(callId)) return `The tool result '${callId}' does not answer a preceding tool call.`;
      continue;
    }
    if (waiting.size > 0) break;
    for (const { id } of calls) {
      if (id === "") return "A tool call id must not be empty.";
      if (seen.has(id)) return `Tool call ids must be unique: '${id}' is repeated.`;
      seen.add(id);
      waiting.add(id);
    }
  }
  if (waiting.size === 0) return undefined;
  return `Each tool call must be followed by its result. These have none: ${[...waiting].join(", ")}.`;
}

export interface CallLinker {
  call(name: string, id: string | undefined): string;
  result(name: string | undefined, id: string | undefined): string;
}

/** Gives ids to calls and results where a protocol lets them pair by name and order. */
export function linkCalls(): CallLinker {
  const open: { name: string; id: string }[] = [];
  let count = 0;
  return {
    call(name, id = `${name}#${++count}`) {
      open.push({ name, id });
      return id;
    },
    result(name, id) {
      const at = open.findIndex((call) => (id === undefined ? call.name === name : call.id === id));
      const [answered] = at === -1 ? [] : open.splice(at, 1);
      return answered?.id ?? id ?? "";
    },
  };
}
