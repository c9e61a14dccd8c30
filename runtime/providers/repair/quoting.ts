import { announcesAction } from "./loops.ts";
import { CALL_CLOSES, CALL_OPENS } from "./text-calls.ts";

/* Whether markup is only being talked about, judged from the text before it. */

/** How much earlier text the judgements below need. */
export const LOOK_BACK = 200;

const MID_SENTENCE = /(?:[^\s.!?:…。！？：][ \t]+|(?:^|\s)["'(*_]+|[“‘「（])$/;
const INDENTED = /\n\n(?: {4,}|\t+)$/;
const EXAMPLE =
  /(?:\b(?:(?:for|an) example|for instance|e\.g\.|like|looks? like (?:this|so|the following)|such as|(?:format|syntax) is)|(?:^|\n)[#* ]*example(?: \d+)?|例如|比如|示例|格式如下|格式是)[*:：,，]*\s*$/i;
/** The sentence that introduces the call says that it is only shown. */
const ONLY_SHOWN =
  /(?:\b(?:an example of|(?:example|sample) (?:tool )?call|(?:do not|don['’]t|never|won['’]t|will not) (?:run|execute)|would (?:be|look|write|send)|(?:file|page|output|log|it) (?:contains|says))\b|不要(?:运行|执行))[^.!?。\n]*[:：]\**\s*$/i;
const ASSENT = /^\s*(?:sure|ok|okay|alright|certainly), $/i;

export function isMidSentence(before: string): boolean {
  return MID_SENTENCE.test(before.slice(-12));
}

/** As in "Let me read it <tool_call>", where the model only left out the full stop. */
function leadsIntoCall(before: string): boolean {
  return before.endsWith(" ") && (ASSENT.test(before) || announcesAction(before));
}

export function quotesCall(before: string): boolean {
  if (isMidSentence(before) && !leadsIntoCall(before)) return true;
  if (INDENTED.test(before) || EXAMPLE.test(before) || ONLY_SHOWN.test(before)) return true;
  // Call markup that was shown is a quotation, and so is whatever continues it.
  const line = before.slice(before.lastIndexOf("\n") + 1);
  const trimmed = before.trimEnd();
  return (
    CALL_OPENS.some((tag) => line.includes(tag) || trimmed.endsWith(tag)) ||
    CALL_CLOSES.some((tag) => trimmed.endsWith(tag))
  );
}

const NEWLINE = 10;
const SPACE = 32;
const BACKTICK = 96;
const TILDE = 126;

/** Follows Markdown's code spans and fences, one character at a time, with no look-ahead. */
export class CodeTracker {
  private lineIsBlank = true;
  /** The backticks or tildes being read. */
  private mark = 0;
  private marks = 0;
  private marksStartLine = false;
  /** The run that opened the code we are in. */
  private opener: { mark: number; length: number; isFence: boolean; onThisLine: boolean } | undefined;

  /** Only a backtick, a tilde or a line end would change anything. */
  get isMidLine(): boolean {
    return this.marks === 0 && !this.lineIsBlank;
  }

  /** Takes the next character, and says whether it is inside code. */
  next(char: number): boolean {
    if (this.marks > 0 && char !== this.mark) this.endRun(char);
    if (char === BACKTICK || char === TILDE) {
      if (this.marks++ === 0) this.marksStartLine = this.lineIsBlank;
      this.mark = char;
    }
    if (char === NEWLINE) {
      this.lineIsBlank = true;
      // A span ends with its line, so that a stray backtick cannot hide the rest of the reply.
      if (this.opener?.isFence) this.opener.onThisLine = false;
      else this.opener = undefined;
    } else if (char > SPACE) this.lineIsBlank = false;
    return this.opener !== undefined;
  }

  private endRun(following: number): void {
    const { mark, marks: length, marksStartLine, opener } = this;
    this.marks = 0;
    if (!opener) {
      const isFence = marksStartLine && length >= 3;
      if (isFence || mark === BACKTICK) this.opener = { mark, length, isFence, onThisLine: true };
      return;
    }
    const closes = opener.onThisLine
      ? length === opener.length
      : marksStartLine && length >= opener.length && !/\w/.test(String.fromCharCode(following));
    if (closes && mark === opener.mark) this.opener = undefined;
  }
}
