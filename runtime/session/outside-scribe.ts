import type { ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import type { AssistantMessage, ToolResultMessage } from "@earendil-works/pi-ai";
import { textBlock, textOf } from "../context/history.ts";
import { clipToTokens } from "../context/tokens.ts";
import { Draft } from "../pi/draft.ts";
import { nominalModel } from "../pi/nominal-model.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";
import { changesFiles, diffOf, merged, outputOf, pathsOf, piCallOf } from "../runtimes/calls.ts";
import type { Link } from "../runtimes/link.ts";
import { pathIn } from "../tools/paths.ts";
import type { SessionParts } from "./parts.ts";
import { callItemId, replyItems } from "./transcript.ts";

export interface OpenCall {
  said: ToolCallUpdate;
  /** The agent's last update of an edit often no longer has its diff. */
  withDiff: ToolCallUpdate | undefined;
  /** Its place in the reply. */
  index: number;
  isAsking: boolean;
  denial: string | undefined;
}

const MAX_RESULT_TOKENS = 8000;
const LIVE_OUTPUT_CHARS = 4000;

function hasEnded({ said, denial }: OpenCall): boolean {
  return said.status === "completed" || said.status === "failed" || denial !== undefined;
}

/**
 * Writes what an outside agent streams as Pi's messages. Its calls may overlap and end in any order, so a reply
 * stays open until the last of them has ended, and is then stored with their results.
 */
export class Scribe {
  /** Of the last reply that had any. */
  text = "";
  hasOutput = false;
  readonly #parts: SessionParts;
  readonly #link: Link;
  readonly #calls = new Map<string, OpenCall>();
  #draft: Draft;

  constructor(parts: SessionParts, link: Link) {
    this.#parts = parts;
    this.#link = link;
    this.#draft = new Draft(nominalModel(link.model));
  }

  get items(): TranscriptItem[] {
    const calls = this.#calls.values();
    return replyItems(this.#draft.message, "queued").map((item) => {
      const call = item.kind === "tool" && calls.next().value;
      if (!call) return "text" in item ? { ...item, text: this.#link.redact(item.text) } : item;
      const ended = call.denial ? "denied" : call.said.status === "failed" ? "failed" : "done";
      const status = hasEnded(call) ? ended : call.isAsking ? "asking" : "running";
      return { ...item, status, output: this.#link.redact(outputOf(call.said)).slice(-LIVE_OUTPUT_CHARS) };
    });
  }

  itemIdOf(callId: string): string {
    return callItemId(this.#draft.message, callId);
  }

  readonly shown = (path: string): string => pathIn(this.#parts.workspace, path);

  say(channel: "text" | "thinking", text: string): void {
    this.hasOutput ||= /\S/.test(text);
    this.#draft.show({ channel, text });
  }

  knows(callId: string): boolean {
    return this.#calls.has(callId);
  }

  noteCall(update: ToolCallUpdate): OpenCall {
    const { content } = this.#draft.message;
    const fresh = { said: update, withDiff: undefined, index: content.length, isAsking: false, denial: undefined };
    const call: OpenCall = this.#calls.get(update.toolCallId) ?? fresh;
    call.said = merged(call.said, update);
    if (update.content?.some(({ type }) => type === "diff")) call.withDiff = update;
    content[call.index] = piCallOf(call.said, this.shown);
    this.#calls.set(update.toolCallId, call);
    this.hasOutput = true;
    return call;
  }

  async storeIfEnded(): Promise<void> {
    if (this.#calls.size > 0 && this.#calls.values().every(hasEnded)) await this.store("toolUse");
  }

  async store(stopReason: "stop" | "toolUse" | "aborted"): Promise<void> {
    const { message } = this.#draft;
    if (message.content.length === 0) return;
    const results = await Promise.all(this.#calls.values().map((call) => this.#resultOf(call)));
    const content = this.#masked(message.content);
    const reply: AssistantMessage = { ...message, content, stopReason: results.length > 0 ? "toolUse" : stopReason };
    for (const each of [reply, ...results]) this.#parts.journal.addMessage(each);
    this.text = textOf(reply).trim() || this.text;
    this.#calls.clear();
    this.#draft = new Draft(nominalModel(this.#link.model));
    // The ids of a reply's items come from its time.
    this.#draft.message.timestamp = Math.max(Date.now(), message.timestamp + 1);
  }

  #masked<Value>(value: Value): Value {
    return JSON.parse(JSON.stringify(value), (_, part) => (typeof part === "string" ? this.#link.redact(part) : part));
  }

  async #resultOf(call: OpenCall): Promise<ToolResultMessage> {
    const { said, withDiff, denial } = call;
    const isError = said.status !== "completed" || denial !== undefined;
    const output = hasEnded(call)
      ? clipToTokens(this.#link.redact(outputOf(said)), MAX_RESULT_TOKENS)
      : "Operation aborted";
    const [changedFile] = changesFiles(said) ? pathsOf(said).map(this.shown) : [];
    const diff = withDiff && (await diffOf(withDiff, this.shown));
    return {
      role: "toolResult",
      toolCallId: said.toolCallId,
      toolName: piCallOf(said, this.shown).name,
      content: [textBlock(denial ?? output)],
      details: isError ? {} : { ...(diff && { diff: this.#link.redact(diff) }), ...(changedFile && { changedFile }) },
      isError,
      timestamp: Date.now(),
    };
  }
}
