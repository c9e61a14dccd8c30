const SPACE = /\s*/y;

/**
 * A position in text that may still grow. A parser reads as if the text were whole; `sawEnd` then says
 * whether more text could change what it found. That keeps every parser independent of chunking.
 */
export class Cursor {
  readonly text: string;
  at: number;
  sawEnd = false;

  constructor(text: string, at = 0) {
    this.text = text;
    this.at = at;
  }

  isAtEnd(): boolean {
    const atEnd = this.at >= this.text.length;
    this.sawEnd ||= atEnd;
    return atEnd;
  }

  /** Whether the text ends before `literal` is complete. */
  endsWithin(literal: string): boolean {
    return this.text.length - this.at < literal.length && literal.startsWith(this.text.slice(this.at));
  }

  sees(literal: string): boolean {
    this.sawEnd ||= this.endsWithin(literal);
    return this.text.startsWith(literal, this.at);
  }

  take(literal: string): boolean {
    if (!this.sees(literal)) return false;
    this.at += literal.length;
    return true;
  }

  takeAny(literals: readonly string[]): string | undefined {
    return literals.find((literal) => this.take(literal));
  }

  /** `run` is a sticky pattern for any number of characters of one class. */
  takeRun(run: RegExp): string {
    const start = this.at;
    run.lastIndex = start;
    if (run.test(this.text)) this.at = run.lastIndex;
    this.sawEnd ||= this.at === this.text.length;
    return this.text.slice(start, this.at);
  }

  skipSpace(): this {
    this.takeRun(SPACE);
    return this;
  }

  skipToEnd(): void {
    this.at = this.text.length;
    this.sawEnd = true;
  }

  /** Moves to the next of `tags`, which all start with "<", or else to the end. */
  seekTag(tags: readonly string[]): string | undefined {
    for (this.at = this.text.indexOf("<", this.at); this.at >= 0; this.at = this.text.indexOf("<", this.at + 1)) {
      for (const tag of tags) if (this.text.startsWith(tag, this.at)) return tag;
    }
    this.skipToEnd();
    return undefined;
  }
}
