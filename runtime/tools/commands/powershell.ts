import { type Argument, cmdletNamed, readCmdlet } from "./cmdlets.ts";
import { readProgram } from "./programs.ts";
import type { Reading, Word } from "./reading.ts";
import { type PlainSyntax, pipelinesOf, type SimpleCommand } from "./simple-commands.ts";

const BARE = /[\p{L}\p{M}\p{N}_./\\:=+%~^*?-]+/u.source;
const QUOTED = /'[^'\n]*'|"[^"$`\n]*\$?"/u.source;
const ITEM = `(?:${QUOTED}|${BARE})`;
/** Only here may a quote begin inside a word, as in `--format='%h %s'`. */
const OPTION_WITH_QUOTES = `--[a-z-]+=(?:[a-z]+:)?(?:${QUOTED})`;
const WORD = `${OPTION_WITH_QUOTES}|${ITEM}(?:, ?${ITEM})*`;

const POWERSHELL: PlainSyntax = {
  name: "powershell",
  nodeTypes: [
    ...["program", "statement_list", "empty_statement", "pipeline", "pipeline_chain", "pipeline_chain_tail"],
    ...["command", "command_name", "command_elements", "command_argument_sep", "generic_token"],
    ...["array_literal_expression", "unary_expression", "integer_literal", "decimal_integer_literal"],
    ...["string_literal", "verbatim_string_characters", "expandable_string_literal"],
    ...["redirection", "merging_redirection_operator"],
  ],
  word: new RegExp(WORD, "u"),
  harmlessRedirection: /2>&1|2>\$null/u,
  // The grammar fails on `--`, `--stat=80`, `-A3` and `Name, Length`, so it sees a plain word in their place.
  forGrammar: (line) =>
    line.replace(new RegExp(WORD, "gu"), (word) => (/^-|,/.test(word) ? "x".repeat(word.length) : word)),
};

/** The others that bash knows are absent on Windows, or are different programs there. */
const PROGRAMS = ["git", "rg"];

/** One entry for each command, which is null unless the command has a known read-only form. */
export async function readPowerShell(line: string): Promise<(Reading | null)[] | null> {
  return (await pipelinesOf(line, POWERSHELL))?.flatMap(readPipeline) ?? null;
}

function readPipeline(pipeline: SimpleCommand[]): (Reading | null)[] {
  const isSearched = pipeline.slice(1).some(({ name }) => cmdletNamed(name) === "select-string");
  return pipeline.map(({ name, args }, index) => {
    if (!PROGRAMS.includes(name)) return readCmdlet(name, args.map(toArgument), { hasInput: index > 0, isSearched });
    return args.every(reachesProgramIntact) ? readProgram(name, args.map(toWord)) : null;
  });
}

function toArgument(typed: string): Argument {
  if (typed.startsWith("-")) return { parameter: typed.slice(1).toLowerCase() };
  return { values: itemsOf(typed).map(unquote) };
}

/**
 * PowerShell splits `-a.b`, `-a:b` and lists. Version 5.1 also drops an empty argument, and escapes neither a double
 * quote nor a final backslash, so that one argument can become several.
 */
function reachesProgramIntact(typed: string): boolean {
  const isSplit = /^-(?!-|[a-z\d]+$)/i.test(typed) || typed.replace(new RegExp(QUOTED, "gu"), "").includes(",");
  return !isSplit && !/^$|"|\s.*\\$/.test(unquote(typed));
}

function toWord(typed: string): Word {
  return { text: unquote(typed), isGlob: /^[^'"]*[*?]/.test(typed) };
}

function itemsOf(typed: string): string[] {
  return typed.match(new RegExp(ITEM, "gu")) ?? [];
}

function unquote(typed: string): string {
  return typed.replace(new RegExp(QUOTED, "gu"), (quoted) => quoted.slice(1, -1));
}
