/** Text is endless once one of these windows holds nothing but five or more copies of the same unit. */
const WINDOWS = [4096, 8192, 16_384];
const LONGEST = Math.max(...WINDOWS);
const COPIES = 5;
const STEP = 1024;
/** Tables of numbers repeat honestly for longer than prose does, so only the longest window judges them. */
const NUMBER_LIST = /^(?=.*\d)(?=.*,)[\d\s,.;xX()[\]{}-]+$/s;

/** Notices a model that is stuck writing the same thing. Use one for each stream of text. */
export class RepetitionWatch {
  private recent = "";
  private unchecked = "";
  private length = 0;
  private isEndless = false;
  private readonly windows: readonly number[];

  /** A file may honestly hold a hundred equal rows, so only the longest window judges a call's arguments. */
  constructor(kind: "prose" | "arguments" = "prose") {
    this.windows = kind === "prose" ? WINDOWS : [LONGEST];
  }

  /** True from the point at which the text repeats without end. */
  push(delta: string): boolean {
    this.unchecked += delta;
    if (this.unchecked.length >= STEP) this.check();
    return this.isEndless;
  }

  /** Checks fall at fixed positions, so their cost per character is constant and chunking does not matter. */
  private check(): void {
    while (this.unchecked.length >= STEP && !this.isEndless) {
      this.recent = this.recent.slice(STEP - LONGEST) + this.unchecked.slice(0, STEP);
      this.unchecked = this.unchecked.slice(STEP);
      this.length += STEP;
      this.isEndless = this.windows.some(
        (size) => this.length >= size && this.length % (size / 4) === 0 && this.fills(size),
      );
    }
  }

  private fills(size: number): boolean {
    const unit = repeatedUnit(this.recent.slice(-size), Math.floor(size / COPIES));
    return unit !== undefined && (size === LONGEST || !NUMBER_LIST.test(unit));
  }
}

/** The shortest unit that `text` repeats, by the Knuth–Morris–Pratt prefix function. */
function repeatedUnit(text: string, maxLength: number): string | undefined {
  // Ordinary text fails this at native speed: its opening does not come again within one unit.
  if (!text.slice(1, 2 * maxLength).includes(text.slice(0, maxLength))) return undefined;
  const borders = new Uint16Array(text.length);
  let border = 0;
  for (let at = 1; at < text.length; at++) {
    const char = text.charCodeAt(at);
    while (border > 0 && char !== text.charCodeAt(border)) border = borders[border - 1] ?? 0;
    if (char === text.charCodeAt(border)) border++;
    borders[at] = border;
    // A longer prefix never has a shorter period.
    if (at + 1 - border > maxLength) return undefined;
  }
  return text.slice(border);
}
