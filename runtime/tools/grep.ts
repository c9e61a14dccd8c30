import { posix } from "node:path";
import { largestFitting } from "../context/tokens.ts";
import { statExisting, statFile } from "./existing-path.ts";
import { detectEncoding } from "./files/encoding.ts";
import { parameters } from "./parameters.ts";
import type { Place, Places } from "./places.ts";
import { globFilter } from "./search/glob.ts";
import { candidateFiles, firstMatches, type Query } from "./search/matches.ts";
import { IGNORED_FILES_NOTE, InvalidRegex, withTimeLimit } from "./search/ripgrep.ts";
import type { Tool } from "./tool.ts";

interface GrepArgs {
  pattern: string;
  path?: string;
  glob?: string;
  ignoreCase?: boolean;
}

interface Findings {
  lines: string[];
  notes: string[];
  /** Said where there are no lines. */
  none: string;
  /** Said where not all lines are shown. */
  more: string;
}

const MAX_MATCHES = 100;

export function grepTool(places: Places): Tool<GrepArgs> {
  return {
    name: "grep",
    description: "Search file contents. Gives path:line:text.",
    parameters: parameters(
      { pattern: { type: "string", description: "Regex" } },
      {
        path: { type: "string", description: "File or folder" },
        glob: { type: "string", description: "Such as *.ts" },
        ignoreCase: { type: "boolean" },
      },
    ),
    describe: ({ path }) => places.describeRead(path, statExisting),

    async run({ pattern, path, glob, ignoreCase = false }, { signal, maxTokens }) {
      const place = await places.locate(path);
      const isFolder = (await statExisting(place)).isDirectory();
      const search = (isLiteral: boolean): Promise<Findings> =>
        withTimeLimit(signal, (limited) => {
          const query = { pattern, isLiteral, ignoreCase };
          return isFolder ? searchFolder(places, place, query, glob, limited) : searchFile(place, query, limited);
        });
      try {
        return { text: render(await search(false), maxTokens) };
      } catch (error) {
        if (!(error instanceof InvalidRegex)) throw error;
        const note = `[Not a valid regex (${error.message}), so it was searched as plain text.]`;
        const findings = await search(true);
        return { text: render({ ...findings, notes: [note, ...findings.notes] }, maxTokens) };
      }
    },
  };
}

async function searchFolder(
  places: Places,
  place: Place,
  query: Query,
  glob: string | undefined,
  signal: AbortSignal,
): Promise<Findings> {
  const fitsGlob = await globFilter(glob ?? "", place);
  const isGuarded = places.guard(place);
  const isWanted = (file: string): boolean => fitsGlob(file) && !isGuarded?.(posix.join(place.shown, file));
  return place.disk.lend(place.real, isWanted, signal, async ({ folder, originalOf, skipped }) => {
    const files = (await candidateFiles(folder, query, signal)).filter((file) => isWanted(originalOf(file)));
    const matches = await firstMatches(folder, files, query, MAX_MATCHES + 1, signal);
    return {
      lines: matches.map(({ file, line, text }) => `${posix.join(place.shown, originalOf(file))}:${line}:${text}`),
      notes: skipped > 0 ? [`[Files not searched, as too large or unreadable: ${skipped}. Name one as path.]`] : [],
      none: `No matches. ${IGNORED_FILES_NOTE}${isGuarded ? " So are files that the user's rules guard." : ""}`,
      more: `Files that match: ${files.length}. Narrow the pattern, path or glob.`,
    };
  });
}

async function searchFile(place: Place, query: Query, signal: AbortSignal): Promise<Findings> {
  await statFile(place);
  const { bytes } = await place.disk.readStart(place.real);
  if (!(await detectEncoding(bytes))) throw new Error(`${place.shown} is a binary file, which is not searched.`);
  const { dir, base } = place.disk.path.parse(place.real);
  const matches = await place.disk.lend(dir, [base], signal, ({ folder, copyOf }) =>
    firstMatches(folder, [copyOf(base)], query, MAX_MATCHES + 1, signal),
  );
  return {
    lines: matches.map(({ line, text }) => `${place.shown}:${line}:${text}`),
    notes: [],
    none: "No matches.",
    more: "Narrow the pattern, or read on from the last line.",
  };
}

function render({ lines, notes, none, more }: Findings, maxTokens: number): string {
  if (lines.length === 0) return [...notes, none].join("\n");
  const page = (count: number): string =>
    [...notes, ...lines.slice(0, count), ...(count < lines.length ? [`[First ${count} matches. ${more}]`] : [])].join(
      "\n",
    );
  return page(largestFitting(Math.min(lines.length, MAX_MATCHES), maxTokens, page));
}
