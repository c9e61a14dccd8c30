import type { Change, FileChanges } from "./files/file-changes.ts";
import { findReplacement } from "./files/find-replacement.ts";
import { applyKeepingLineEnds, type Replacement, toLf } from "./files/line-ends.ts";
import { parameters } from "./parameters.ts";
import type { Tool } from "./tool.ts";

const MAX_QUOTED_CHARACTERS = 200;
const ASSIGNMENT = /^["']?[ \t]*([=:])/;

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
    async revise({ name, text }, knowledge) {
      if (oldText === "")
        throw new Error("oldText is empty. To insert, give a line that is there, and repeat it in newText.");
      if (oldText === newText) throw new Error("oldText and newText are the same. Put the changed text in newText.");
      const lines = toLf(text);
      const replacement = await findReplacement(lines, toLf(oldText), toLf(newText));
      if (knowledge === "unread") refuseSecondValue(name, lines, replacement);
      return applyKeepingLineEnds(text, replacement);
    },
  };
}

/** A model that guesses at a file replaces `LIMIT` with `LIMIT = 5`, and would leave `LIMIT = 5 = 3`. */
function refuseSecondValue(name: string, lines: string, { start, end, text }: Replacement): void {
  const matched = lines.slice(start, end);
  const [rest = ""] = lines.slice(end, end + MAX_QUOTED_CHARACTERS).split("\n");
  const sign = ASSIGNMENT.exec(rest)?.[1];
  if (!sign || !text.startsWith(matched) || ASSIGNMENT.exec(text.slice(matched.length))?.[1] !== sign) return;
  throw new Error(
    `Not changed: in ${name}, the old value would stay beside the new one. Give this as oldText, and all of it, changed, as newText:\n${matched}${rest}`,
  );
}
