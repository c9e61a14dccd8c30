import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import Database from "better-sqlite3";
import { execa } from "execa";
import { expect, it, onTestFinished, vi } from "vitest";
import { openStore } from "../../runtime/checkpoints/database.ts";
import { toProblem } from "../../runtime/protocol/problems.ts";
import { dataFolder } from "../../runtime/storage/data-folder.ts";
import { openDatabase } from "../../runtime/storage/database.ts";
import { copyAndSwitch, destinationIn, removeData } from "../../runtime/storage/move.ts";
import { openOrRepairDatabase, repairData } from "../../runtime/storage/repair.ts";
import { addRule, listRules } from "../../runtime/storage/rules.ts";
import { damageTable } from "../support/damage.ts";
import { openHeadlessWindow } from "../support/headless-window.ts";
import { runCli, serverAndProject, windowRig } from "../support/rig.ts";
import { makeScratch } from "../support/scratch.ts";
import { seedTeam } from "../support/teams.ts";

const RULES = 2000;

function withRules() {
  const scratch = makeScratch({ "notes.txt": "mine" });
  vi.stubEnv("KOCHAB_DATA_DIR", scratch.dataFolder);
  onTestFinished(() => {
    vi.unstubAllEnvs();
    scratch.remove();
  });
  const db = openDatabase(scratch.dataFolder);
  for (let i = 0; i < RULES; i++) addRule(db, { effect: "deny", pattern: `command ${i}`, project: null });
  db.close();
  return { ...scratch, path: join(scratch.dataFolder, "kochab.db") };
}

async function move(chosen) {
  const from = dataFolder();
  const to = destinationIn(chosen, from);
  const db = openDatabase(from);
  await copyAndSwitch(db, from, to).finally(() => db.close());
  await removeData(from);
}

function countRules(db = openDatabase(dataFolder())) {
  const { length } = listRules(db);
  db.close();
  return length;
}

it.each([
  ["a bad page", (path) => damageTable(path, "rules"), RULES * 0.85],
  ["a file cut short", (path) => truncateSync(path, statSync(path).size - 5000), RULES * 0.8],
  ["no database at all", (path) => writeFileSync(path, "something else ".repeat(500)), 0],
])("sets aside %s, and keeps what can be read", (_name, damage, atLeast) => {
  const { path } = withRules();
  damage(path);
  const damaged = readFileSync(path);
  const problems = [];
  expect(countRules(openOrRepairDatabase(dataFolder(), (each) => problems.push(each)))).toBeGreaterThanOrEqual(atLeast);
  expect(problems).toMatchObject([{ code: "databaseSetAside" }]);
  expect(readFileSync(problems[0].params.path).equals(damaged)).toBe(true);
  expect(repairData(dataFolder())).toEqual([]);
});

it("sets nothing aside under another connection", () => {
  const { path } = withRules();
  damageTable(path, "rules");
  const other = openDatabase(dataFolder());
  expect(() => repairData(dataFolder())).toThrow("Another Kochab command");
  other.close();
});

it("refuses a newer checkpoint store untouched, and sets a damaged one aside", () => {
  withRules();
  const folder = join(dataFolder(), "checkpoints");
  const store = openStore(folder);
  store.pragma("user_version = 99");
  store.close();
  const before = readFileSync(store.name);
  expect(() => openStore(folder)).toThrow("newer Kochab");
  expect(readFileSync(store.name).equals(before)).toBe(true);

  damageTable(store.name, "contents");
  expect(repairData(dataFolder())).toMatchObject([{ code: "checkpointsSetAside" }]);
  openStore(folder).close();
});

it("moves beside a user's files and back again, but never into itself or the program", async () => {
  const { workspace, dataFolder: home } = withRules();
  mkdirSync(join(home, "outputs", "inner"), { recursive: true });
  writeFileSync(join(home, "outputs", "1"), "输出");
  await expect(move(join(home, "outputs", "inner"))).rejects.toThrow("Choose another folder");
  expect(() => destinationIn(dirname(process.execPath), home)).toThrow("program folder");

  await move(workspace);
  expect([dataFolder(), countRules()]).toEqual([join(workspace, "Kochab"), RULES]);
  await expect(move(workspace)).rejects.toThrow("Choose another folder");
  await move(home);
  expect([dataFolder(), countRules()]).toEqual([home, RULES]);
  expect(readFileSync(join(home, "outputs", "1"), "utf8")).toBe("输出");
  expect(readdirSync(workspace, { recursive: true }).sort()).toEqual(["Kochab", "notes.txt"]);
});

