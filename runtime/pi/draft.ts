import type { Api, AssistantMessage, AssistantMessageEvent, Model, ToolCall } from "@earendil-works/pi-ai";
import type { Shown } from "../providers/repair/types.ts";

export function emptyReply({ api, provider, id }: Model<Api>): AssistantMessage {
  const zero = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const usage = { ...zero, totalTokens: 0, cost: { ...zero, total: 0 } };
  return {
    role: "assistant",
    content: [],
    api,
    provider,
    model: id,
    usage,
    stopReason: "pending",
    timestamp: Date.now(),
  };
}

/** The reply as it may be shown while it streams: repaired text, without the markup that is still held back. */
export class Draft {
  readonly message: AssistantMessage;
  readonly #emit: (event: AssistantMessageEvent) => void;

  constructor(model: Model<Api>, emit: (event: AssistantMessageEvent) => void = () => {}) {
    this.message = emptyReply(model);
    this.#emit = emit;
  }

  show(shown: Shown): void {
    const partial = this.message;
    const { content } = partial;
    if (shown.channel === "reclassify") {
      const thinking = content.map((block) =>
        block.type === "text" ? block.text : block.type === "thinking" ? block.thinking : "",
      );
      partial.content = [{ type: "thinking", thinking: thinking.join("") }];
      return;
    }
    const { channel, text: delta } = shown;
    if (content.at(-1)?.type !== channel) {
      content.push(channel === "text" ? { type: channel, text: "" } : { type: channel, thinking: "" });
      this.#emit({ type: `${channel}_start`, contentIndex: content.length - 1, partial });
    }
    const block = content.at(-1);
    if (block?.type === "text") block.text += delta;
    if (block?.type === "thinking") block.thinking += delta;
    this.#emit({ type: `${channel}_delta`, contentIndex: content.length - 1, delta, partial });
  }

  showCall(call: ToolCall, delta: string): void {
    const partial = this.message;
    if (!partial.content.includes(call)) {
      partial.content.push(call);
      this.#emit({ type: "toolcall_start", contentIndex: partial.content.length - 1, partial });
    }
    this.#emit({ type: "toolcall_delta", contentIndex: partial.content.indexOf(call), delta, partial });
  }

  /** Before another attempt. */
  clear(): void {
    this.message.content = [];
  }
}
