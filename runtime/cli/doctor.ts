import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, release, tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import manifest from "../../package.json" with { type: "json" };
import type { Endpoint } from "../protocol/models.ts";
import { describeProblem, ProblemError, toProblem } from "../protocol/problems.ts";
import { ShellChoice } from "../protocol/shells.ts";
import { createFetch } from "../providers/network.ts";
import { glanceAtServer } from "../providers/server.ts";
import { glanceAround } from "../session/discovery.ts";
import { ModelAccess } from "../session/model-access.ts";
import { dataFolder } from "../storage/data-folder.ts";
import { type Db, openDatabase } from "../storage/database.ts";
import { savedEndpoints } from "../storage/endpoints.ts";
import { readSetting } from "../storage/settings.ts";
import { ripgrep } from "../tools/search/ripgrep.ts";
import { chosenShell } from "../tools/shell/installed-shells.ts";

const TIMEOUT_MS = 15_000;

function checkData(db: Db, folder: string): string {
  const verdict = db.pragma("quick_check(1)", { simple: true });
  if (verdict !== "ok") throw new ProblemError("databaseDamaged", { detail: String(verdict) });
  const probe = mkdtempSync(join(folder, "doctor-"));
  try {
    writeFileSync(join(probe, "probe"), "probe");
  } finally {
    rmSync(probe, { recursive: true });
  }
  return `${folder}, writable, format ${db.pragma("user_version", { simple: true })}`;
}

async function checkShell(db: Db | undefined): Promise<string> {
  const shell = chosenShell((db && readSetting(db, "shell", ShellChoice)) ?? "auto");
  const { program, args, ...options } = shell.launch("echo kochab");
  const { stdout, code, exitCode } = await execa(program, args, {
    ...options,
    stdin: "ignore",
    timeout: TIMEOUT_MS,
    reject: false,
  });
  if (!stdout?.includes("kochab")) throw new Error(`${program} did not run a command (${code ?? exitCode})`);
  return `${shell.title} (${program})`;
}

async function checkSearch(): Promise<string> {
  const output = await Array.fromAsync(ripgrep(tmpdir(), ["--version"], [], AbortSignal.timeout(TIMEOUT_MS)));
  return String(Buffer.concat(output)).split(/ \(|\r?\n/)[0] ?? "";
}

async function checkServer(endpoint: Endpoint, models: ModelAccess): Promise<string> {
  const server = await glanceAtServer(
    endpoint,
    models.accessTo(endpoint.url, null, AbortSignal.timeout(TIMEOUT_MS)),
  ).catch((error: unknown) => ({ listProblem: toProblem(error), models: [], dialect: undefined }));
  const { listProblem } = server;
  if (listProblem?.code === "keyMissing" && endpoint.auth !== "none") {
    return `${endpoint.url} answers. Its key is the window's, and was not tried`;
  }
  if (listProblem) throw new ProblemError(listProblem.code, listProblem.params);
  return `${endpoint.url}, ${server.dialect?.name ?? "a model server"}, models: ${server.models.length}`;
}

async function serversOf(db: Db): Promise<(() => Promise<string>)[]> {
  const noKeys = { read: async () => null, write: async () => {} };
  const models = new ModelAccess(
    db,
    createFetch(async () => null),
    noKeys,
  );
  const saved = savedEndpoints(db);
  const all = [...saved, ...(await glanceAround(models, saved)).map(({ endpoint }) => endpoint)];
  if (all.length === 0) return [() => Promise.reject(new ProblemError("noModel"))];
  return all.map((endpoint) => () => checkServer(endpoint, models));
}

function print(mark: string, subject: string, text: string): void {
  console.log(`${mark.padEnd(5)}${subject.padEnd(8)}${text.replaceAll(homedir(), "~")}`);
}

/** `kochab doctor`. The report is made to be shared: it reads no key, and hides the home folder. */
export async function doctor(): Promise<number> {
  let failures = 0;
  const report = async (subject: string, check: () => string | Promise<string>): Promise<void> => {
    try {
      print("ok", subject, await check());
    } catch (error) {
      failures++;
      const problem = toProblem(error);
      print("FAIL", subject, problem.code === "unexpected" ? String(problem.params.detail) : describeProblem(problem));
    }
  };

  const { platform, arch, versions } = process;
  console.log(`Kochab ${manifest.version}, Node ${versions.node}, ${platform} ${release()} ${arch}`);
  let db: Db | undefined;
  await report("Data", () => {
    const folder = dataFolder();
    db = openDatabase(folder);
    return checkData(db, folder);
  });
  await report("Shell", () => checkShell(db));
  await report("Search", checkSearch);
  for (const check of db ? await serversOf(db) : []) await report("Server", check);
  return failures > 0 ? 1 : 0;
}
