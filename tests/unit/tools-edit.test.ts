import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, linkSync, lstatSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { toolsWorkspace } from "../support/tools-workspace.ts";

async function edited(original, oldText, newText) {
  const tools = toolsWorkspace({ a: original });
  await tools.run("edit", { path: "a", oldText, newText });
  return tools.bytes("a").toString();
}

describe("edit", () => {
  test.each([
    ["replacement patterns are literal", "a b", "b", "$& $1 $$", "a $& $1 $$"],
    ["new lines get CRLF", "a\r\nb\r\nc", "a\nb", "a\nx\nb", "a\r\nx\r\nb\r\nc"],
    ["a last line with no end grows by the file's ends", "a\r\nb", "b", "b\nc", "a\r\nb\r\nc"],
    ["the model's CRLF does not enter an LF file", "a\nb\n", "a\r\nb", "a\r\nc", "a\nc\n"],
    ["mixed ends inside the match stay", "a\r\nb\nc\r\nd\n", "a\nb\nc\nd", "a\nB\nc\nx\nd", "a\r\nB\nc\r\nx\r\nd\n"],
    ["curly quotes stay", "“x” it’s 1 – ok ‘y’  \n", "it's 1 - ok", "it's 2 - ok", "“x” it’s 2 – ok ‘y’  \n"],
    ["trailing spaces stay", "a  \nb\nc \n", "a\nb\nc\n", "a\nB\nc\n", "a  \nB\nc \n"],
    ["a changed line keeps its trailing spaces", "a  \nb \t\nc\n", "a\nb\nc", "A\nB\nc", "A  \nB \t\nc\n"],
    ["an inserted line gets none", "a  \nb  \n", "a\nb\n", "x\na\ny\nb\n", "x\na  \ny\nb  \n"],
    ["trailing spaces that the model removes go", "\ta  \n\tb\n", "a  \nb", "a\nb", "\ta\n\tb\n"],
    [
      "dropped indentation returns",
      "  if a:\n    b\n",
      "if a:\n  b",
      "if a:\n  b\n  if c:\n    d",
      "  if a:\n    b\n    if c:\n      d\n",
    ],
    [
      "spaces become the file's tabs",
      "f {\n\ta\n}\n",
      "f {\n    a\n}",
      "f {\n    if {\n        a\n    }\n}",
      "f {\n\tif {\n\t\ta\n\t}\n}\n",
    ],
    ["tabs become the file's spaces", "f {\n  a\n}\n", "\ta\n}", "\ta\n\t\tb\n}", "f {\n  a\n    b\n}\n"],
    ["a loosely matched line is deleted whole", "a\n\tb\nc\n", "  b\n", "", "a\nc\n"],
    ["an exact match wins over loose ones", "\ta\n  a\n", "  a", "  b", "\ta\n  b\n"],
  ])("%s", async (_, original, oldText, newText, expected) => {
    expect(await edited(original, oldText, newText)).toBe(expected);
  });

  test.each([
    ["x\ny\nx\n", "x", "more than one place (line 1, 3)"],
    ["aaa", "aa", "more than one place"],
    ["\ta\n\tb\nc\n\t\ta\n\t\tb\n", "a\nb", "more than one place (line 1, 4)"],
    ["a\n", "", "oldText is empty"],
    ["a\n", "new", "are the same"],
    ["a\n", "zzzzzz", "Nothing in it is similar"],
    ["a\0b", "a", "binary"],
  ])("%j with %j is refused: %s", async (original, oldText, message) => {
    await expect(edited(original, oldText, "new")).rejects.toThrow(message);
  });

  test("the lines that a failed edit shows make the next try work", async () => {
    const lines = Array.from({ length: 200 }, (_, index) => `  const value${index} = compute(${index});`);
    const original = lines.with(120, "  return total * rate + fee;").join("\r\n");
    const { message } = await edited(original, "return total*rate + fees;", "").catch((error) => error);
    const [heading, ...nearest] = message.split("\n");
    expect(heading).toContain("120-122");
    expect(await edited(original, nearest.join("\n"), nearest.join("\n").replace("fee", "tax"))).toBe(
      original.replace("fee", "tax"),
    );
  });

  test.each([
    ["const LIMIT = 3;\r\nnext\r\n", "LIMIT", "LIMIT = 5", "LIMIT = 3;"],
    ['{ "port": 80 }', "port", 'port": 81', 'port": 80 }'],
  ])("a second value in %j is refused until the file is read", async (original, oldText, newText, quoted) => {
    const tools = toolsWorkspace({ a: original });
    const edit = () => tools.run("edit", { path: "a", oldText, newText });
    expect((await edit().catch((error) => error)).message.split("\n").slice(1)).toEqual([quoted]);
    expect(tools.bytes("a").toString()).toBe(original);
    await tools.run("read", { path: "a" });
    expect((await edit()).text).toBe("Changed a.");
  });

  test.each([
    ["x = 1;", "x = 1", "x = 10"],
    ["f(a + b);", "a + b", "a + b + c"],
    ["let x = 1;", "let x", "let x: number"],
    ["STEP = 1", "STEP", "STEP_SIZE"],
  ])("%j may grow in mid-line unread", async (original, oldText, newText) => {
    expect(await edited(original, oldText, newText)).toBe(original.replace(oldText, newText));
  });

  test("gives a short text, and the diff apart", async () => {
    expect(await toolsWorkspace({ "src/a": "x\n" }).run("edit", { path: "src/a", oldText: "x", newText: "y" })).toEqual(
      {
        text: "Changed src/a.",
        details: { changedFile: "src/a", diff: "--- src/a\n+++ src/a\n@@ -1,1 +1,1 @@\n-x\n+y\n" },
      },
    );
  });

  test("calls at the same time all take effect", async () => {
    const tools = toolsWorkspace({ a: "a b c" });
    await Promise.all(
      [..."abc"].map((oldText) => tools.run("edit", { path: "a", oldText, newText: oldText.toUpperCase() })),
    );
    expect(tools.bytes("a").toString()).toBe("A B C");
  });

  test("a stopped call changes nothing", async () => {
    const tools = toolsWorkspace({ a: "a" });
    const args = { path: "a", oldText: "a", newText: "b" };
    await expect(tools.run("edit", args, { signal: AbortSignal.abort() })).rejects.toThrow("aborted");
    expect(tools.bytes("a").toString()).toBe("a");
  });
});

