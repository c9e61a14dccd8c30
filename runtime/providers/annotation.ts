import type { AssistantMessage } from "@earendil-works/pi-ai";
import * as z from "zod";
import { Problem } from "../protocol/problems.ts";
import { Repair } from "../protocol/transcript.ts";

const TYPE = "kochab";

/** What Kochab knows of a reply besides its content. It travels in Pi's `diagnostics`, which no server sees. */
const Annotation = z.object({
  repairs: z.array(Repair).optional(),
  /** By call id. */
  callRepairs: z.record(z.string(), z.array(Repair)).optional(),
  problem: Problem.optional(),
  /** The hash of the prompt that the reply's signed thinking belongs to. */
  binding: z.string().optional(),
});
export type Annotation = z.infer<typeof Annotation>;

export function annotationOf({ diagnostics }: AssistantMessage): Annotation {
  const details = diagnostics?.find(({ type }) => type === TYPE)?.details;
  return (details && Annotation.safeParse(details).data) ?? {};
}

export function annotate(message: AssistantMessage, annotation: Annotation): AssistantMessage {
  const details = JSON.parse(JSON.stringify({ ...annotationOf(message), ...annotation }));
  if (Object.keys(details).length === 0) return message;
  const others = message.diagnostics?.filter(({ type }) => type !== TYPE) ?? [];
  return { ...message, diagnostics: [...others, { type: TYPE, timestamp: message.timestamp, details }] };
}
