import * as z from "zod";
import { Attachment } from "./attachments.ts";
import { Problem } from "./problems.ts";

/** What Kochab mended in a model's output. */
export const Repair = z.enum(["textCall", "thinkTags", "toolName", "arguments", "callId", "finishReason"]);
export type Repair = z.infer<typeof Repair>;

/** Why Kochab asked the model to go on. */
export const Nudge = z.enum(["noAnswer", "missingCall", "repeatedCall"]);
export type Nudge = z.infer<typeof Nudge>;

/** How a tool result stands in the next request. Kochab never folds a pinned one. */
export const ResultState = z.enum(["whole", "folded", "pinned"]);
export type ResultState = z.infer<typeof ResultState>;

/** Progress talk comes before a tool call. Text that still streams is `pending`: it may be either. */
export const TextRole = z.enum(["pending", "progress", "answer"]);

const id = z.string();

const ToolItem = z.object({
  kind: z.literal("tool"),
  id,
  name: z.string(),
  /** The path, pattern or command, for the card's one-line title. */
  subject: z.string(),
  args: z.record(z.string(), z.unknown()),
  status: z.enum(["writing", "queued", "asking", "running", "done", "failed", "denied", "interrupted"]),
  /** While it runs, the end of the output so far; then what the model was given. */
  output: z.string(),
  /** A unified diff of the file that it changed. */
  diff: z.string().nullable(),
  repairs: z.array(Repair),
  /** Set once there is a result; `key` is what `setResultState` takes. */
  result: z.object({ key: z.string(), state: ResultState }).nullable(),
});
export type ToolItem = z.infer<typeof ToolItem>;

/** A flat list, in order. Each `user` item starts a turn. */
export const TranscriptItem = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("user"), id, text: z.string(), attachments: z.array(Attachment).optional() }),
  z.object({
    kind: z.literal("thinking"),
    id,
    text: z.string(),
    /** What the mode does with it in later requests. Always `kept` in the running turn. */
    fate: z.enum(["kept", "compressed", "removed"]),
    repairs: z.array(Repair),
  }),
  z.object({
    kind: z.literal("text"),
    id,
    text: z.string(),
    role: TextRole,
    /** The member whose result it is. */
    speaker: z.string().optional(),
    repairs: z.array(Repair),
  }),
  ToolItem,
  /** Quantum's digest of a finished turn's thinking; it follows the turn's last thinking item. */
  z.object({ kind: z.literal("digest"), id, text: z.string() }),
  z.object({ kind: z.literal("folded"), id, count: z.number(), tokensSaved: z.number() }),
  z.object({ kind: z.literal("summary"), id, text: z.string(), tokensBefore: z.number() }),
  z.object({ kind: z.literal("nudge"), id, nudge: Nudge }),
  z.object({ kind: z.literal("windowAdopted"), id, contextWindow: z.number() }),
  /** What an extension told the model, and chose to show. */
  z.object({ kind: z.literal("extension"), id, source: z.string(), text: z.string() }),
  z.object({ kind: z.literal("stopped"), id }),
  z.object({ kind: z.literal("problem"), id, problem: Problem }),
]);
export type TranscriptItem = z.infer<typeof TranscriptItem>;
