import type { Node } from "web-tree-sitter";
import { parserFor, type Syntax } from "./parsers.ts";

/** A command made of literal words, which are still quoted as they were typed. */
export interface SimpleCommand {
  name: string;
  args: string[];
}

/** The part of a shell's language that has no meaning beyond its text. */
export interface PlainSyntax {
  name: Syntax;
  nodeTypes: string[];
  word: RegExp;
  harmlessRedirection: RegExp;
  /** Respells, at the same length, what the shell accepts and its grammar does not. */
  forGrammar?(line: string): string;
}

/** Printable ASCII, the letters of any script and Chinese punctuation: no CR, and no typographic dash or quote. */
const KNOWN_CHARACTERS = /^[\t\n -~\p{L}\p{M}\p{N}、。《》「」【】（），：；！？]*$/u;

/**
 * The pipelines of a line that holds nothing but simple commands, or else null.
 *
 * The grammars were made for editors, and misread some lines: to bash's, a newline and `\rm` are an argument. So the
 * tree says where each command starts, and every character up to the next one must then be accounted for.
 */
export async function pipelinesOf(line: string, syntax: PlainSyntax): Promise<SimpleCommand[][] | null> {
  if (!KNOWN_CHARACTERS.test(line)) return null;
  const starts = await commandStarts(line, syntax);
  if (!starts?.length || line.slice(0, starts[0]).trim() !== "") return null;

  const word = `(?:${syntax.word.source})`;
  const redirections = `(?:[ \\t]+(?:${syntax.harmlessRedirection.source}))*`;
  const shape = new RegExp(`^(${word}(?:[ \\t]+${word})*)${redirections}[ \\t]*(?:(&&|\\|\\|?|;|\\n)\\s*)?$`, "u");
  const pipelines: SimpleCommand[][] = [];
  let pipeline: SimpleCommand[] = [];
  for (const [index, start] of starts.entries()) {
    const [, words, separator] = shape.exec(line.slice(start, starts[index + 1])) ?? [];
    const [name, ...args] = words?.match(new RegExp(word, "gu")) ?? [];
    if (!name || (!separator && index < starts.length - 1)) return null;
    if (pipeline.length === 0) pipelines.push(pipeline);
    pipeline.push({ name, args });
    if (separator !== "|") pipeline = [];
  }
  return pipelines;
}

async function commandStarts(line: string, syntax: PlainSyntax): Promise<number[] | null> {
  const tree = (await parserFor(syntax.name)).parse(syntax.forGrammar?.(line) ?? line);
  if (!tree) return null;
  const isPlain = (node: Node): boolean => syntax.nodeTypes.includes(node.type) && node.namedChildren.every(isPlain);
  try {
    const { rootNode } = tree;
    if (rootNode.hasError || !isPlain(rootNode)) return null;
    return rootNode.descendantsOfType("command").map((command) => command.startIndex);
  } finally {
    tree.delete();
  }
}
