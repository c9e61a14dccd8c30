import { posix } from "node:path";
import { listNames } from "./budget.ts";
import { statFolder } from "./existing-path.ts";
import { parameters } from "./parameters.ts";
import type { Places } from "./places.ts";
import { globFilter } from "./search/glob.ts";
import { IGNORED_FILES_NOTE, withTimeLimit } from "./search/ripgrep.ts";
import type { Tool } from "./tool.ts";

export function findTool(places: Places): Tool<{ pattern: string; path?: string }> {
  return {
    name: "find",
    description: "Find files by name.",
    parameters: parameters(
      { pattern: { type: "string", description: "Glob, such as *.ts or src/**/test_*" } },
      { path: { type: "string", description: "Folder" } },
    ),
    describe: ({ path }) => places.describeRead(path, statFolder),

    async run({ pattern, path }, { signal, maxTokens }) {
      const place = await places.locate(path);
      await statFolder(place);
      const files = await withTimeLimit(signal, (limited) => place.disk.walk(place.real, limited));
      const names = files.filter(await globFilter(pattern, place)).map((file) => posix.join(place.shown, file));
      return {
        text:
          listNames(names, maxTokens, "Narrow the pattern or path.") ||
          `No files match by name; grep searches inside them. ${IGNORED_FILES_NOTE}`,
      };
    },
  };
}
