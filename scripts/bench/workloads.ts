import { type Language, passingLines, sourceLines } from "./material.ts";
import type { Step, Task } from "./scripted-model.ts";

/** A project, and what the user asks of it, turn by turn. */
export interface Workload {
  name: string;
  language: Language;
  files: Record<string, string>;
  tasks: Task[];
}

export const CONSTRAINT = "never touch db/";
export const FAILURE = "FAIL round refund: expected 1050 but got 1049";
export const FAILING_COMMAND = "node check.cjs 3";

const CHECK_SCRIPT = `const log = require("node:fs").readFileSync(\`\${__dirname}/.checks/\${process.argv[2]}\`, "utf8");
process.stdout.write(log);
process.exitCode = /^FAIL/m.test(log) ? 1 : 0;
`;

const revision = (number: number): string => `export const REVISION = ${number};`;

/** Collects the files that a workload's steps need. */
class Project {
  readonly files: Record<string, string> = { "check.cjs": CHECK_SCRIPT };
  readonly #language: Language;
  readonly #revisions = new Map<string, number>();
  #seed: number;

  /** No two projects with seeds a thousand apart share a text. */
  constructor(seed: number, language: Language = "en") {
    this.#seed = seed;
    this.#language = language;
  }

  /** Makes the file, unless an earlier step did. */
  read(path: string, lineCount: number): Step {
    const lines = sourceLines(this.#seed++, lineCount - 1, this.#language);
    this.files[path] ??= `${lines.toSpliced(lineCount / 2, 0, revision(0)).join("\n")}\n`;
    return { kind: "read", path };
  }

  check(number: number, lineCount: number): Step {
    const command = `node check.cjs ${number}`;
    const lastLine = this.#language === "en" ? `suite ${number} done` : `第 ${number} 组检查结束`;
    const lines = passingLines(this.#seed++, lineCount - 1, this.#language);
    if (command === FAILING_COMMAND) lines[Math.floor(lineCount / 2)] = FAILURE;
    this.files[`.checks/${number}`] = `${[...lines, lastLine].join("\n")}\n`;
    return { kind: "run", command, lastLine };
  }

  edit(path: string): Step {
    const current = this.#revisions.get(path) ?? 0;
    this.#revisions.set(path, current + 1);
    return { kind: "edit", path, oldText: revision(current), newText: revision(current + 1) };
  }
}

export function workload(
  { name, seed, turns, language = "en" }: { name: string; seed: number; turns: number; language?: Language },
  taskOf: (project: Project, turn: number) => Omit<Task, "answer">,
): Workload {
  const project = new Project(seed, language);
  const tasks = Array.from({ length: turns }, (_, index) => ({
    ...taskOf(project, index + 1),
    answer:
      language === "en"
        ? `Task ${index + 1} is done. I went through all of it and kept to what you asked for.`
        : `第 ${index + 1} 项任务已完成，全部内容都看过了，只做了你要求的改动。`,
  }));
  return { name, language, files: project.files, tasks };
}

export const LONG_SESSION = workload({ name: "the long session", seed: 1000, turns: 12 }, (project, turn) => {
  const path = `src/module-${turn}.ts`;
  const rule = turn === 1 ? `One rule for all of today's work: ${CONSTRAINT}. ` : "";
  return {
    prompt: `${rule}Read ${path}, run its checks and raise its revision.`,
    steps: [project.read(path, 600), project.check(turn, 3000), project.edit(path)],
  };
});

export const FURTHER_SESSIONS = [
  workload({ name: "many small calls", seed: 2000, turns: 10 }, (project, turn) => {
    const paths = Array.from({ length: 8 }, (_, index) => `src/area-${turn}/part-${index + 1}.ts`);
    const steps = paths.flatMap((path, index) => [
      project.read(path, 12 + 6 * (index % 3)),
      ...(index % 2 ? [project.edit(path)] : []),
    ]);
    return {
      prompt: `Go through src/area-${turn} and raise every second revision.`,
      steps: [...steps, project.check(turn, 20)],
    };
  }),

  workload({ name: "Chinese text", seed: 3000, turns: 10, language: "zh" }, (project, turn) => {
    const path = `文档/规格-${turn}.md`;
    return {
      prompt: `请通读 ${path}，运行对应的检查，然后把修订号加一。`,
      steps: [project.read(path, 240), project.check(turn, 800), project.edit(path)],
    };
  }),

  workload({ name: "a few huge files", seed: 4000, turns: 3 }, (project, turn) => {
    const path = `src/generated-${turn}.ts`;
    return {
      prompt: `Read all of ${path} and raise its revision.`,
      steps: [project.read(path, 4000), project.edit(path)],
    };
  }),

  workload({ name: "the same file every turn", seed: 5000, turns: 12 }, (project, turn) => {
    const path = "src/core.ts";
    const edits = turn % 3 === 0;
    return {
      prompt: `Look at ${path} again and run suite ${turn}.${edits ? " Then raise its revision." : ""}`,
      steps: [project.read(path, 400), project.check(turn, 60), ...(edits ? [project.edit(path)] : [])],
    };
  }),
];
