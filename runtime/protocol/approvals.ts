import * as z from "zod";

/** An action that waits for Allow or Deny. */
export const ApprovalRequest = z.object({
  /** The id of the tool's transcript item. */
  id: z.string(),
  tool: z.string(),
  reason: z.enum(["command", "outsideWorkspace", "runsCodeLater", "write", "otherTool"]),
  /** The exact command or path, or the arguments of another tool. */
  subject: z.string(),
  /** A unified diff of what a write would change. */
  diff: z.string().nullable(),
});
export type ApprovalRequest = z.infer<typeof ApprovalRequest>;

export const ApprovalAnswer = z.object({
  id: z.string(),
  decision: z.enum(["allow", "deny"]),
  /** Told to the model with a denial. */
  reason: z.string().max(2000).optional(),
});
export type ApprovalAnswer = z.infer<typeof ApprovalAnswer>;
