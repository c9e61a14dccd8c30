import {
  chmodSync,
  linkSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { withSlashes } from "../../runtime/tools/paths.ts";
import { checkpointsProject, readTree } from "../support/checkpoints-project.ts";

const isWindows = process.platform === "win32";
const remove = (file) => rmSync(file, { recursive: true, force: true });

describe("restore", () => {
  test("touches only the given paths, each from its own snapshot", async () => {
    const { checkpoints, write, text } = checkpointsProject({ a: "1", b: "1", c: "1" });
    const first = await checkpoints.snapshot();
    write({ a: "2", b: "2", c: "2" });
    const second = await checkpoints.snapshot();
    write({ a: "3", b: "3", c: "3" });
    await checkpoints.restore([
      { path: "a", snapshot: first },
      { path: "b", snapshot: second },
    ]);
    expect(["a", "b", "c"].map(text)).toEqual(["1", "2", "3"]);
  });

  test("removes the folders that it empties only if they are new", async () => {
    const { checkpoints, write, file, workspace, rewind } = checkpointsProject();
    mkdirSync(file("old/empty"), { recursive: true });
    const before = await checkpoints.snapshot();
    write({ "old/empty/new/a": "", "new/deep/b": "", "used/c": "", "used/node_modules/d": "" });
    await rewind(before);
    expect(Object.keys(readTree(workspace)).sort()).toEqual(
      ["old", "old/empty", "used", "used/node_modules", "used/node_modules/d"].sort(),
    );
  });

  test("brings back a workspace that a command has deleted", async () => {
    const { checkpoints, workspace, rewind } = checkpointsProject({ "a/b": "b" });
    const [tree, before] = [readTree(workspace), await checkpoints.snapshot()];
    remove(workspace);
    await rewind(before);
    expect(readTree(workspace)).toEqual(tree);
  });

  test("does not replace a folder that holds other files, and carries on", async () => {
    const { checkpoints, write, file, text, restore } = checkpointsProject({ a: "file", b: "1" });
    const before = await checkpoints.snapshot();
    remove(file("a"));
    write({ "a/mine": "mine", b: "2" });
    expect((await restore(before, "a", "b")).failed).toEqual([
      { path: "a", reason: "It is now a folder that holds other files." },
    ]);
    expect([text("a/mine"), text("b")]).toEqual(["mine", "1"]);
  });

  test("undoes a rename that changes only the letter case", async () => {
    const { checkpoints, file, workspace, rewind, restore } = checkpointsProject({ "readme.md": "text" });
    const [tree, before] = [readTree(workspace), await checkpoints.snapshot()];
    renameSync(file("readme.md"), file("README.md"));
    const renamed = readTree(workspace);
    const { undo, paths } = await rewind(before);
    expect(readTree(workspace)).toEqual(tree);
    await restore(undo, ...paths);
    expect(readTree(workspace)).toEqual(renamed);
  });

  test("replaces a read-only file", async () => {
    const { checkpoints, write, file, workspace, rewind } = checkpointsProject({ a: "1" });
    const [tree, before] = [readTree(workspace), await checkpoints.snapshot()];
    write({ a: "2" });
    chmodSync(file("a"), 0o444);
    await rewind(before);
    expect(readTree(workspace)).toEqual(tree);
  });

  test("overwrites nothing that it could not bring back", async () => {
    const limits = { fileBytes: 10, namedFileBytes: 20 };
    const { checkpoints, write, text, rewind, restore } = checkpointsProject({ large: "1", huge: "1" }, limits);
    const before = await checkpoints.snapshot();
    write({ large: "x".repeat(20), huge: "x".repeat(21) });
    const { undo, failed } = await rewind(before);
    expect(failed.map(({ path }) => path)).toEqual(["huge"]);
    expect([text("large"), text("huge")]).toEqual(["1", "x".repeat(21)]);
    await restore(undo, "large");
    expect(text("large")).toBe("x".repeat(20));
  });
});

describe.skipIf(isWindows)("restore, with links and modes", () => {
  test("never writes or deletes through a link that has taken a name's place", async () => {
    const project = checkpointsProject({ "src/a": "1", b: "1", "../elsewhere/a": "a", "../elsewhere/new": "n" });
    const { checkpoints, file, workspace, restore, rewind } = project;
    const [tree, elsewhere] = [readTree(workspace), readTree(file("../elsewhere"))];
    const before = await checkpoints.snapshot();
    for (const [name, target] of Object.entries({ src: "../elsewhere", b: "../elsewhere/a" })) {
      remove(file(name));
      symlinkSync(target, file(name));
    }
    expect((await restore(before, "src/a", "src/new", "b")).failed).toEqual([
      { path: "src/a", reason: "src is now a link, not a folder." },
    ]);
    expect((await rewind(before)).failed).toEqual([]);
    expect([readTree(workspace), readTree(file("../elsewhere"))]).toEqual([tree, elsewhere]);
  });

  test("puts back every name of a file that had hard links, and keeps them linked", async () => {
    const { checkpoints, file, text, rewind } = checkpointsProject({ a: "1" });
    for (const name of ["b", "../other"]) linkSync(file("a"), file(name));
    const before = await checkpoints.snapshot();
    writeFileSync(file("a"), "two");
    expect((await rewind(before)).failed).toEqual([]);
    expect([text("a"), text("b"), text("../other"), statSync(file("a")).nlink]).toEqual(["1", "1", "1", 3]);
  });

  test("leaves a hard link that was made since as it is", async () => {
    const { checkpoints, write, file, text, rewind } = checkpointsProject({ a: "1" });
    const before = await checkpoints.snapshot();
    write({ a: "2" });
    linkSync(file("a"), file("../other"));
    await rewind(before);
    expect([text("a"), text("../other")]).toEqual(["1", "2"]);
  });

  test("a private folder comes back private", async () => {
    const { checkpoints, file, rewind } = checkpointsProject({ "keys/a": "1" });
    chmodSync(file("keys"), 0o700);
    const before = await checkpoints.snapshot();
    remove(file("keys"));
    await rewind(before);
    expect(statSync(file("keys")).mode & 0o777).toBe(0o700);
  });
});

describe("include", () => {
  test("protects ignored, large and outside files, old and new", async () => {
    const old = { ".env": "key", "dist/a": "a", big: "x".repeat(101), "../outside/a": "a" };
    const project = checkpointsProject({ ".gitignore": ".env\ndist", ...old }, { fileBytes: 100 });
    const { checkpoints, write, file, workspace, rewind, restore } = project;
    const trees = () => [readTree(workspace), readTree(file("../outside"))];
    const [earlier, before] = [trees(), await checkpoints.snapshot()];
    for (const path of [...Object.keys(old), "dist/new/b", "../outside/new/b", ".env"]) {
      expect(await checkpoints.include(before, file(path))).toBe(true);
      write({ [path]: "y".repeat(102) });
    }
    const later = trees();
    const { undo, failed, paths } = await rewind(before);
    expect(paths).toContain(withSlashes(file("../outside/a")));
    expect([failed, trees()]).toEqual([[], earlier]);
    await restore(undo, ...paths);
    expect(trees()).toEqual(later);
  });

  test("has later snapshots follow the file, in any window, and changes no other snapshot", async () => {
    const { checkpoints, open, write, file, changesSince } = checkpointsProject({ ".gitignore": ".env", ".env": "1" });
    const earlier = await checkpoints.snapshot();
    await checkpoints.include(await checkpoints.snapshot(), file(".env"));
    const later = await open().snapshot();
    write({ ".env": "2" });
    expect(await changesSince(later)).toEqual(["changed .env"]);
    expect(await changesSince(earlier)).toEqual([]);
  });

  test("keeps a saved file whose place a new folder is about to take", async () => {
    const { checkpoints, write, file, text, rewind } = checkpointsProject({ notes: "mine" });
    const before = await checkpoints.snapshot();
    remove(file("notes"));
    await checkpoints.include(before, file("notes/a"));
    write({ "notes/a": "new" });
    expect((await rewind(before)).paths).toEqual(["notes", "notes/a"]);
    expect(text("notes")).toBe("mine");
  });

  test("is false for what it cannot save", async () => {
    const files = { huge: "x".repeat(21), "folder/a": "", "node_modules/a": "" };
    const { checkpoints, file } = checkpointsProject(files, { fileBytes: 10, namedFileBytes: 20 });
    const id = await checkpoints.snapshot();
    expect(await checkpoints.include(id, file("huge"))).toBe(false);
    expect(await checkpoints.include(id, file("node_modules"))).toBe(false);
    expect(await checkpoints.include("no such id", file("folder/a"))).toBe(false);
  });
});

test("changedSince names the user's later edits, and what it cannot vouch for", async () => {
  const files = { same: "1", touched: "1", edited: "1", deleted: "1", "node_modules/a": "1" };
  const { checkpoints, write, file } = checkpointsProject(files);
  const snapshot = await checkpoints.snapshot();
  write({ touched: "1", edited: "2", created: "" });
  remove(file("deleted"));
  const targets = [...Object.keys(files), "created", "never"].map((path) => ({ path, snapshot }));
  expect(await checkpoints.changedSince(targets)).toEqual(["edited", "deleted", "node_modules/a", "created"]);
  expect(await checkpoints.changedSince([{ path: "same", snapshot: "no such id" }])).toEqual(["same"]);
});

test("after any edits, a restore gives the earlier tree and its undo the later one", async () => {
  // So few names that files, links and folders keep taking each other's places.
  const path = fc.array(fc.constantFrom("a", "b c", "文件"), { minLength: 1, maxLength: 3 }).map((n) => n.join("/"));
  const kinds = ["write", "write", "write", "delete", "rename", "folder", ...(isWindows ? [] : ["link", "mode"])];
  const edits = fc.array(
    fc.record({
      kind: fc.constantFrom(...kinds),
      path,
      other: path,
      bytes: fc.uint8Array({ maxLength: 2 }),
      mode: fc.constantFrom(0o600, 0o644, 0o755),
    }),
    { minLength: 3, maxLength: 12 },
  );
  const settles = fc.constantFrom(false, false, false, true);
  const filesOf = (tree) => Object.fromEntries(Object.entries(tree).filter(([, value]) => value !== "folder"));

  await fc.assert(
    fc.asyncProperty(edits, fc.array(edits, { minLength: 1, maxLength: 3 }), settles, async (first, rounds, waits) => {
      const { checkpoints, file, workspace, rewind, restore } = checkpointsProject();
      const kindAt = (name) => lstatSync(file(name), { throwIfNoEntry: false });
      const makeFolder = (name) => {
        if (name === ".") return;
        makeFolder(dirname(name));
        if (kindAt(name)?.isDirectory()) return;
        remove(file(name));
        mkdirSync(file(name));
      };
      const apply = ({ kind, path, other, bytes, mode }) => {
        const tree = readTree(workspace);
        if (kind === "delete" && path in tree) remove(file(path));
        if (kind === "mode" && /^\d/.test(tree[path])) chmodSync(file(path), mode);
        if (kind === "folder") makeFolder(path);
        if (kind === "rename" && other in tree && path[0] !== other[0]) {
          makeFolder(dirname(path));
          remove(file(path));
          renameSync(file(other), file(path));
        }
        if (kind !== "write" && kind !== "link") return;
        makeFolder(dirname(path));
        if (kind === "link" || !kindAt(path)?.isFile()) remove(file(path));
        if (kind === "link") symlinkSync(other, file(path));
        else writeFileSync(file(path), bytes);
      };

      first.forEach(apply);
      if (waits) await delay(120);
      const [earlier, before] = [readTree(workspace), await checkpoints.snapshot()];
      for (const round of rounds) {
        round.forEach(apply);
        await checkpoints.snapshot();
      }
      const later = readTree(workspace);

      const { undo, failed, paths } = await rewind(before);
      const restored = readTree(workspace);
      expect(failed).toEqual([]);
      expect(filesOf(restored)).toEqual(filesOf(earlier));
      expect(await checkpoints.changedSince(paths.map((path) => ({ path, snapshot: before })))).toEqual([]);
      for (const name of Object.keys(earlier).filter((each) => earlier[each] === later[each])) {
        expect(restored).toHaveProperty([name]);
      }

      expect((await restore(undo, ...paths)).failed).toEqual([]);
      expect(filesOf(readTree(workspace))).toEqual(filesOf(later));
    }),
    { seed: 5, numRuns: 40 },
  );
}, 180_000);
