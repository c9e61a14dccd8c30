import { describe, expect, onTestFinished, test, vi } from "vitest";
import { estimateTokens } from "../../runtime/context/tokens.ts";
import { toolsWorkspace } from "../support/tools-workspace.ts";

const PROJECT = {
  ".gitignore": "node_modules/\n*.log\n/src/generated/\n",
  ".env.example": "hit",
  "README.md": "hit",
  "debug.log": "hit",
  "node_modules/x/index.ts": "hit",
  "src/b.ts": "miss\n  Hit\nhit\n",
  "src/a.test.ts": "hit",
  "src/generated/c.ts": "hit",
  "src/页面/d.tsx": "hit",
  "vendor/.git/config": "hit",
};
const VISIBLE = [".env.example", ".gitignore", "README.md", "src/a.test.ts", "src/b.ts", "src/页面/d.tsx"];

describe("find", () => {
  test.each([
    [{ pattern: "*" }, VISIBLE],
    [{ pattern: "**/*" }, VISIBLE],
    [{ pattern: "*.ts" }, ["src/a.test.ts", "src/b.ts"]],
    [{ pattern: "src/**/*.{tsx,md}" }, ["src/页面/d.tsx"]],
    [{ pattern: "./*.md" }, ["README.md"]],
    [{ pattern: "readme" }, ["README.md"]],
    [{ pattern: "src/*.ts", path: "src" }, ["src/a.test.ts", "src/b.ts"]],
    [{ pattern: "!*.test.ts", path: "src" }, ["src/b.ts", "src/页面/d.tsx"]],
    [{ pattern: "*.ts", path: "node_modules" }, ["node_modules/x/index.ts"]],
  ])("%j", async (args, expected) => {
    expect((await toolsWorkspace(PROJECT).text("find", args)).split("\n")).toEqual(expected);
  });

  test("says why an ignored file is not found, also in an empty folder", async () => {
    expect(await toolsWorkspace(PROJECT).text("find", { pattern: "*.log" })).toMatch(
      /^No files match.*grep.*\.gitignore/,
    );
    expect(await toolsWorkspace().text("find", { pattern: "*" })).toMatch(/^No files match/);
  });

  test("a repository is not hidden by a .gitignore above it", async () => {
    const tools = toolsWorkspace({ "../.gitignore": "*", ".git/HEAD": "", "a.ts": "" });
    expect(await tools.text("find", { pattern: "*" })).toBe("a.ts");
  });
});

describe("grep", () => {
  test("gives sorted lines of the files that are neither ignored nor binary", async () => {
    const tools = toolsWorkspace({ ...PROJECT, "a.bin": "hit\0" });
    expect(await tools.text("grep", { pattern: "^hit$" })).toBe(
      ".env.example:1:hit\nREADME.md:1:hit\nsrc/a.test.ts:1:hit\nsrc/b.ts:3:hit\nsrc/页面/d.tsx:1:hit",
    );
    expect(await tools.text("grep", { pattern: "hit", glob: "b.*", ignoreCase: true })).toBe(
      "src/b.ts:2:  Hit\nsrc/b.ts:3:hit",
    );
    expect(await tools.text("grep", { pattern: "hit", path: "debug.log" })).toBe("debug.log:1:hit");
    expect(await toolsWorkspace().text("grep", { pattern: "hit" })).toMatch(/^No matches/);
  });

  test("a file whose lines end in CR alone has the same lines for grep and for read", async () => {
    const tools = toolsWorkspace({ mac: "one\r命中\rhit\rlast", progress: "10%\rok\nhit\n" });
    expect(await tools.text("grep", { pattern: "^hit$" })).toBe("mac:3:hit\nprogress:2:hit");
    expect(await tools.text("grep", { pattern: "命中", path: "mac" })).toBe("mac:2:命中");
    expect(await tools.text("read", { path: "mac", offset: 3 })).toBe("hit\nlast");
  });

  test("an accent matches whether it is part of its letter or follows it", async () => {
    const [composed, decomposed] = ["caf\u00e9(1)", "cafe\u0301(1)"];
    const tools = toolsWorkspace({ a: composed, b: decomposed, c: "cafe(1)" });
    for (const pattern of ["caf\u00e9", "cafe\u0301", "^caf\u00e9?\\(", "caf\u00e9("]) {
      expect(await tools.text("grep", { pattern })).toMatch(/(^|\n)a:1:.*\nb:1:.*$/);
    }
    expect(await tools.text("grep", { pattern: "caf[[:digit:]\u00e9]" })).toBe(`a:1:${composed}`);
  });

  test("arguments that look like flags are text", async () => {
    const tools = toolsWorkspace({ "--help/a": "--version", "-": "--version" });
    expect(await tools.text("grep", { pattern: "--version" })).toBe("-:1:--version\n--help/a:1:--version");
    expect(await tools.text("grep", { pattern: "--version", path: "-" })).toBe("-:1:--version");
    expect(await tools.text("find", { pattern: "*", path: "--help" })).toBe("--help/a");
  });

  test("the user's ripgrep config is not read", async () => {
    const tools = toolsWorkspace({ a: "HIT\nhit" });
    vi.stubEnv("RIPGREP_CONFIG_PATH", tools.put("../ripgreprc", "--ignore-case"));
    onTestFinished(() => vi.unstubAllEnvs());
    expect(await tools.text("grep", { pattern: "hit" })).toBe("a:2:hit");
  });

  test("a broken regex is searched as text, and the result says so", async () => {
    const tools = toolsWorkspace({ a: "x.load(1)" });
    expect(await tools.text("grep", { pattern: "x.load(" })).toMatch(
      /^\[Not a valid regex \(unclosed group\).*\na:1:x\.load\(1\)$/,
    );
    await expect(tools.run("grep", { pattern: "a\\nb" })).rejects.toThrow("cannot span lines");
  });

  test("stops when told to", async () => {
    await expect(
      toolsWorkspace(PROJECT).run("grep", { pattern: "a" }, { signal: AbortSignal.abort() }),
    ).rejects.toThrow("aborted");
  });
});

test("ls shows folders first, with ignored and hidden names", async () => {
  const tools = toolsWorkspace(PROJECT);
  expect(await tools.text("ls", {})).toBe(
    "node_modules/\nsrc/\nvendor/\n.env.example\n.gitignore\nREADME.md\ndebug.log",
  );
  await expect(tools.run("ls", { path: "README.md" })).rejects.toThrow("Use read");
  expect(await toolsWorkspace().text("ls", {})).toBe("[Empty folder]");
});

test.each([
  ["ls", {}, /^1000\.txt\n.*\[First \d+ of 2000\. Use find/s],
  ["find", { pattern: "*.txt" }, /^1000\.txt\n.*\[First \d+ of 2000\. Narrow/s],
  ["grep", { pattern: "hit" }, /^1000\.txt:1:hit\n.*\[First \d+ matches\. Files that match: 2000\. Narrow/s],
])("%s in a large folder fits its budget and says how to go on", async (tool, args, expected) => {
  const files = Array.from({ length: 2000 }, (_, index) => [`${1000 + index}.txt`, "hit\n"]);
  const text = await toolsWorkspace(Object.fromEntries(files)).text(tool, args, { maxTokens: 500 });
  expect(text).toMatch(expected);
  expect(estimateTokens(text)).toBeLessThanOrEqual(500);
});
