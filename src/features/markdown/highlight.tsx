import type { ReactNode } from "react";
import { createCssVariablesTheme, createHighlighterCoreSync, type LanguageInput } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";

/** Each grammar is a file in the app, so the set is kept small. The names are those that models give their fences. */
const GRAMMARS: { id: string; aliases: string[]; load: LanguageInput }[] = [
  { id: "c", aliases: ["h", "cpp", "c++"], load: () => import("shiki/langs/c.mjs") },
  { id: "csharp", aliases: ["cs", "c#"], load: () => import("shiki/langs/csharp.mjs") },
  { id: "css", aliases: [], load: () => import("shiki/langs/css.mjs") },
  { id: "diff", aliases: ["patch"], load: () => import("shiki/langs/diff.mjs") },
  { id: "go", aliases: ["golang"], load: () => import("shiki/langs/go.mjs") },
  { id: "java", aliases: [], load: () => import("shiki/langs/java.mjs") },
  { id: "jsonc", aliases: ["json", "jsonl"], load: () => import("shiki/langs/jsonc.mjs") },
  { id: "powershell", aliases: ["ps1", "pwsh"], load: () => import("shiki/langs/powershell.mjs") },
  { id: "python", aliases: ["py"], load: () => import("shiki/langs/python.mjs") },
  { id: "rust", aliases: ["rs"], load: () => import("shiki/langs/rust.mjs") },
  { id: "shellscript", aliases: ["bash", "sh", "shell", "zsh"], load: () => import("shiki/langs/shellscript.mjs") },
  { id: "sql", aliases: [], load: () => import("shiki/langs/sql.mjs") },
  { id: "toml", aliases: [], load: () => import("shiki/langs/toml.mjs") },
  { id: "tsx", aliases: ["ts", "typescript", "js", "javascript", "jsx"], load: () => import("shiki/langs/tsx.mjs") },
  { id: "xml", aliases: ["html", "svg"], load: () => import("shiki/langs/xml.mjs") },
  { id: "yaml", aliases: ["yml"], load: () => import("shiki/langs/yaml.mjs") },
];

const theme = createCssVariablesTheme();

// The default engine is WebAssembly, which the CSP forbids.
const highlighter = createHighlighterCoreSync({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  themes: [theme],
  langs: [],
});

/** The code as coloured spans, or as it is where the language is not in the set. */
export async function highlight(code: string, language: string): Promise<ReactNode> {
  const name = language.toLowerCase();
  const grammar = GRAMMARS.find(({ id, aliases }) => id === name || aliases.includes(name));
  if (!grammar) return code;
  await highlighter.loadLanguage(grammar.load);
  return highlighter.codeToTokensBase(code, { lang: grammar.id, theme }).flatMap((line, index) => [
    index > 0 && "\n",
    ...line.map(({ offset, color, content }) => (
      <span key={offset} style={{ color }}>
        {content}
      </span>
    )),
  ]);
}
