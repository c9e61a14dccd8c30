import { estimateTokens } from "../../context/tokens.ts";
import { formatSize } from "../budget.ts";
import type { SavedOutputs } from "../saved-outputs.ts";
import { JobLog } from "./job-log.ts";
import { OutputDigest } from "./output-digest.ts";
import { terminalLines } from "./terminal-lines.ts";

const MAX_SAVED_BYTES = 32 * 2 ** 20;
const MAX_BUFFERED_CHARACTERS = 2 ** 18;
const LIVE_CHARACTERS = 4000;
const LIVE_INTERVAL_MS = 100;

/** Takes a command's output as it comes: shows its end, saves it once it is long, and shortens it for the model. */
export class CommandOutput {
  /** The handle of the saved output, once there is one. */
  savedAs: string | undefined;
  /** Set once the command runs on in the background. */
  log: JobLog | undefined;
  readonly #outputs: SavedOutputs;
  readonly #show: (text: string) => void;
  readonly #digest = new OutputDigest();
  #unsaved = "";
  #savedBytes = 0;
  #isSaveCut = false;
  #recent = "";
  #partial = "";
  #liveTimer: NodeJS.Timeout | undefined;

  constructor(outputs: SavedOutputs, show: (text: string) => void) {
    this.#outputs = outputs;
    this.#show = show;
  }

  get tail(): string {
    return this.#recent + this.#partial;
  }

  async consume(stream: AsyncIterable<Buffer>): Promise<void> {
    for await (const { complete, partial } of terminalLines(stream)) {
      const text = complete.length > 0 ? `${complete.join("\n")}\n` : "";
      this.#recent = (this.#recent + text).slice(-LIVE_CHARACTERS);
      this.#partial = partial;
      if (this.log) {
        this.log.add(text);
        continue;
      }
      for (const line of complete) this.#digest.add(line);
      this.#unsaved += text;
      if (this.#unsaved.length > MAX_BUFFERED_CHARACTERS) this.#save();
      this.#liveTimer ??= setTimeout(() => {
        this.#liveTimer = undefined;
        this.#show(this.tail);
      }, LIVE_INTERVAL_MS);
    }
  }

  finish(notes: string[], maxTokens: number): { text: string; savedAs?: string } {
    clearTimeout(this.#liveTimer);
    const whole = [this.#unsaved.replace(/^\n+/, "").trimEnd(), ...notes].filter(Boolean).join("\n");
    const isAllHere = this.#savedBytes === 0 && !this.#isSaveCut;
    if (isAllHere && estimateTokens(whole) <= maxTokens) return { text: whole || "[No output]" };

    this.#save();
    const footer = [`[Shortened from ${this.#digest.lineCount} lines. ${this.#whereSaved()}]`, ...notes].join("\n");
    return { text: this.#digest.render(footer, maxTokens), savedAs: this.savedAs };
  }

  /** Gives the output so far, as `finish` does. All of it, and what follows, goes to `log`. */
  continueAsLog(advice: (handle: string) => string, maxTokens: number): string {
    this.savedAs ??= this.#outputs.save("");
    const { text } = this.finish([this.#partial.slice(-200), advice(this.savedAs)].filter(Boolean), maxTokens);
    this.#save();
    this.log = new JobLog(this.#outputs.fileOf(this.savedAs));
    return text;
  }

  #whereSaved(): string {
    if (!this.savedAs) return "The rest could not be saved.";
    return `Use read or grep on ${this.savedAs} for ${this.#isSaveCut ? `the first ${formatSize(this.#savedBytes)}` : "all of it"}.`;
  }

  #save(): void {
    const text = this.#unsaved;
    this.#unsaved = "";
    if (this.#isSaveCut) return;
    const bytes = this.#savedBytes + Buffer.byteLength(text);
    this.#isSaveCut = bytes > MAX_SAVED_BYTES;
    if (this.#isSaveCut) return;
    try {
      if (this.savedAs) this.#outputs.append(this.savedAs, text);
      else this.savedAs = this.#outputs.save(text);
      this.#savedBytes = bytes;
    } catch {
      // A full disk must not cost the model the result of a command that has already run.
      this.#isSaveCut = true;
    }
  }
}
