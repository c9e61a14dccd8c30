import type { Change, FileChanges } from "./files/file-changes.ts";
import { findReplacement } from "./files/find-replacement.ts";
import { applyKeepingLineEnds, toLf } from "./files/line-ends.ts";
import { parameters } from "./parameters.ts";
import type { Tool } from "./tool.ts";

interface EditArgs {
  path: string;
  oldText: string;
  newText: string;
}

export function editTool(changes: FileChanges): Tool<EditArgs> {
  return {
    name: "edit",
    description: "Replace one piece of text in a file.",
    parameters: parameters({
      path: { type: "string" },
      oldText: { type: "string", description: "Exact text that occurs once in the file" },
      newText: { type: "string" },
    }),
    describe: (args) => changes.describe(replacing(args)),
    run: (args, { signal }) => changes.apply(replacing(args), signal),
  };
}

function replacing({ path, oldText, newText }: EditArgs): Change {
  return {
    path,
    async revise({ text }) {
      if (oldText === "")
        throw new Error("oldText is empty. To insert, give a line that is there, and repeat it in newText.");
      if (oldText === newText) throw new Error("oldText and newText are the same. Put the changed text in newText.");
      return applyKeepingLineEnds(text, await findReplacement(toLf(text), toLf(oldText), toLf(newText)));
    },
  };
}
