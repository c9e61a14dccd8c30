import { existsSync, readdirSync, statSync, symlinkSync, truncateSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withSlashes } from "../../runtime/tools/paths.ts";
import { SavedOutputs } from "../../runtime/tools/saved-outputs.ts";
import { toolsWorkspace } from "../support/tools-workspace.ts";

const OUTSIDE = { kind: "other", reason: "outsideWorkspace" };
const isWindows = process.platform === "win32";

describe("describe", () => {
  test("reads inside the workspace and the readable roots are reads", async () => {
    const tools = toolsWorkspace({ "src/a.ts": "a", "..dots": "b", "../skills/x/SKILL.md": "c" });
    const paths = ["src/a.ts", "..dots", "src/../src/a.ts", join(tools.workspace, "src/a.ts"), "../skills/x/SKILL.md"];
    for (const path of paths) expect(await tools.describe("read", { path }), path).toEqual({ kind: "read" });
    expect(await tools.describe("ls", {})).toEqual({ kind: "read" });
  });

  test("a write shows its diff and changes nothing yet", async () => {
    const tools = toolsWorkspace({ "a.txt": "one\r\ntwo\r\n" });
    expect(await tools.describe("edit", { path: "./a.txt", oldText: "two", newText: "2" })).toEqual({
      kind: "write",
      file: expect.stringMatching(/a\.txt$/),
      subject: "a.txt",
      diff: "--- a.txt\n+++ a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n",
    });
    expect(await tools.describe("write", { path: "new/b.txt", content: "b" })).toMatchObject({ kind: "write" });
    expect(tools.bytes("a.txt").toString()).toBe("one\r\ntwo\r\n");
    expect(readdirSync(tools.workspace)).toEqual(["a.txt"]);
  });

  test.each([
    "../x",
    "a/../../x",
    "../my 项目2/x",
    "../outputs/1",
    "//host.invalid/share/x",
    "\\\\host.invalid\\share\\x",
  ])("%s is outside for every file tool", async (path) => {
    const tools = toolsWorkspace();
    const args = { path, pattern: "a", content: "a", oldText: "a", newText: "b" };
    for (const tool of ["read", "edit", "write", "grep", "find", "ls"]) {
      expect(await tools.describe(tool, args), tool).toMatchObject(OUTSIDE);
    }
  });

  test("~ is the home folder", async () => {
    expect(await toolsWorkspace().describe("read", { path: "~/kochab-absent" })).toMatchObject({
      ...OUTSIDE,
      subject: withSlashes(join(homedir(), "kochab-absent")),
    });
  });

  test("a readable root is not writable without asking", async () => {
    const tools = toolsWorkspace({ "../skills/a.md": "a" });
    expect(await tools.describe("write", { path: "../skills/b.md", content: "b" })).toMatchObject(OUTSIDE);
  });

  test.skipIf(isWindows)("links are classified by where they lead, even to nothing", async () => {
    const tools = toolsWorkspace({ "../other/deep/a.txt": "a", "in.txt": "a" });
    const link = (name, target) => symlinkSync(target, join(tools.workspace, name));
    link("folder", "../other/deep");
    link("dangling", "../other/new.txt");
    link("chain", "dangling");
    link("climb", "folder/../new.txt");
    link("alias", "in.txt");
    link("loop", "loop");
    for (const path of ["folder/a.txt", "folder/new/b.txt", "dangling", "chain", "climb"]) {
      expect(await tools.describe("write", { path, content: "b" }), path).toMatchObject(OUTSIDE);
      expect(await tools.describe("read", { path }), path).toMatchObject(OUTSIDE);
    }
    expect(await tools.describe("read", { path: "alias" })).toEqual({ kind: "read" });
    await expect(tools.describe("read", { path: "loop" })).rejects.toThrow("loop");
    expect(await tools.text("grep", { pattern: "a" })).toBe("in.txt:1:a");
  });

  test.each([".git/hooks/pre-commit", ".GIT/config", ".pi/extensions/a.ts", "sub/.git/config", "sub/.git"])(
    "writing %s runs code later",
    async (path) => {
      expect(await toolsWorkspace().describe("write", { path, content: "a" })).toMatchObject({
        reason: "runsCodeLater",
      });
    },
  );

  test.skipIf(isWindows)("so does writing where .pi leads, but not .gitignore", async () => {
    const tools = toolsWorkspace({ "config/a": "" });
    symlinkSync("config", join(tools.workspace, ".pi"));
    expect(await tools.describe("write", { path: "config/b.ts", content: "" })).toMatchObject({
      reason: "runsCodeLater",
    });
    expect(await tools.describe("write", { path: ".gitignore", content: "" })).toMatchObject({ kind: "write" });
  });

  test("a call that cannot work throws, but not with the lines of a file outside", async () => {
    const tools = toolsWorkspace({ "a.txt": "token = 1", "../b.txt": "token = 1" });
    const edit = { oldText: "token = 2", newText: "" };
    await expect(tools.describe("edit", { path: "a.txt", ...edit })).rejects.toThrow("token = 1");
    await expect(tools.describe("write", { path: "a.txt/b", content: "" })).rejects.toThrow("a.txt is not a folder");
    expect(await tools.describe("edit", { path: "../b.txt", ...edit })).toMatchObject({ ...OUTSIDE, diff: null });
  });
});

describe("saved outputs", () => {
  test("are numbered on after a restart, in a private folder that is made on first use", () => {
    const { root, outputs } = toolsWorkspace();
    const folder = join(root, "outputs");
    expect(existsSync(folder)).toBe(false);
    for (let number = 1; number <= 10; number++) expect(outputs.save("a")).toBe(`@output/${number}`);
    expect(new SavedOutputs(folder).save("b")).toBe("@output/11");
    if (!isWindows) expect([folder, join(folder, "1")].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
  });

  test("can be read and searched, and never changed", async () => {
    const tools = toolsWorkspace();
    const path = tools.outputs.save("one\ntwo\n");
    expect(await tools.describe("read", { path })).toEqual({ kind: "read" });
    expect(await tools.text("read", { path, offset: 2 })).toBe("two");
    expect(await tools.text("grep", { path, pattern: "tw" })).toBe("@output/1:2:two");
    await expect(tools.run("write", { path, content: "" })).rejects.toThrow("cannot be changed");
    await expect(tools.run("edit", { path, oldText: "one", newText: "" })).rejects.toThrow("cannot be changed");
    await expect(tools.run("read", { path: "@output/../x" })).rejects.toThrow("not a saved output");
  });

  test("the oldest go when the folder is over its limit", async () => {
    const tools = toolsWorkspace();
    truncateSync(tools.outputs.fileOf(tools.outputs.save("old")), 300 * 2 ** 20);
    const path = tools.outputs.save("new");
    await expect(tools.run("read", { path: "@output/1" })).rejects.toThrow("Run the command again");
    expect(await tools.text("read", { path })).toBe("new");
  });
});
