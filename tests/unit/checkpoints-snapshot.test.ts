import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, renameSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { Checkpoints } from "../../runtime/checkpoints/checkpoints.ts";
import { stampOf } from "../../runtime/checkpoints/stamp.ts";
import { withSlashes } from "../../runtime/tools/paths.ts";
import { checkpointsProject, readTree } from "../support/checkpoints-project.ts";

const isWindows = process.platform === "win32";

/** Long enough for the files' stamps to be trusted. */
const settle = () => delay(150);

const each = (paths, content) => Object.fromEntries(paths.map((path) => [path, content]));
const numbered = (count, name) => Array.from({ length: count }, (_, index) => name(index));

describe("changes", () => {
  test("are listed by path, in either direction", async () => {
    const { checkpoints, write, file } = checkpointsProject({ "a.txt": "a", "文档 一/旧.md": "old", same: "s" });
    const before = await checkpoints.snapshot();
    write({ "a.txt": "b", same: "s" });
    renameSync(file("文档 一/旧.md"), file("文档 一/新 的.md"));
    const after = await checkpoints.snapshot();
    expect(await checkpoints.changes(before, after)).toEqual([
      { path: "a.txt", kind: "changed" },
      { path: "文档 一/新 的.md", kind: "added" },
      { path: "文档 一/旧.md", kind: "deleted" },
    ]);
    expect((await checkpoints.changes(after, before)).map(({ kind }) => kind)).toEqual(["changed", "deleted", "added"]);
  });

  test("leave out a change that was taken back in between", async () => {
    const { checkpoints, write, changesSince } = checkpointsProject({ a: "1" });
    const before = await checkpoints.snapshot();
    write({ a: "2" });
    await checkpoints.snapshot();
    write({ a: "1" });
    expect(await changesSince(before)).toEqual([]);
  });

  test.each([
    ["at once", async () => {}],
    ["after the file has settled", settle],
  ])("include an edit of the same size and mtime, made %s", async (_, wait) => {
    const { checkpoints, write, file, changesSince } = checkpointsProject();
    const edit = (a) => {
      write({ a });
      utimesSync(file("a"), 1e9 + 0.5, 1e9 + 0.5);
    };
    edit("1");
    await wait();
    const before = await checkpoints.snapshot();
    edit("2");
    await wait();
    expect(await changesSince(before)).toEqual(["changed a"]);
  });

  test("a stamp is not trusted within the tick of its file system's clock", () => {
    const aged = (time) => stampOf({ size: 1, ino: 1, mtimeMs: time, ctimeMs: time });
    const wholeSecond = Math.floor(Date.now() / 1000) * 1000;
    expect(aged(Date.now() + 0.5)).toBeNull();
    expect(aged(wholeSecond - 500.5)).not.toBeNull();
    expect(aged(wholeSecond)).toBeNull();
    expect(aged(wholeSecond - 3000)).not.toBeNull();
  });

  test("include a new file in a folder whose listing was cached", async () => {
    const { checkpoints, write, changesSince } = checkpointsProject({ "a/b/c": "c" });
    await settle();
    const before = await checkpoints.snapshot();
    write({ "a/b/d": "d" });
    expect(await changesSince(before)).toEqual(["added a/b/d"]);
  });

  test.skipIf(isWindows)("include a new mode, and pass over a pipe", async () => {
    const { checkpoints, file, changesSince } = checkpointsProject({ run: "x" });
    const before = await checkpoints.snapshot();
    chmodSync(file("run"), 0o755);
    execFileSync("mkfifo", [file("pipe")]);
    expect(await changesSince(before)).toEqual(["changed run"]);
  });
});

