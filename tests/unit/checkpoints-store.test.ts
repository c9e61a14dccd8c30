import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { checkpointsProject } from "../support/checkpoints-project.ts";

const KB = 1024;
const storeOf = (dataFolder) => join(dataFolder, "checkpoints", "store.db");

/** Runs `body` in a process of its own, with `checkpoints` on the project. */
function inProcess({ workspace, dataFolder }, limits, body) {
  const module = new URL("../../runtime/checkpoints/checkpoints.ts", import.meta.url);
  const script = `
    import fs from "node:fs";
    import { Checkpoints } from ${JSON.stringify(module)};
    const checkpoints = new Checkpoints(${JSON.stringify({ workspace, dataFolder, limits })});
    ${body}`;
  const child = spawn(process.execPath, ["--input-type=module", "--eval", script], {
    cwd: workspace,
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  onTestFinished(() => void child.kill());
  return child;
}

test("content is stored once, and a snapshot as a delta", async () => {
  const content = randomBytes(100 * KB);
  const files = Object.fromEntries(Array.from({ length: 200 }, (_, index) => [`file${index}`, content]));
  const { checkpoints, write, dataFolder } = checkpointsProject(files);
  for (let round = 0; round < 30; round++) {
    write({ note: String(round) });
    await checkpoints.snapshot();
  }
  expect(statSync(storeOf(dataFolder)).size).toBeLessThan(300 * KB);
});

test("a snapshot of one file holds nothing else, and says nothing of the rest", async () => {
  const project = checkpointsProject({ "src/a": "1", big: randomBytes(500 * KB) });
  const { checkpoints, write, file, text, dataFolder, restore, changesSince } = project;
  const id = await checkpoints.snapshotOf(file("src/a"));
  expect(statSync(storeOf(dataFolder)).size).toBeLessThan(100 * KB);

  write({ "src/a": "2", "src/b": "mine", big: "mine" });
  expect(await changesSince(id)).toEqual(["changed src/a"]);
  expect((await restore(id, "src/a", "src/b")).failed).toMatchObject([{ path: "src/b" }]);
  expect([text("src/a"), text("src/b")]).toEqual(["1", "mine"]);
});

test.skipIf(process.platform === "win32")("such a snapshot brings back a private folder as private", async () => {
  const { checkpoints, file, restore } = checkpointsProject({ "keys/a": "1" });
  chmodSync(file("keys"), 0o700);
  const id = await checkpoints.snapshotOf(file("keys/a"));
  rmSync(file("keys"), { recursive: true });
  await restore(id, "keys/a");
  expect(statSync(file("keys")).mode & 0o777).toBe(0o700);
});

test("a project whose whole snapshots are all pruned starts afresh", async () => {
  const { checkpoints, open, file, write } = checkpointsProject({ a: "1", gone: "1" }, { storeBytes: 0 });
  await checkpoints.snapshot();
  await checkpoints.snapshotOf(file("a"));
  rmSync(file("gone"));
  const reopened = open();
  const id = await reopened.snapshot();
  write({ a: "2" });
  expect(await reopened.changedSince(["a", "gone"].map((path) => ({ path, snapshot: id })))).toEqual(["a"]);
});

test("the oldest snapshots of all projects are pruned, and the rest still restore", async () => {
  const project = checkpointsProject({ steady: "first", "../other/a": "a" }, { storeBytes: 1000 * KB });
  const { checkpoints, open, write, file, text, dataFolder, restore } = project;
  const other = open(file("../other"));
  const ofOther = await other.snapshot();
  const versions = [];
  for (let round = 0; round < 20; round++) {
    const data = randomBytes(50 * KB).toString("hex");
    write({ data });
    versions.push({ data, id: await checkpoints.snapshot() });
    expect(statSync(storeOf(dataFolder)).size).toBeLessThanOrEqual(1000 * KB);
  }
  const kept = versions.filter(({ id }) => checkpoints.has(id));
  expect(kept.length).toBeGreaterThan(5);
  expect(kept).toEqual(versions.slice(-kept.length));
  expect(other.has(ofOther)).toBe(false);

  write({ steady: "second" });
  expect((await restore(versions[0].id, "data")).failed).toEqual([
    { path: "data", reason: "The checkpoint has been pruned." },
  ]);
  await expect(checkpoints.changes(versions[0].id, kept[0].id)).rejects.toThrow("pruned");
  await restore(kept[0].id, "data", "steady");
  expect([text("data"), text("steady")]).toEqual([kept[0].data, "first"]);

  const again = await other.snapshot();
  write({ "../other/a": "b" });
  await other.restore([{ path: "a", snapshot: again }]);
  expect(text("../other/a")).toBe("a");
});

test("a snapshot starts again when another window prunes content that it counted on", async () => {
  const project = checkpointsProject({ a: "1", "../other/b": "" }, { storeBytes: 0 });
  const { checkpoints, open, write, file, text, restore } = project;
  await delay(150);
  await checkpoints.snapshot();
  // A small project is done first, having pruned while the larger one was read.
  write(Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`deep/${"x/".repeat(index)}f`, ""])));
  const [id] = await Promise.all([checkpoints.snapshot(), open(file("../other")).snapshot()]);
  write({ a: "2" });
  await restore(id, "a");
  expect(text("a")).toBe("1");
});

