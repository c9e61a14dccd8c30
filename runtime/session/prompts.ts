import type { SessionEntry } from "@earendil-works/pi-coding-agent";
import { type AttachedBlock, contentOf, isAttached } from "../context/attachments.ts";
import { type InputMessage, textOf } from "../context/history.ts";
import { blockSize } from "../context/size.ts";
import { toHistory } from "../pi/history.ts";
import type { Attachment } from "../protocol/attachments.ts";
import { ProblemError } from "../protocol/problems.ts";
import type { Connection } from "../providers/connection.ts";

/** How Pi expands `/skill:name`. */
const SKILL = /^<skill name="([^"]+)" location="[^"]+">\n[\s\S]*?\n<\/skill>(?:\n\n|$)/;

export function describeAttachment(id: string, block: AttachedBlock): Attachment {
  return { id, kind: block.type, name: block.name ?? "image", tokens: blockSize(block) };
}

/** The user's message that an entry holds, if it holds one. */
export function promptIn(entry: SessionEntry | undefined): InputMessage | undefined {
  const [message] = entry?.type === "message" ? toHistory(entry.message) : [];
  return message?.role === "user" ? message : undefined;
}

/** A stored prompt as the user wrote it. An attachment's id is that of the entry, and its place among the others. */
export function promptOf(entryId: string, { content }: InputMessage): { text: string; attachments?: Attachment[] } {
  const text = textOf({ content: content.filter((block) => !isAttached(block)) }).replace(SKILL, "/skill:$1 ");
  const attachments = content.filter(isAttached).map((block, at) => describeAttachment(`${entryId}:${at}`, block));
  return attachments.length > 0 ? { text, attachments } : { text };
}

/** The id and the content of each attachment of a stored prompt. */
export function attachmentsIn(entry: SessionEntry): [string, string][] {
  const blocks = promptIn(entry)?.content.filter(isAttached) ?? [];
  return blocks.map((block, at) => [`${entry.id}:${at}`, contentOf(block)]);
}

export function requireVisionFor({ model }: Connection, attached: readonly AttachedBlock[]): void {
  if (model.vision || !attached.some(({ type }) => type === "image")) return;
  throw new ProblemError(model.vision === null ? "visionUnknown" : "noVision", { model: model.id });
}