it("stays where it is after a kill in mid-move, and then moves to the same folder", async () => {
  const { root, dataFolder: home } = withRules();
  const chosen = join(root, "drive");
  for (const folder of [chosen, join(home, "outputs")]) mkdirSync(folder);
  writeFileSync(join(home, "outputs", "1"), "saved");
  const storage = new URL("../../runtime/storage", import.meta.url);
  const script = `import { openDatabase } from "${storage}/database.ts";
    import { copyAndSwitch } from "${storage}/move.ts";
    const [, from, to] = process.argv;
    const watch = () => (fs.existsSync(to + "/outputs") ? process.kill(process.pid, "SIGKILL") : setImmediate(watch).unref());
    watch();
    await copyAndSwitch(openDatabase(from), from, to);`;
  await execa(process.execPath, ["--input-type=module", "--eval", script, home, chosen], { reject: false });
  expect([dataFolder(), countRules(), existsSync(join(chosen, "outputs"))]).toEqual([home, RULES, true]);

  await move(chosen);
  expect([dataFolder(), countRules()]).toEqual([chosen, RULES]);
  expect(readdirSync(chosen, { recursive: true }).sort()).toEqual(["kochab.db", "outputs", join("outputs", "1")]);
});

it("takes a team's sessions along", async () => {
  const script = [{ text: "@Ann look" }, { text: "Seen." }, { text: "Done." }];
  const { window, scratch } = await windowRig({ script });
  const team = seedTeam(scratch.dataFolder, { agents: { Ann: {} } });
  await window.configure({ team: team.id, agent: team.conductor });
  await window.send({ text: "Begin" });
  await window.close();
  // The closed window's connection lasts as long as this process, so the move starts from a copy.
  const [copy, moved] = ["copy", "moved"].map((name) => join(scratch.root, name));
  await cp(scratch.dataFolder, copy, { recursive: true });
  const db = openDatabase(copy);
  await copyAndSwitch(db, copy, moved).finally(() => db.close());
  rmSync(join(scratch.dataFolder, "children"), { recursive: true });

  const reopened = await openHeadlessWindow({ ...scratch, dataFolder: moved }, window.memory);
  onTestFinished(() => reopened.close());
  await reopened.watchRun({ runId: reopened.state.rounds[0].runs.find(({ agent }) => agent === "Ann").id });
  expect(reopened.state.watchedRun.items).toMatchObject([{ text: "look" }, { text: "Seen." }]);
});

it("stays where it is when the copy does not verify", async () => {
  const { workspace, dataFolder: home, path } = withRules();
  damageTable(path, "rules");
  await expect(move(workspace)).rejects.toThrow("Check and repair");
  expect([dataFolder(), existsSync(path), readdirSync(join(workspace, "Kochab"))]).toEqual([home, true, []]);
});

it("names a full and a read-only database", () => {
  const { path } = withRules();
  const problemOf = (db) => {
    try {
      addRule(db, { effect: "deny", pattern: "x".repeat(100_000), project: null });
    } catch (error) {
      return toProblem(error).code;
    } finally {
      db.close();
    }
  };
  const full = new Database(path);
  full.pragma("max_page_count = 1");
  expect([problemOf(full), problemOf(new Database(path, { readonly: true }))]).toEqual(["diskFull", "notWritable"]);
});

it("tells the command line of a repair, a database that cannot be written, and a missing drive", async () => {
  const { server, scratch } = await serverAndProject({ script: [{ text: "Fine." }] });
  const run = () => runCli(scratch, ["run", "--url", server.url, "--model", "m", "hello"]);
  const path = join(scratch.dataFolder, "kochab.db");
  mkdirSync(scratch.dataFolder);
  writeFileSync(path, "something else ".repeat(500));
  expect(await run()).toMatchObject({ exitCode: 0, stdout: "Fine.", stderr: expect.stringContaining("set aside") });

  const drive = join(scratch.root, "drive");
  writeFileSync(join(scratch.dataFolder, "data-folder.txt"), `${drive}\r\n`);
  expect(await run()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Connect its drive") });
  // Permissions would not stop root.
  mkdirSync(join(drive, "kochab.db"), { recursive: true });
  expect(await run()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("cannot write") });
});
