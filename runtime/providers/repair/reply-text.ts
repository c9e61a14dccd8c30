import type { Repair } from "../../protocol/transcript.ts";
import { FieldScanner, type Findings } from "./field-scanner.ts";
import { findTool } from "./names.ts";
import { fitTypes } from "./schema.ts";
import type { Channel, OfferedTool, RawCall, ReplyEnd, Shown } from "./types.ts";

export interface Reply {
  thinking: string;
  text: string;
  calls: RawCall[];
  repairs: Repair[];
  /** What was still held back. After everything that `push` gave, it adds up to `thinking` and `text`. */
  rest: Shown[];
}

/** Takes think tags and tool calls out of a streamed reply's content and reasoning. */
export class ReplyText {
  private readonly tools: readonly OfferedTool[];
  private readonly found = new Found();
  private readonly content: FieldScanner;
  /** Gone once there is content, since a call in the reasoning is then only a thought. */
  private reasoning: FieldScanner | undefined;

  constructor(tools: readonly OfferedTool[]) {
    this.tools = tools;
    this.content = new FieldScanner("text", tools, this.found);
    this.reasoning = new FieldScanner("thinking", tools, this.found);
  }

  /** Takes a delta from the content or the reasoning field; gives what may be shown now. */
  push(channel: Channel, delta: string): Shown[] {
    if (channel === "text") {
      if (this.reasoning && delta.trim() !== "") {
        this.reasoning.finish({ cutOff: false, mayCall: false });
        this.reasoning = undefined;
      }
      this.content.push(delta);
    } else if (this.reasoning) this.reasoning.push(delta);
    else if (delta !== "") this.found.show("thinking", delta);
    return this.found.takeShown();
  }

  /** Beside native calls, a call in text stays text: it may be an echo of one, and nothing may run twice. */
  finish({ cutOff, hasNativeCalls }: ReplyEnd): Reply {
    this.reasoning?.finish({ cutOff, mayCall: !hasNativeCalls });
    this.content.finish({ cutOff, mayCall: !hasNativeCalls });
    const { thinking, text, calls, sawThinkTag } = this.found;
    const repairs: Repair[] = [];
    if (sawThinkTag) repairs.push("thinkTags");
    if (calls.length > 0) repairs.push("textCall");
    return { thinking, text, calls: calls.map((call) => this.typed(call)), repairs, rest: this.found.takeShown() };
  }

  /** Arguments in tags are all text, so their types come from the schema. */
  private typed(call: RawCall): RawCall {
    if (typeof call.args === "string") return call;
    return { ...call, args: fitTypes(call.args, findTool(call.name, this.tools)?.parameters) };
  }
}

class Found implements Findings {
  text = "";
  thinking = "";
  calls: RawCall[] = [];
  sawThinkTag = false;
  private shown: Shown[] | undefined;

  show(channel: Channel, text: string): void {
    if (channel === "text") this.text += text;
    else this.thinking += text;
    this.queue({ channel, text });
  }

  noteThinkTag(reclassify: boolean): void {
    this.sawThinkTag = true;
    if (!reclassify || this.text === "") return;
    this.thinking += this.text;
    this.text = "";
    this.queue({ channel: "reclassify" });
  }

  noteCalls(calls: RawCall[]): void {
    this.calls = calls;
  }

  takeShown(): Shown[] {
    const shown = this.shown ?? [];
    this.shown = undefined;
    return shown;
  }

  private queue(shown: Shown): void {
    if (this.shown) this.shown.push(shown);
    else this.shown = [shown];
  }
}
