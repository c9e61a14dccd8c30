import { execFile } from "node:child_process";
import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { promisify } from "node:util";
import { rgPath } from "@vscode/ripgrep";
import { Checkpoints } from "../../runtime/checkpoints/checkpoints.ts";
import { createTools } from "../../runtime/tools/index.ts";
import { SavedOutputs } from "../../runtime/tools/saved-outputs.ts";
import { makeScratch, type Scratch } from "../../tests/support/scratch.ts";
import { printTable, type Target, whole } from "./report.ts";
import { alternate } from "./sampling.ts";

const FILES = 20_000;
const ROUNDS = 15;
const MAX_CHECKPOINT_RATIO = 2;
const MAX_GREP_RATIO = 1.3;

/** Both Git and Kochab read a file again while its timestamp is fresh. */
const SETTLING_MS = 2500;

const SEARCHES = { "a rare word": "handler12345_7", "a regex": "handler1234.*_7\\(", "a Chinese word": "超时重试" };

const pathOf = (index: number): string =>
  `packages/p${Math.floor(index / 1000)}/src/m${Math.floor(index / 10) % 100}/file${index}.ts`;

function sourceOf(index: number): string {
  const line = (_: unknown, at: number): string =>
    `export function handler${index}_${at}(input: Input): Output { return route(input, ${at}); }\n`;
  return (index % 5000 === 0 ? "// 超时重试\n" : "") + Array.from({ length: 40 }, line).join("");
}

async function timed(work: () => Promise<unknown>): Promise<{ ms: number }> {
  const start = performance.now();
  await work();
  return { ms: performance.now() - start };
}

async function run({ workspace, env }: Scratch, program: string, ...args: string[]): Promise<string> {
  const options = { cwd: workspace, env: { ...process.env, ...env, GIT_CONFIG_NOSYSTEM: "1" } };
  return (await promisify(execFile)(program, args, options)).stdout;
}

function ratioTarget(wanted: string, ms: number, peerMs: number, most: number): Target {
  const measured = `${(ms / peerMs).toFixed(2)}× (${whole(ms)} against ${whole(peerMs)} ms)`;
  return { wanted, measured, met: ms <= most * peerMs };
}

async function checkpoint(scratch: Scratch): Promise<Target> {
  const { workspace, dataFolder } = scratch;
  const checkpoints = new Checkpoints({ workspace, dataFolder });
  let last = "";
  const first = await timed(async () => (last = await checkpoints.snapshot()));

  const { Kochab, git } = await alternate({ Kochab: "Kochab", git: "git" }, ROUNDS, async (subject) => {
    if (subject === "git") return timed(() => run(scratch, "git", "status", "--porcelain"));
    appendFileSync(join(workspace, pathOf(1)), "// edited\n");
    const before = last;
    const time = await timed(async () => (last = await checkpoints.snapshot()));
    const changes = await checkpoints.changes(before, last);
    if (changes.length !== 1 || !checkpoints.isComplete(last)) throw new Error("The checkpoint missed the edit.");
    return time;
  });
  await checkpoints.close();
  const reopened = new Checkpoints({ workspace, dataFolder });
  const cold = await timed(() => reopened.snapshot());
  await reopened.close();

  const rows = {
    "git status": git,
    "a checkpoint after one edit": Kochab,
    "the first checkpoint of a new window": cold,
    "the project's first checkpoint": first,
  };
  const megabytes = statSync(join(dataFolder, "checkpoints", "store.db")).size / 2 ** 20;
  printTable(
    `Checkpoints in a project of ${whole(FILES)} files`,
    Object.entries(rows).map(([what, { ms }]) => ({ what, ms, "× git status": (ms / git.ms).toFixed(2) })),
    `The first two are medians of ${ROUNDS} alternating runs, the others one run each. The store takes ${whole(megabytes)} MB.`,
  );
  const wanted = `checkpoint after one edit ≤ ${MAX_CHECKPOINT_RATIO}× git status`;
  return ratioTarget(wanted, Kochab.ms, git.ms, MAX_CHECKPOINT_RATIO);
}

async function grep(scratch: Scratch): Promise<Target[]> {
  const outputs = new SavedOutputs(join(scratch.root, "outputs"));
  const tool = createTools({ workspace: scratch.workspace, outputs, readableRoots: () => [] }).find(
    ({ name }) => name === "grep",
  );
  if (!tool) throw new Error("There is no grep tool.");
  const context = { signal: new AbortController().signal, maxTokens: 4000, onOutput() {} };

  const results = [];
  for (const [search, pattern] of Object.entries(SEARCHES)) {
    const subjects = {
      Kochab: async () => (await tool.run({ pattern } as never, context)).text,
      ripgrep: () => run(scratch, rgPath, "--no-config", "--line-number", pattern, "."),
    };
    const lines = async (find: () => Promise<string>): Promise<number> => (await find()).trim().split("\n").length;
    if ((await lines(subjects.Kochab)) !== (await lines(subjects.ripgrep))) {
      throw new Error(`grep and ripgrep disagree on ${pattern}.`);
    }
    results.push({ search, ...(await alternate(subjects, ROUNDS, timed)) });
  }
  printTable(
    "The grep tool in the same project",
    results.map(({ search, Kochab, ripgrep }) => ({
      search,
      "Kochab, ms": Kochab.ms,
      "bare ripgrep, ms": ripgrep.ms,
      ratio: (Kochab.ms / ripgrep.ms).toFixed(2),
    })),
    `Medians of ${ROUNDS} alternating runs. For Chinese, Kochab also searches legacy encodings, which ripgrep does not.`,
  );
  return results.map(({ search, Kochab, ripgrep }) =>
    ratioTarget(`grep for ${search} ≤ ${MAX_GREP_RATIO}× ripgrep`, Kochab.ms, ripgrep.ms, MAX_GREP_RATIO),
  );
}

export async function files(): Promise<Target[]> {
  const scratch = makeScratch({ ".gitignore": "dist/\n*.log\n" });
  try {
    for (let index = 0; index < FILES; index++) scratch.write({ [pathOf(index)]: sourceOf(index) });
    await delay(SETTLING_MS);
    const settings = ["user.name=bench", "user.email=bench@example.invalid", "gc.auto=0", "core.autocrlf=false"];
    for (const command of [["init"], ["add", "--all"], ["commit", "--quiet", "--message=Start"]]) {
      await run(scratch, "git", ...settings.flatMap((setting) => ["-c", setting]), ...command);
    }
    return [await checkpoint(scratch), ...(await grep(scratch))];
  } finally {
    scratch.remove();
  }
}
