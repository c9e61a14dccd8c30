import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { type Block, type ExportDocument, escapeHtml } from "./document.ts";

const STYLE = `
:root { color-scheme: light dark; --line: #8884; --inset: #8881; --muted: light-dark(#55555f, #a9a9b3); }
body { max-width: 760px; margin: 48px auto; padding: 0 24px; overflow-wrap: anywhere;
  font: 15px/1.65 system-ui, "Microsoft YaHei UI", "PingFang SC", "Noto Sans CJK SC", sans-serif; }
header { border-bottom: 1px solid var(--line); }
header h1 { margin: 0; font-size: 24px; }
header p, .note, summary, .speaker { color: var(--muted); font-size: 13px; }
.speaker { margin: 28px 0 6px; }
.prompt { padding: 10px 14px; border-radius: 10px; background: var(--inset); white-space: pre-wrap; }
code, pre { font: 13px/1.55 ui-monospace, Consolas, monospace; }
pre { padding: 12px; border: 1px solid var(--line); border-radius: 8px; background: var(--inset); overflow-x: auto; }
img { display: block; max-width: 100%; margin: 8px 0; border-radius: 8px; }
details { margin: 4px 0; }
details pre { white-space: pre-wrap; }
summary { cursor: pointer; }
table { border-collapse: collapse; }
th, td { padding: 4px 12px; border: 1px solid var(--line); }
blockquote { margin-left: 0; padding-left: 14px; border-left: 3px solid var(--line); }
`;

function render(block: Block): string {
  const text = escapeHtml(block.text);
  switch (block.type) {
    case "speaker":
      return `<h2 class="speaker">${text}</h2>`;
    case "prompt":
    case "note":
      return `<div class="${block.type}">${text}</div>`;
    case "answer":
      // It writes raw HTML as text, and drops links that would run a script.
      return micromark(block.text, { extensions: [gfm()], htmlExtensions: [gfmHtml()] });
    case "image":
      return `<img alt="${text}" src="${block.url}">`;
    case "details":
      return `<details><summary>${escapeHtml(block.summary)}</summary><pre>${text}</pre></details>`;
  }
}

/** One file that runs nothing and fetches nothing. */
export function* toHtml({ title, workspace, blocks }: ExportDocument): Generator<string> {
  yield `<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${escapeHtml(title)}</title>
<style>${STYLE}</style>
<header><h1>${escapeHtml(title)}</h1><p>${escapeHtml(workspace)}</p></header>
<main>
`;
  for (const block of blocks) yield `${render(block)}\n`;
  yield "</main>\n";
}
