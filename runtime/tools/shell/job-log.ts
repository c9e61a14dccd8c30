import { appendFileSync, readFileSync, statSync, writeFileSync } from "node:fs";

const MAX_BYTES = 4 * 2 ** 20;
const KEPT_BYTES = 2 ** 20;

/** The output file of a background command. It may run for days, so its oldest lines give way. */
export class JobLog {
  readonly file: string;

  constructor(file: string) {
    this.file = file;
  }

  add(text: string): void {
    try {
      appendFileSync(this.file, text, { mode: 0o600 });
      if (statSync(this.file).size <= MAX_BYTES) return;
      const end = readFileSync(this.file).subarray(-KEPT_BYTES);
      writeFileSync(this.file, `[Earlier output was dropped]\n${end.subarray(end.indexOf("\n") + 1)}`);
    } catch {
      // A full disk must not end the server.
    }
  }
}