describe("write", () => {
  test("makes folders, and may replace its own file or an empty one", async () => {
    const tools = toolsWorkspace({ empty: "" });
    expect(await tools.text("write", { path: "x/y/a", content: "1" })).toBe("Created x/y/a.");
    await tools.run("edit", { path: "x/y/a", oldText: "1", newText: "2" });
    await tools.run("write", { path: "x/y/a", content: "3" });
    await tools.run("write", { path: "empty", content: "a\r\n" });
    expect([tools.bytes("x/y/a"), tools.bytes("empty")].map(String)).toEqual(["3", "a\r\n"]);
  });

  test("does not replace a file that is unread, or that changed since it was read", async () => {
    const tools = toolsWorkspace({ a: "one" });
    const write = () => tools.run("write", { path: "a", content: "mine" });
    await expect(write()).rejects.toThrow("Read it before");
    await tools.run("read", { path: "a" });
    tools.put("a", "two");
    await expect(write()).rejects.toThrow("has changed since");
    await tools.run("edit", { path: "a", oldText: "t", newText: "T" });
    await expect(write()).rejects.toThrow("has changed since");
    expect(await tools.text("read", { path: "a" })).toBe("Two");
    await write();
    expect(tools.bytes("a").toString()).toBe("mine");
  });

  test("keeps each unchanged line's end in a mixed file", async () => {
    const tools = toolsWorkspace({ a: "a\r\nb\nc\r\n" });
    await tools.run("read", { path: "a" });
    await tools.run("write", { path: "a", content: "x\na\nb\nc\n" });
    expect(tools.bytes("a").toString()).toBe("x\r\na\r\nb\nc\r\n");
  });
});

