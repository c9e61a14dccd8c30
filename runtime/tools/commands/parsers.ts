import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Parser } from "web-tree-sitter";

export type Syntax = "bash" | "powershell";

const require = createRequire(import.meta.url);

/** Where each file is installed. The build copies them beside the bundle, under these names. */
export const WASM_FILES = {
  "tree-sitter.wasm": (): string => require.resolve("web-tree-sitter/web-tree-sitter.wasm"),
  "bash.wasm": (): string => require.resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm"),
  "powershell.wasm": (): string => require.resolve("@vscode/tree-sitter-wasm/wasm/tree-sitter-powershell.wasm"),
};

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const parsers: Partial<Record<Syntax, Promise<Parser>>> = {};

/** Nothing is loaded before the first command, and then only the grammar that it needs. */
export function parserFor(syntax: Syntax): Promise<Parser> {
  parsers[syntax] ??= loadParser(syntax);
  return parsers[syntax];
}

async function loadParser(syntax: Syntax): Promise<Parser> {
  runtime ??= loadRuntime();
  const { Language, Parser } = await runtime;
  return new Parser().setLanguage(await Language.load(await readWasm(`${syntax}.wasm`)));
}

async function loadRuntime(): Promise<typeof import("web-tree-sitter")> {
  // V8 would take up to 2 GB to optimise a grammar's enormous lexer, which is fast enough as first compiled.
  // This cannot be undone after loading: V8 reads the flags again as it compiles each function.
  setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  const treeSitter = await import("web-tree-sitter");
  await treeSitter.Parser.init({ wasmBinary: await readWasm("tree-sitter.wasm") });
  return treeSitter;
}

function readWasm(name: keyof typeof WASM_FILES): Promise<Buffer> {
  const bundled = join(import.meta.dirname, name);
  return readFile(existsSync(bundled) ? bundled : WASM_FILES[name]());
}
