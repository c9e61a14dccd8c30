import { readProgram } from "./programs.ts";
import type { Reading, Word } from "./reading.ts";
import { type PlainSyntax, pipelinesOf, type SimpleCommand } from "./simple-commands.ts";

/** A tilde expands at the start of a word and after `=` or `:`, but not in `HEAD~1`. */
const BARE = /[\p{L}\p{M}\p{N}_.,/:=+%@^!*?-]|(?<=[\w^~])~/u;
const ESCAPED = /\\[ -/:-@[-`{-~]/u;
const SINGLE_QUOTED = /'[^'\n]*'/u;
/** A dollar sign is literal only where no name or bracket follows, as at the end of a regular expression. */
const DOUBLE_QUOTED = /"(?:[^"$`\\\n]|\\.|\$(?=["|)\\]))*"/u;
const QUOTED = new RegExp([ESCAPED, SINGLE_QUOTED, DOUBLE_QUOTED].map((part) => part.source).join("|"), "gu");

const BASH: PlainSyntax = {
  name: "bash",
  nodeTypes: [
    ...["program", "list", "pipeline", "command", "command_name"],
    ...["word", "number", "raw_string", "string", "string_content", "concatenation"],
    ...["redirected_statement", "file_redirect", "file_descriptor"],
  ],
  word: new RegExp(`(?:${BARE.source}|${QUOTED.source})+`, "u"),
  harmlessRedirection: /2>&1|[12&]?> ?\/dev\/null/u,
};

/** One entry for each command, which is null unless the command has a known read-only form. */
export async function readBash(line: string): Promise<(Reading | null)[] | null> {
  if (mayJoinBytes(line)) return null;
  const pipelines = await pipelinesOf(line, BASH);
  return pipelines?.flat().map(readCommand) ?? null;
}

function readCommand({ name, args }: SimpleCommand): Reading | null {
  const reading = readProgram(name, args.map(toWord));
  if (!reading || process.platform !== "win32") return reading;
  // Git Bash writes C:\dir as /c/dir.
  return { ...reading, paths: reading.paths.map((path) => path.replace(/^\/([a-z])\//i, "$1:/")) };
}

/** In these locales, bash takes a `\` or `|` after a UTF-8 character for the second half of a character. */
function mayJoinBytes(line: string): boolean {
  const { LC_ALL, LC_CTYPE, LANG } = process.env;
  return /\.(gb|big5|sjis|shift)/i.test(LC_ALL || LC_CTYPE || LANG || "") && /\P{ASCII}/u.test(line);
}

function toWord(typed: string): Word {
  return { text: typed.replace(QUOTED, unquote), isGlob: /[*?]/.test(typed.replace(QUOTED, "")) };
}

function unquote(part: string): string {
  if (part.startsWith("\\")) return part.slice(1);
  const inner = part.slice(1, -1);
  return part.startsWith("'") ? inner : inner.replace(/\\([$`"\\])/g, "$1");
}
