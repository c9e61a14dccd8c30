import type { Change, FileChanges } from "./files/file-changes.ts";
import { applyKeepingLineEnds, toLf } from "./files/line-ends.ts";
import { parameters } from "./parameters.ts";
import type { Tool } from "./tool.ts";

interface WriteArgs {
  path: string;
  content: string;
}

export function writeTool(changes: FileChanges): Tool<WriteArgs> {
  return {
    name: "write",
    description: "Create a file, or replace all of a file that you have read.",
    parameters: parameters({ path: { type: "string" }, content: { type: "string" } }),
    describe: (args) => changes.describe(overwriting(args)),
    run: (args, { signal }) => changes.apply(overwriting(args), signal),
  };
}

function overwriting({ path, content }: WriteArgs): Change {
  return {
    path,
    create: content,
    async revise({ name, mark, text }, knowledge) {
      if (knowledge === "unread") throw new Error(`${name} already exists. Read it before you replace it.`);
      if (knowledge === "stale") throw new Error(`${name} has changed since you read it. Read it again first.`);
      const unmarked = mark && content.startsWith(mark) ? content.slice(mark.length) : content;
      if (!/[\r\n]/.test(text)) return unmarked;
      return applyKeepingLineEnds(text, { start: 0, end: toLf(text).length, text: toLf(unmarked) });
    },
  };
}
