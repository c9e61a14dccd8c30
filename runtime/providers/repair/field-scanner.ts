import { Cursor } from "./cursor.ts";
import { HARMONY_ENDS, HARMONY_OPENS, readHarmonyHeader } from "./harmony.ts";
import { CodeTracker, isMidSentence, LOOK_BACK, quotesCall } from "./quoting.ts";
import { CALL_OPENS, readCalls } from "./text-calls.ts";
import { BRACKET_THINK_CLOSE, BRACKET_THINK_OPEN, THINK_CLOSE, THINK_OPEN } from "./think-tags.ts";
import type { Channel, OfferedTool, RawCall } from "./types.ts";

/** Where the scanners of a reply put what they find. */
export interface Findings {
  readonly text: string;
  readonly thinking: string;
  show(channel: Channel, text: string): void;
  /** `reclassify` says that the text so far was thinking. */
  noteThinkTag(reclassify: boolean): void;
  noteCalls(calls: RawCall[]): void;
}

interface FieldEnd {
  cutOff: boolean;
  /** Otherwise a call at the end stays text. */
  mayCall: boolean;
}

/** Most deltas have none of these, and need no scan. */
const MAY_BE_MARKUP = /[<[`~\n]/;
const LESS_THAN = 60;
const BRACKET = 91;
const MARKUP = [THINK_CLOSE, BRACKET_THINK_CLOSE, ...HARMONY_ENDS, ...CALL_OPENS];
const PART_OF_MARKUP = new Set(MARKUP.flatMap((tag) => Array.from(tag, (_, length) => tag.slice(0, length))));
const LONGEST_MARKUP = Math.max(...MARKUP.map((tag) => tag.length));
/** Longer held text is parsed again only when it has grown by half, which keeps the total work linear. */
const ALWAYS_RESCAN = 400;

/** Splits one field of a reply into text, thinking and calls, holding back only what may still be markup. */
export class FieldScanner {
  private readonly field: Channel;
  private readonly tools: readonly OfferedTool[];
  private readonly findings: Findings;
  private channel: Channel;
  private held = "";
  private rescanAt = 0;
  private before = "";
  private code = new CodeTracker();
  /** Nothing but space has come since the field began, or since its last tag. */
  private atStart = true;
  private sawTag = false;
  private thinkClose = THINK_CLOSE;
  private inHarmony = false;
  private mentionsThink = false;

  constructor(field: Channel, tools: readonly OfferedTool[], findings: Findings) {
    this.field = field;
    this.channel = field;
    this.tools = tools;
    this.findings = findings;
  }

  push(delta: string): void {
    if (this.held === "" && !this.atStart && this.code.isMidLine && !MAY_BE_MARKUP.test(delta)) {
      this.show(delta);
      return;
    }
    this.held += delta;
    if (this.held.length < this.rescanAt) return;
    this.held = this.scan(this.held);
    this.rescanAt = this.held.length > ALWAYS_RESCAN ? this.held.length * 1.5 : 0;
  }

  finish(end: FieldEnd): void {
    this.held = this.scan(this.held, end);
  }

  /** Gives the end of `text` that must still be held. */
  private scan(text: string, end?: FieldEnd): string {
    let shown = 0;
    let proseUntil = 0;
    for (let at = 0; at < text.length; at++) {
      const char = text.charCodeAt(at);
      const isInCode = this.code.next(char);
      const mayOpenTag =
        (char === LESS_THAN || char === BRACKET) && at >= proseUntil && (!isInCode || this.mayEndThought(text, at));
      if (!mayOpenTag && !this.atStart) continue;
      // These two tests spare the "<" and "[" of ordinary text a parse.
      const isPartial = text.length - at < LONGEST_MARKUP && PART_OF_MARKUP.has(text.slice(at));
      if (!isPartial && !this.atStart && !startsMarkup(text, at)) continue;

      this.show(text.slice(shown, at));
      shown = at;
      if (isPartial && !end && !isMidSentence(this.recent())) return text.slice(at);
      const cursor = new Cursor(text, at);
      const contentStart = this.atStart ? cursor.skipSpace().at : at;
      const accept = this.readTag(cursor) ?? this.readFinalCalls(cursor, end);
      if (cursor.sawEnd && !end) return text.slice(at);
      if (accept) {
        accept();
        shown = cursor.at;
        at = cursor.at - 1;
      } else {
        if (this.sawTag && this.atStart) shown = contentStart;
        this.atStart = false;
        proseUntil = cursor.at;
      }
    }
    this.show(text.slice(shown));
    return "";
  }

  /** A model often leaves a fence open in its thinking, which must not swallow the closing tag and the answer. */
  private mayEndThought(text: string, at: number): boolean {
    const isQuoted = (text[at - 1] ?? this.before.at(-1)) === "`";
    const isInTags = this.field === "text" && this.channel === "thinking";
    return isInTags && !isQuoted && this.thinkClose.startsWith(text.slice(at, at + this.thinkClose.length));
  }

  private show(text: string): void {
    if (text === "") return;
    this.findings.show(this.channel, text);
    this.before = this.before.length > 8 * LOOK_BACK ? this.recent() + text : this.before + text;
  }

  private recent(): string {
    return this.before.slice(-LOOK_BACK);
  }

  /** Reads a tag that starts or ends thinking, and gives the step that acts on it. */
  private readTag(cursor: Cursor): (() => void) | undefined {
    if (this.field === "thinking") return undefined;
    const open = this.atStart && cursor.takeAny([THINK_OPEN, BRACKET_THINK_OPEN]);
    if (open) {
      return () => {
        this.thinkClose = open === THINK_OPEN ? THINK_CLOSE : BRACKET_THINK_CLOSE;
        this.enter("thinking");
      };
    }
    if (this.mayCloseThinking() && cursor.take(this.thinkClose) && this.isRealClose(cursor)) {
      return () => this.enter("text", this.channel === "text" && !this.atStart);
    }
    if (this.inHarmony && cursor.takeAny(HARMONY_ENDS)) return () => this.enter("text");
    if (!(this.atStart || this.inHarmony) || !HARMONY_OPENS.some((open) => cursor.sees(open))) return undefined;
    const start = cursor.at;
    const header = readHarmonyHeader(cursor);
    if (header && header.recipient === undefined) {
      return () => {
        this.inHarmony = true;
        this.enter(header.isAnalysis ? "thinking" : "text");
      };
    }
    cursor.at = start;
    return undefined;
  }

  /** Some templates open `<think>` in the prompt, so the first `</think>` may come with no opening tag. */
  private mayCloseThinking(): boolean {
    if (this.field === "thinking" || this.inHarmony) return false;
    if (this.channel === "thinking" || this.atStart) return true;
    return !this.sawTag && !this.mentionsThink && this.findings.thinking === "" && !isMidSentence(this.recent());
  }

  private isRealClose(cursor: Cursor): boolean {
    this.mentionsThink = this.channel === "text" && !this.atStart && /(?<!`)<think>/.test(this.findings.text);
    if (this.mentionsThink) cursor.at -= this.thinkClose.length;
    return !this.mentionsThink;
  }

  private enter(channel: Channel, reclassify = false): void {
    this.findings.noteThinkTag(reclassify);
    this.channel = channel;
    this.sawTag = true;
    this.atStart = true;
    this.before = "";
    this.code = new CodeTracker();
  }

  /** Calls count only as the last thing in the field. Otherwise the cursor is left after them. */
  private readFinalCalls(cursor: Cursor, end?: FieldEnd): (() => void) | undefined {
    if (this.tools.length === 0 || quotesCall(this.recent())) return undefined;
    const startsAnswer = this.atStart && this.channel === "text";
    const calls = readCalls(cursor, { tools: this.tools, startsAnswer, cutOff: end?.cutOff ?? false });
    if (calls.length === 0) return undefined;
    const afterCalls = cursor.at;
    const closesThinking = cursor.take(this.thinkClose);
    if (cursor.skipSpace().isAtEnd() && end?.mayCall) {
      return () => {
        if (closesThinking && this.mayCloseThinking()) this.enter("text", this.channel === "text");
        this.findings.noteCalls(calls);
      };
    }
    cursor.at = afterCalls;
    return undefined;
  }
}

function startsMarkup(text: string, at: number): boolean {
  const second = text[at + 1];
  return MARKUP.some((tag) => tag[1] === second && text.startsWith(tag, at));
}