describe("what is left out", () => {
  const IGNORE_FILES = {
    ".gitignore": "\uFEFF*.log\r\n!keep.log\r\n/dist\r\nout/\r\n临时 *\r\ndocs/**/*.pdf\r\n",
    "pkg/.gitignore": "!debug.log\n/local\n!out/\n",
  };
  const KEPT = ["...", ".env", "A.LOG", "keep.log", "lib/out", "local", "pkg/debug.log", "pkg/dist/a", "pkg/out/a"];
  const IGNORED = ["a.log", "dist/a", "docs/x/y.pdf", "out/keep.log", "pkg/b.log", "pkg/local", "临时 文件"];

  test("is what .gitignore names, also outside a repository", async () => {
    const kept = KEPT.filter((path) => !isWindows || !["...", "A.LOG"].includes(path));
    const { checkpoints, write, changesSince } = checkpointsProject(IGNORE_FILES);
    const before = await checkpoints.snapshot();
    write(each([...kept, ...IGNORED, ".git/config", "node_modules/a/b.js", "pkg/.venv/c.py"], "x"));
    expect(await changesSince(before)).toEqual(kept.map((path) => `added ${path}`));
  });

  test("follows the repository around the workspace, unless that ignores the workspace", async () => {
    const { open, write, file } = checkpointsProject({ ".git/HEAD": "", ".gitignore": "*.log\nscratch\n" });
    const addedIn = async (folder) => {
      mkdirSync(file(folder));
      const checkpoints = open(file(folder));
      const before = await checkpoints.snapshot();
      write({ [`${folder}/a`]: "", [`${folder}/b.log`]: "" });
      return (await checkpoints.changes(before, await checkpoints.snapshot())).map(({ path }) => path);
    };
    expect(await addedIn("package")).toEqual(["a"]);
    expect(await addedIn("scratch")).toEqual(["a", "b.log"]);
  });

  test("follows an edit of .gitignore in folders that have not changed", async () => {
    const { checkpoints, write, changesSince } = checkpointsProject({ ".gitignore": "*.log", "a/b/c.log": "1" });
    await settle();
    await checkpoints.snapshot();
    write({ ".gitignore": "*.tmp" });
    const before = await checkpoints.snapshot();
    write({ "a/b/c.log": "2" });
    expect(await changesSince(before)).toEqual(["changed a/b/c.log"]);
  });

  test("survives a malformed .gitignore", async () => {
    const patterns = ["[z-a]", "[", "\\", "a(", "**[", "!", "/", "[[:nope:]]", "[\\", "\0", "*.log"];
    const { checkpoints, write, changesSince } = checkpointsProject({ ".gitignore": patterns.join("\n") });
    const before = await checkpoints.snapshot();
    write({ b: "", "b.log": "" });
    expect(await changesSince(before)).toEqual(["added b"]);
  });

  test("includes the data folder, where that is inside the workspace", async () => {
    const { root, open, write } = checkpointsProject();
    const checkpoints = open(root);
    const before = await checkpoints.snapshot();
    write({ a: "" });
    expect(await checkpoints.changes(before, await checkpoints.snapshot())).toEqual([
      { path: "project/a", kind: "added" },
    ]);
  });
});

describe("unknown is not absent", () => {
  test("a file that stops being ignored or large was not added, and a restore leaves it", async () => {
    const files = { ".gitignore": ".env\ndata/", ".env": "key", "data/a/b": "b", big: "x".repeat(101) };
    const { checkpoints, write, text, changesSince, restore } = checkpointsProject(files, { fileBytes: 100 });
    const before = await checkpoints.snapshot();
    write({ ".gitignore": "", big: "small" });
    expect(await changesSince(before)).toEqual(["changed .gitignore"]);
    const { failed } = await restore(before, ".env", "data/a/b", "big");
    expect(failed.map(({ path }) => path)).toEqual([".env", "data/a/b", "big"]);
    expect([text(".env"), text("data/a/b"), text("big")]).toEqual(["key", "b", "small"]);
  });

  test("a file that becomes ignored was not deleted", async () => {
    const { checkpoints, write, changesSince } = checkpointsProject({ "src/a": "a" });
    const before = await checkpoints.snapshot();
    write({ ".gitignore": "src" });
    expect(await changesSince(before)).toEqual(["added .gitignore"]);
  });

  test("a restore leaves a file outside the workspace that was never included", async () => {
    const { checkpoints, write, text, file, restore } = checkpointsProject();
    const before = await checkpoints.snapshot();
    write({ "../other": "mine" });
    expect((await restore(before, "../other")).failed).toMatchObject([{ path: withSlashes(file("../other")) }]);
    expect(text("../other")).toBe("mine");
  });
});

