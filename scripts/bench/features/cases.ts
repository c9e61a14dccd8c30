import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Scratch } from "../../../tests/support/scratch.ts";
import type { RecordedRequest, Reply } from "../../../tests/support/scripted-server/index.ts";
import { passingLines, sourceLines, thinking } from "../material.ts";
import { type Call, editCall, shellCall } from "../scripted-model.ts";

export type Moment = "opened" | "sent" | "firstRequest" | "lastRequest" | "answered";

/** One use of a feature, at one size. */
export interface Use {
  /** Written once. */
  files?: Record<string, string>;
  /** Before each run. */
  arrange?(scratch: Scratch): void;
  /** The messages of a session to go on with. */
  history?: string[];
  contextWindow?: number;
  prompt?: string;
  /** The model's first reply. */
  call?(request: RecordedRequest): Call;
  answer?: Reply;
  /** A request holds this, in the call's result where there is one, if the work was really done. */
  proof: string;
  /** Files as they must be afterwards. */
  leaves?: Record<string, string>;
}

export interface Feature {
  /** What a usual input has `usual` of. */
  unit: string;
  usual: number;
  span: [Moment, Moment];
  at(size: number): Use;
}

export const PROMPT = "Go on with the work.";
export const ANSWER = "The work is done.";

const TOOL: Feature["span"] = ["firstRequest", "lastRequest"];
const [OLD, NEW] = ["export const REVISION = 1;", "export const REVISION = 2;"];

const source = (lines: number, seed = 1): string => `${sourceLines(seed, lines).join("\n")}\n`;
const withRevision = (lines: number): string => `${source(lines / 2)}${OLD}\n${source(lines / 2, 2)}`;

function tree(
  count: number,
  folderOf = (index: number): string => `src/p${index % 20}/m${index % 500}`,
): Record<string, string> {
  const files = Array.from({ length: count }, (_, index) => [`${folderOf(index)}/part-${index}.ts`, source(30, index)]);
  return { ...Object.fromEntries(files), "src/revision.ts": `${OLD}\n` };
}

/** It fills a little over half of the window. */
function resuming(count: number): Use {
  const history = Array.from({ length: count }, (_, index) => `${index}. ${thinking(index, "en")}`);
  return { history, contextWindow: 220 * count, proof: `0. ${thinking(0, "en")}` };
}

function editing(path: string, text: string): Use {
  return {
    arrange: (scratch) => scratch.write({ [path]: text }),
    call: (request) => editCall(request, { path, oldText: OLD, newText: NEW }),
    proof: path,
    leaves: { [path]: text.replace(OLD, NEW) },
  };
}

function commanding(files: number): Use {
  return {
    files: tree(files),
    call: (request) => shellCall(request, "echo made >> out.txt; echo saved"),
    proof: "saved",
  };
}

export const FEATURES: Record<string, Feature> = {
  start: {
    unit: "files",
    usual: 2000,
    span: ["opened", "firstRequest"],
    at: (files) => ({ files: tree(files), proof: PROMPT }),
  },
  resume: {
    unit: "messages",
    usual: 150,
    span: ["opened", "firstRequest"],
    at: resuming,
  },
  send: {
    unit: "lines pasted",
    usual: 500,
    span: ["sent", "firstRequest"],
    at: (lines) => ({ prompt: source(lines) + PROMPT, contextWindow: 64 * lines, proof: source(lines) }),
  },
  stream: {
    unit: "lines",
    usual: 50,
    span: ["firstRequest", "answered"],
    at: (lines) => ({ answer: { text: source(lines) + ANSWER, chunkChars: 4 }, proof: PROMPT }),
  },
  read: {
    unit: "lines",
    usual: 1000,
    span: TOOL,
    at: (lines) => ({
      files: { "a.ts": source(lines) },
      call: () => ({ name: "read", args: { path: "a.ts" } }),
      proof: source(10),
    }),
  },
  edit: { unit: "lines", usual: 1000, span: TOOL, at: (lines) => editing("a.ts", withRevision(lines)) },
  write: {
    unit: "lines",
    usual: 50,
    span: TOOL,
    at: (lines) => ({
      arrange: ({ workspace }) => rmSync(join(workspace, "a.ts"), { force: true }),
      call: () => ({ name: "write", args: { path: "a.ts", content: source(lines) } }),
      proof: "a.ts",
      leaves: { "a.ts": source(lines) },
    }),
  },
  shell: {
    unit: "lines printed",
    usual: 3000,
    span: TOOL,
    at: (lines) => ({
      files: { "test.log": [...passingLines(1, lines, "en"), "all passed"].join("\n") },
      call: (request) => shellCall(request, "cat test.log"),
      proof: "all passed",
    }),
  },
  grep: {
    unit: "files",
    usual: 2000,
    span: TOOL,
    at: (files) => ({ files: tree(files), call: () => ({ name: "grep", args: { pattern: "REVISION" } }), proof: OLD }),
  },
  find: {
    unit: "files",
    usual: 2000,
    span: TOOL,
    at: (files) => ({
      files: tree(files),
      call: () => ({ name: "find", args: { pattern: "rev*.ts" } }),
      proof: "src/revision.ts",
    }),
  },
  ls: {
    unit: "files",
    usual: 200,
    span: TOOL,
    at: (files) => ({ files: tree(files, () => "."), call: () => ({ name: "ls", args: {} }), proof: "part-0.ts" }),
  },
  "checkpoint of a first command": {
    unit: "files",
    usual: 2000,
    span: TOOL,
    at: (files) => ({
      ...commanding(files),
      arrange: ({ dataFolder }) => rmSync(join(dataFolder, "checkpoints"), { recursive: true, force: true }),
    }),
  },
  "checkpoint of a command": { unit: "files", usual: 2000, span: TOOL, at: commanding },
  "checkpoint of an edit": {
    unit: "files",
    usual: 2000,
    span: TOOL,
    at: (files) => ({ files: tree(files), ...editing("src/revision.ts", `${OLD}\n`) }),
  },
  compact: {
    unit: "messages",
    usual: 150,
    span: ["sent", "answered"],
    at: (messages) => ({ ...resuming(messages), prompt: "/compact" }),
  },
};
