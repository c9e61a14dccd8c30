import * as fc from "fast-check";
import { micromark } from "micromark";
import { expect, test } from "vitest";
import type { ExportDocument } from "../../src/features/sidebar/export/document.ts";
import { toHtml } from "../../src/features/sidebar/export/html.ts";
import { toMarkdown } from "../../src/features/sidebar/export/markdown.ts";

const written = (pieces) => [...pieces].join("");

const PIECES = [
  "<script>",
  "<script",
  "<b x='<script>'>",
  "![a](http://x/y.png)",
  "[a](javascript:b)",
  "<!--",
  "```",
  "~~~~",
  "`",
  "\n",
  "\n\n",
  "- ",
  "> ",
  "  ",
  "\\",
  "中文",
];

function documentWith(text: string): ExportDocument {
  const types = ["prompt", "answer", "note"] as const;
  return {
    title: text,
    workspace: text,
    blocks: [
      ...types.map((type) => ({ type, text })),
      { type: "details", summary: text, text },
      { type: "speaker", text: "End" },
    ],
  };
}

test("text stays text in both formats, and cannot swallow what follows", async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }), (pieces) => {
      const document = documentWith(pieces.join(""));
      const viewed = micromark(written(toMarkdown(document)), { allowDangerousHtml: true });
      expect(viewed).not.toMatch(/<script|<b |<img|<!--/);
      expect(viewed).toMatch(/<h2>End<\/h2>\n$/);
      expect(written(toHtml(document))).not.toMatch(/<script|<b |href="javascript|<!--/);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("an answer keeps its Markdown, and a cut-off fence is closed", () => {
  const text = "Use `List<T>`, not List<U>.\n\n| a |\n|---|\n| 1 |\n\n```html\n<p>";
  const document: ExportDocument = { title: "标题", workspace: "C:\\a_b", blocks: [{ type: "answer", text }] };
  expect(written(toMarkdown(document))).toBe(`# 标题\n\nC:\\\\a\\_b\n\n${text.replace("<U", "\\<U")}\n\`\`\`\n`);
  expect(written(toHtml(document))).toMatch(/<code>List&lt;T&gt;<\/code>.*<td>1<\/td>/s);
});
