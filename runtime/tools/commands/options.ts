import type { Word } from "./reading.ts";

/** The flags that a program may be given, separated by spaces. Long ones must be typed in full. */
export interface Flags {
  /** These never take the next word. `-U#` stands for `-U3`, and `--color=` for `--color=never`. */
  switches?: string;
  /** These always take a value, attached or as the next word. */
  valued?: string;
}

export interface Options {
  given: string[];
  operands: Word[];
  /** Values that follow an operand. BSD's programs stop reading flags there, and open these as files. */
  lateValues: Word[];
}

/** Sorts arguments as getopt does, or gives null for a flag that is not listed. */
export function parseOptions(args: Word[], flags: Flags): Options | null {
  const switches = flags.switches?.split(/\s+/) ?? [];
  const valued = flags.valued?.split(/\s+/) ?? [];
  const options: Options = { given: [], operands: [], lateValues: [] };
  let flagsHaveEnded = false;
  let awaitsValue = false;

  for (const word of args) {
    if (!word.text.startsWith("-")) {
      if (!awaitsValue) options.operands.push(word);
      else if (options.operands.length > 0) options.lateValues.push(word);
      awaitsValue = false;
    } else if (awaitsValue || flagsHaveEnded) {
      // Nothing that looks like a flag passes unchecked, in case the program sorts its arguments otherwise.
      return null;
    } else if (word.text === "--") {
      flagsHaveEnded = true;
    } else {
      const found = flagsIn(word.text, switches, valued);
      if (!found) return null;
      options.given.push(...found.names);
      awaitsValue = found.awaitsValue;
    }
  }
  return options;
}

function flagsIn(text: string, switches: string[], valued: string[]): { names: string[]; awaitsValue: boolean } | null {
  const shape = text.startsWith("--") ? text.replace(/=.*/, "=") : text.replace(/^(-[A-Z]?)\d+$/, "$1#");
  if (switches.includes(shape)) return { names: [shape], awaitsValue: false };
  if (text.startsWith("--")) {
    const name = shape.replace(/=$/, "");
    return valued.includes(name) ? { names: [name], awaitsValue: name === text } : null;
  }
  const names: string[] = [];
  for (const letter of text.slice(1)) {
    const name = `-${letter}`;
    names.push(name);
    if (valued.includes(name)) return { names, awaitsValue: names.length === text.length - 1 };
    if (!switches.includes(name)) return null;
  }
  return names.length > 0 ? { names, awaitsValue: false } : null;
}
