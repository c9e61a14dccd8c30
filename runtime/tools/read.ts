import { largestFitting } from "../context/tokens.ts";
import { formatSize } from "./budget.ts";
import { statFile } from "./existing-path.ts";
import { detectEncoding } from "./files/encoding.ts";
import type { FileChanges } from "./files/file-changes.ts";
import type { FileStart } from "./files/file-start.ts";
import { type LineWindow, readLines } from "./files/read-lines.ts";
import { parameters } from "./parameters.ts";
import type { Places } from "./places.ts";
import type { Tool, ToolResult } from "./tool.ts";

/** As base64 this is 5 MB, the most that Anthropic's API takes. */
export const MAX_IMAGE_BYTES = 3.75 * 2 ** 20;

/** Bounds what is loaded for a page. Only padding comes near it. */
const MAX_CHARACTERS_PER_TOKEN = 16;

const IMAGE_SIGNATURES = {
  "image/png": /^89504e470d0a1a0a/,
  "image/jpeg": /^ffd8ff/,
  "image/gif": /^474946383[79]61/,
  "image/webp": /^52494646.{8}57454250/,
};

export function readTool(
  places: Places,
  changes: FileChanges,
): Tool<{ path: string; offset?: number; limit?: number }> {
  return {
    name: "read",
    description: "Read a text file or an image.",
    parameters: parameters(
      { path: { type: "string" } },
      {
        offset: { type: "integer", description: "First line, from 1" },
        limit: { type: "integer", description: "Number of lines" },
      },
    ),
    describe: ({ path }) => places.describeRead(path, statFile),

    async run({ path, offset = 1, limit = 0 }, { signal, maxTokens }) {
      if (offset < 0) throw new Error("offset is the number of the first line to read, from 1.");
      const place = await places.locate(path);
      await statFile(place);
      const file = await place.disk.readStart(place.real);
      const encoding = imageType(file) ? null : await detectEncoding(file.bytes);
      if (!encoding) return describeBinary(place.shown, file);

      const window = await readLines(file, () => place.disk.stream(place.real, { signal }), encoding, {
        first: Math.max(offset, 1),
        maxLines: limit > 0 ? limit : Number.POSITIVE_INFINITY,
        maxCharacters: maxTokens * MAX_CHARACTERS_PER_TOKEN,
      });
      if (window.lines.length === 0 && window.total !== 0) {
        throw new Error(`${place.shown} ends at line ${window.total}, before offset ${offset}.`);
      }
      changes.noteRead(place, file.bytes);
      return { text: window.total === 0 ? "[Empty file]" : renderPage(window, limit, maxTokens) };
    },
  };
}

function imageType({ bytes }: FileStart): string | undefined {
  const start = bytes.toString("hex", 0, 12);
  return Object.entries(IMAGE_SIGNATURES).find(([, signature]) => signature.test(start))?.[0];
}

function describeBinary(name: string, file: FileStart): ToolResult {
  const size = formatSize(file.size);
  const mimeType = imageType(file);
  if (!mimeType) throw new Error(`${name} is a binary file (${size}): it holds NUL bytes.`);
  if (file.size > MAX_IMAGE_BYTES) throw new Error(`${name} is too large to show (${size}). Make a smaller copy.`);
  return { text: `[Image ${name}, ${size}]`, image: { data: file.bytes.toString("base64"), mimeType } };
}

function renderPage({ first, lines, isLastCut, total }: LineWindow, limit: number, maxTokens: number): string {
  const footer = (last: number): string => {
    if (last === total) return "";
    // A small model obeys this even when it has all that it asked for, and pages through the file line by line.
    const advice = last - first + 1 === limit ? "" : ` Continue with offset=${last + 1}.`;
    return `\n[Lines ${first}-${last} of ${total ?? "many"}.${advice}]`;
  };
  const wholeLines = (count: number): string => lines.slice(0, count).join("\n") + footer(first + count - 1);
  const count = largestFitting(lines.length - Number(isLastCut), maxTokens, wholeLines);
  if (count > 0) return wholeLines(count) || "[Empty line]";

  const [line = ""] = lines;
  const cutLine = (length: number): string =>
    `${line.slice(0, length).toWellFormed()}\n[Line ${first} is cut after ${length} characters. grep shows the text around a match in it.]${footer(first)}`;
  return cutLine(largestFitting(line.length, maxTokens, cutLine));
}