describe("past the limits", () => {
  test("a huge tree is not copied, and include still protects a write", async () => {
    const files = each(
      numbered(30, (index) => `d${index % 3}/f${index}`),
      "old",
    );
    const { checkpoints, write, file, workspace, rewind } = checkpointsProject(files, { entries: 20 });
    const tree = readTree(workspace);
    const before = await checkpoints.snapshot();
    expect(checkpoints.isComplete(before)).toBe(false);
    expect(await checkpoints.diff(before, before, "d0/f0")).toBeNull();
    for (const path of ["d0/f0", "d2/f2", "d2/new/file"]) {
      expect(await checkpoints.include(before, file(path))).toBe(true);
      write({ [path]: "new" });
    }
    expect((await rewind(before)).failed).toEqual([]);
    expect(readTree(workspace)).toEqual(tree);
  });

  test("a project that a command floods keeps what was covered", async () => {
    const { checkpoints, write, changesSince } = checkpointsProject({ a: "1" }, { entries: 20 });
    const before = await checkpoints.snapshot();
    expect(checkpoints.isComplete(before)).toBe(true);
    write({
      a: "2",
      ...each(
        numbered(30, (index) => `d${index % 3}/f${index}`),
        "",
      ),
    });
    expect(await changesSince(before)).toContain("changed a");
  });

  test("one huge folder costs only itself", async () => {
    const files = {
      "src/a": "1",
      ...each(
        numbered(21, (index) => `images/${index}`),
        "",
      ),
    };
    const { checkpoints, write, changesSince } = checkpointsProject(files, { entries: 20 });
    const before = await checkpoints.snapshot();
    write({ "src/a": "2", "images/0": "2" });
    expect(checkpoints.isComplete(before)).toBe(false);
    expect(await changesSince(before)).toEqual(["changed src/a"]);
  });

  test("too many bytes cost the largest files", async () => {
    const sized = (fill) => ({ a: fill.repeat(80), b: fill.repeat(10), c: fill.repeat(50) });
    const { checkpoints, write, changesSince } = checkpointsProject(sized("1"), { snapshotBytes: 100 });
    const before = await checkpoints.snapshot();
    write(sized("2"));
    expect(checkpoints.isComplete(before)).toBe(false);
    expect(await changesSince(before)).toEqual(["changed b", "changed c"]);
  });

  test("a stopped snapshot rejects, and the next one works", async () => {
    const { checkpoints } = checkpointsProject({ a: "1" });
    await expect(checkpoints.snapshot(AbortSignal.abort(new Error("Stopped")))).rejects.toThrow("Stopped");
    expect(checkpoints.isComplete(await checkpoints.snapshot())).toBe(true);
  });
});

describe("diff", () => {
  const diffOf = async (before, after) => {
    const { checkpoints, write, file } = checkpointsProject(before === null ? {} : { a: before });
    const from = await checkpoints.snapshot();
    if (after === null) rmSync(file("a"));
    else write({ a: after });
    return checkpoints.diff(from, await checkpoints.snapshot(), "a");
  };

  test.each(["utf8", "utf16le", "gbk"])("reads %s", async (encoding) => {
    const text = (last) => iconv.encode(`// 这是一个配置文件，请不要修改\r\n${last}\r\n`, encoding, { addBOM: true });
    expect(await diffOf(text("你好"), text("再见"))).toBe(
      "--- a\n+++ a\n@@ -1,2 +1,2 @@\n // 这是一个配置文件，请不要修改\n-你好\n+再见\n",
    );
  });

  test("shows an added and a deleted file whole", async () => {
    expect(await diffOf(null, "x\n")).toContain("@@ -0,0 +1,1 @@\n+x\n");
    expect(await diffOf("x\n", null)).toContain("@@ -1,1 +0,0 @@\n-x\n");
  });

  test("is null for binary and huge files", async () => {
    expect(await diffOf("text", Buffer.from([1, 0, 2]))).toBeNull();
    expect(await diffOf("text", "line\n".repeat(500_000))).toBeNull();
  });
});

test("nothing is touched before first use, and then only the data folder, which is private", async () => {
  const { workspace, dataFolder } = checkpointsProject({ ".git/index": "index", a: "a" });
  const tree = readTree(workspace);
  const checkpoints = new Checkpoints({ workspace, dataFolder });
  expect(existsSync(dataFolder)).toBe(false);
  await checkpoints.snapshot();
  await checkpoints.close();
  expect(readTree(workspace)).toEqual(tree);
  if (isWindows) return;
  for (const path of ["", ...Object.keys(readTree(dataFolder))]) {
    expect(statSync(join(dataFolder, path)).mode & 0o077, path).toBe(0);
  }
});
