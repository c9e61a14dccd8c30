import * as z from "zod";
import { parseJson } from "./faults.ts";

const Message = z.looseObject({ tool_calls: z.array(z.looseObject({})).nullish() });
const Completion = z.looseObject({ choices: z.array(z.looseObject({ message: Message })).min(1) });

/** Anything but a completion, such as an error, stays as it is. */
function asEvents(body: string): string {
  const completion = Completion.safeParse(parseJson(body)).data;
  if (!completion) return body;
  const choices = completion.choices.map(({ message, ...choice }) => ({
    ...choice,
    delta: { ...message, tool_calls: message.tool_calls?.map((call, index) => ({ ...call, index })) },
  }));
  return `data: ${JSON.stringify({ ...completion, choices })}\n\ndata: [DONE]\n\n`;
}

/** For a server that ignores `stream` and answers with one JSON completion. A stream that is only labelled JSON passes. */
export function streamWholeCompletion(): TransformStream<Uint8Array, Uint8Array> {
  const held: Uint8Array[] = [];
  let first: string | undefined;
  return new TransformStream({
    transform(chunk, controller) {
      first ??= Buffer.from(chunk).toString().trimStart()[0];
      if (first === "{") held.push(chunk);
      else controller.enqueue(chunk);
    },
    flush(controller) {
      if (held.length > 0) controller.enqueue(Buffer.from(asEvents(Buffer.concat(held).toString())));
    },
  });
}