const isWindows = process.platform === "win32";

describe("saving", () => {
  const edit = (tools, path) => tools.run("edit", { path, oldText: "long text", newText: "new" });

  test.skipIf(isWindows)("replaces the file in one step, with its mode, through a symbolic link", async () => {
    const tools = toolsWorkspace();
    const file = tools.put("run.sh", "long text");
    chmodSync(file, 0o775);
    symlinkSync("run.sh", join(tools.workspace, "link"));
    const { ino } = statSync(file);
    await edit(tools, "link");
    expect(tools.bytes("run.sh").toString()).toBe("new");
    expect(statSync(file).ino).not.toBe(ino);
    expect(statSync(file).mode & 0o777).toBe(0o775);
    expect(lstatSync(join(tools.workspace, "link")).isSymbolicLink()).toBe(true);
    expect(readdirSync(tools.workspace).sort()).toEqual(["link", "run.sh"]);
  });

  test.runIf(isWindows)("replaces a file in one step, with its own access list and its hidden flag", async () => {
    const { makePrivate, rightsOf } = await import("../support/access-list.ts");
    const tools = toolsWorkspace();
    const file = tools.put("a", "long text");
    const inherited = rightsOf(file);
    makePrivate(file);
    const [own, { ino }] = [rightsOf(file), statSync(file, { bigint: true })];
    expect(own.sddl).not.toBe(inherited.sddl);
    expect(own.attributes).not.toBe(inherited.attributes);
    await edit(tools, "a");
    expect([rightsOf(file), tools.bytes("a").toString()]).toEqual([own, "new"]);
    expect(statSync(file, { bigint: true }).ino).not.toBe(ino);
  });

  test("keeps hard links", async () => {
    const tools = toolsWorkspace();
    linkSync(tools.put("a", "long text"), join(tools.workspace, "b"));
    await edit(tools, "a");
    expect(tools.bytes("b").toString()).toBe("new");
    expect(readdirSync(tools.workspace).sort()).toEqual(["a", "b"]);
  });

  test("the next start removes the temporary file of a killed process, and not of a living one", async () => {
    const { workspace } = toolsWorkspace();
    const script = `
      const module = await import(${JSON.stringify(new URL("../../runtime/tools/files/temporary-files.ts", import.meta.url))});
      await module.withTemporaryFile(process.cwd(), async (path) => {
        fs.writeFileSync(path, "half");
        console.log("saving");
        await new Promise((resolve) => setTimeout(resolve, 60_000));
      });`;
    const saver = spawn(process.execPath, ["--input-type=module", "-e", script], { cwd: workspace });
    onTestFinished(() => void saver.kill());
    await once(saver.stdout, "data");
    const filesAfterStart = () => toolsWorkspace() && readdirSync(workspace);
    expect(filesAfterStart()).toHaveLength(1);
    saver.kill("SIGKILL");
    await once(saver, "close");
    expect(filesAfterStart()).toEqual([]);
  });

  test.runIf(isWindows).each(["nul", "src/aux.ts", "a.txt ", "a.txt:stream"])("Windows refuses %j", async (path) => {
    const tools = toolsWorkspace();
    await expect(tools.run("write", { path, content: "a" })).rejects.toThrow(/does not allow the name|not a regular/);
    expect(readdirSync(tools.workspace)).toEqual([]);
  });

  test("respects a read-only file", async () => {
    const tools = toolsWorkspace();
    chmodSync(tools.put("a", "long text"), 0o444);
    await expect(edit(tools, "a")).rejects.toThrow("a is read-only");
  });
});

test("an edit that is made again is told that it has been made", async () => {
  await expect(edited("a\ncurrency: USD\n", "EUR", "USD")).rejects.toThrow("newText is, at line 2");
  await expect(edited("keep(a)\ndrop(b)\n", "keep(a)\ndorp(b)", "keep(a)")).rejects.toThrow("file. Copy it exactly");
});
