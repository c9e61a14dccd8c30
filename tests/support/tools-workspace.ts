import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { createTools } from "../../runtime/tools/index.ts";
import { SavedOutputs } from "../../runtime/tools/saved-outputs.ts";
import type { Action, Tool, ToolResult, ToolRun } from "../../runtime/tools/tool.ts";

interface ToolsWorkspace {
  /** Holds the workspace, and beside it `skills` (readable) and `outputs`. */
  root: string;
  workspace: string;
  outputs: SavedOutputs;
  tools: Tool[];
  put(path: string, content: string | Uint8Array): string;
  bytes(path: string): Buffer;
  describe(tool: string, args: object): Promise<Action>;
  run(tool: string, args: object, run?: Partial<ToolRun>): Promise<ToolResult>;
  text(tool: string, args: object, run?: Partial<ToolRun>): Promise<string>;
}

/** The tools on a real folder, which is removed when the test ends. */
export function toolsWorkspace(files: Record<string, string | Uint8Array> = {}): ToolsWorkspace {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "kochab-tools-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const workspace = join(root, "my 项目");
  mkdirSync(workspace);
  const outputs = new SavedOutputs(join(root, "outputs"));
  const tools = createTools({ workspace, outputs, readableRoots: () => [join(root, "skills")] });

  const named = (name: string): Tool => {
    const tool = tools.findLast((each) => each.name === name);
    if (!tool) throw new Error(`There is no tool named ${name}.`);
    return tool;
  };
  const put: ToolsWorkspace["put"] = (path, content) => {
    const file = join(workspace, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
    return file;
  };
  const run: ToolsWorkspace["run"] = (tool, args, overrides) =>
    named(tool).run(args as never, {
      signal: new AbortController().signal,
      maxTokens: 4000,
      onOutput() {},
      ...overrides,
    });

  for (const [path, content] of Object.entries(files)) put(path, content);
  return {
    root,
    workspace,
    outputs,
    tools,
    put,
    run,
    bytes: (path) => readFileSync(join(workspace, path)),
    describe: (tool, args) => named(tool).describe(args as never),
    text: async (...call) => (await run(...call)).text,
  };
}