test("an id means nothing to another project", async () => {
  const { checkpoints, open, file } = checkpointsProject();
  mkdirSync(file("../other"));
  const id = await checkpoints.snapshot();
  expect([open().has(id), open(file("../other")).has(id)]).toEqual([true, false]);
});

test("processes that share a new store and a project each get their own state back", async () => {
  const project = checkpointsProject();
  const children = ["a", "b", "c"].map((name) =>
    inProcess(
      project,
      {},
      `const ids = [];
      for (let round = 0; round < 15; round++) {
        fs.writeFileSync("${name}", String(round));
        ids.push(await checkpoints.snapshot());
      }
      const seen = [];
      for (const snapshot of ids) {
        await checkpoints.restore([{ path: "${name}", snapshot }]);
        seen.push(Number(fs.readFileSync("${name}", "utf8")));
      }
      process.send(seen, () => process.disconnect());`,
    ),
  );
  for (const [seen] of await Promise.all(children.map((child) => once(child, "message")))) {
    expect(seen).toEqual([...Array(15).keys()]);
  }
});

test("a kill at any moment tears neither a file nor the store", async () => {
  const names = ["a", "b", "c", "d"];
  const filled = (byte) => Object.fromEntries(names.map((name) => [name, Buffer.alloc(500 * KB, byte)]));
  const project = checkpointsProject(filled(1));
  const { checkpoints, write, file, dataFolder, restore } = project;
  const ids = [await checkpoints.snapshot()];
  write(filled(2));
  ids.push(await checkpoints.snapshot());

  for (let round = 0; round < 10; round++) {
    const child = inProcess(
      project,
      {},
      `process.send("ready");
      for (let turn = 0; ; turn++) {
        fs.writeFileSync("noise", crypto.randomUUID().repeat(10_000));
        await checkpoints.snapshot();
        const snapshot = ${JSON.stringify(ids)}[turn % 2];
        await checkpoints.restore(${JSON.stringify(names)}.map((path) => ({ path, snapshot })));
      }`,
    );
    await once(child, "message");
    await delay(20 + ((round * 37) % 200));
    child.kill("SIGKILL");
    expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);

    for (const name of names) {
      const bytes = readFileSync(file(name));
      expect([1, 2].some((byte) => bytes.equals(Buffer.alloc(500 * KB, byte)))).toBe(true);
    }
    expect((await restore(ids[1], ...names)).failed).toEqual([]);
    expect(names.map((name) => readFileSync(file(name))[0])).toEqual([2, 2, 2, 2]);
  }
  const store = new Database(storeOf(dataFolder));
  expect([store.pragma("integrity_check", { simple: true }), store.pragma("foreign_key_check")]).toEqual(["ok", []]);
  store.close();
});
