import { fromMarkdown } from "mdast-util-from-markdown";
import { type Block, type ExportDocument, escapeHtml } from "./document.ts";

interface Node {
  type: string;
  position?: { start: { offset?: number } };
  children?: Node[];
}

function plain(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>&#~$|]/g, "\\$&");
}

function fenced(text: string, language = "text"): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}

/** Where raw HTML and images begin. The window shows neither, and a viewer would run or fetch them. */
function liveOffsets({ type, position, children = [] }: Node): number[] {
  if (type === "html") return [position?.start.offset ?? 0];
  return type.startsWith("image") ? [(position?.start.offset ?? 0) + 1] : children.flatMap(liveOffsets);
}

/** An answer keeps its own Markdown, but cannot reach past its end or bring in HTML. */
function contained(answer: string): string {
  const text = answer.trim();
  const ending = "\n\nend";
  // With no blocks of HTML, each tag is a node of its own.
  const tree = fromMarkdown(text + ending, { extensions: [{ disable: { null: ["htmlFlow"] } }] });
  const cuts = [0, ...liveOffsets(tree)];
  const escaped = cuts.map((start, index) => text.slice(start, cuts[index + 1])).join("\\");
  const last = tree.children.at(-1);
  const openFence = last?.type === "code" && /^\s*(`+|~+)/.exec(text.slice(last.position?.start.offset))?.[1];
  const closed = openFence ? `${escaped}\n${openFence}` : escaped;
  // An escaped tag may lay bare another that stood inside it, and an unfinished one still opens a block.
  return liveOffsets(fromMarkdown(closed)).length === 0 ? closed : fenced(text, "markdown");
}

function render(block: Block): string {
  switch (block.type) {
    case "speaker":
      return `## ${block.text}`;
    case "prompt":
      return fenced(block.text);
    case "answer":
      return contained(block.text);
    case "note":
      return `*${plain(block.text)}*`;
    case "image":
      return `![${plain(block.text)}](${block.url})`;
    case "details": {
      const summary = escapeHtml(block.summary.replace(/\s+/g, " "));
      return `<details><summary>${summary}</summary>\n\n${fenced(block.text, block.language)}\n\n</details>`;
    }
  }
}

export function* toMarkdown({ title, workspace, blocks }: ExportDocument): Generator<string> {
  yield `# ${plain(title)}\n\n${plain(workspace)}\n`;
  for (const block of blocks) yield `\n${render(block)}\n`;
}
