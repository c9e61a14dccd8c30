import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, renameSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { isReadOnlyCommand } from "../../runtime/tools/commands/index.ts";
import { Places } from "../../runtime/tools/places.ts";
import { SavedOutputs } from "../../runtime/tools/saved-outputs.ts";
import { makeScratch } from "../support/scratch.ts";

const hasGit = !spawnSync("git", ["--version"]).error;
beforeEach(({ skip }) => skip(!hasGit, "Git is not installed."));
afterEach(() => vi.unstubAllEnvs());

function project({ isRepository = true } = {}) {
  const scratch = makeScratch({ "src/a.ts": "a", "../.gitconfig": "[user]\nname = a\nemail = a@example.invalid\n" });
  onTestFinished(scratch.remove);
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(scratch.root, ".gitconfig"));
  const git = (...args) => execFileSync("git", args, { cwd: scratch.workspace, stdio: "pipe" });
  if (isRepository) {
    git("init");
    git("add", ".");
    git("commit", "--message=first");
  }
  const outputs = new SavedOutputs(join(scratch.root, "outputs"));
  const isRead = (command, workspace = scratch.workspace) =>
    isReadOnlyCommand(command, "bash", new Places({ workspace, outputs, readableRoots: () => [] }));
  return { ...scratch, git, isRead };
}

describe("a Git read", () => {
  test.each([
    ["core.fsmonitor", "./a"],
    ["diff.external", "./a"],
    ["diff.a.textconv", "./a"],
    ["diff.a.command", "./a"],
    ["filter.a.clean", "./a"],
    ["filter.lfs.process", "./a"],
    ["log.showSignature", "true"],
  ])("asks when the project or the user sets %s", async (key, value) => {
    const { git, isRead } = project();
    git("config", key, value);
    expect([await isRead("git status"), await isRead("ls")]).toEqual([false, true]);
    git("config", "--unset", key);
    expect(await isRead("git status")).toBe(true);
    git("config", "--global", key, value);
    expect(await isRead("git status")).toBe(false);
  });

  test.each([
    ["remote.origin.promisor", "true"],
    ["gpg.program", "./a"],
    ["include.path", "../src/a.ts"],
    ["core.worktree", "../.."],
    ["future.key", "a"],
  ])("asks when the project sets %s", async (key, value) => {
    const { git, isRead } = project();
    git("config", key, value);
    expect(await isRead("git log")).toBe(false);
  });

  test("runs with a remote, Git LFS, and the user's own preferences", async () => {
    const { git, isRead } = project();
    git("remote", "add", "origin", "https://example.invalid/a.git");
    git("config", "branch.main.remote", "origin");
    git("config", "--global", "filter.lfs.process", "git-lfs filter-process");
    git("config", "--global", "merge.tool", "meld");
    expect(await isRead("git diff")).toBe(true);
  });

  test("holds the user's settings to the project's standard where the workspace contains them", async () => {
    const { git, isRead, root } = project();
    git("config", "--global", "gpg.program", "./a");
    expect([await isRead("git log"), await isRead("git log", root)]).toEqual([true, false]);
  });

  test("asks once the hooks include the one that `git status` runs", async () => {
    const { git, isRead, write } = project();
    git("config", "core.hooksPath", ".husky");
    write({ ".husky/pre-commit": "" });
    expect(await isRead("git status")).toBe(true);
    write({ ".husky/post-index-change": "" });
    expect(await isRead("git status")).toBe(false);
  });

  test("runs where there is no repository, until plain files make a bare one", async () => {
    const { isRead, write } = project({ isRepository: false });
    expect(await isRead("git log")).toBe(true);
    write({ HEAD: "ref: refs/heads/main\n", "objects/a": "", "refs/a": "" });
    expect(await isRead("git log")).toBe(false);
  });

  test("asks in a bare repository below a plain one", async () => {
    const { git, isRead } = project();
    git("init", "--bare", "planted");
    expect([await isRead("git log"), await isRead("cd planted && git log")]).toEqual([true, false]);
  });

  test("asks where .git leads to a folder that a workspace write can change", async () => {
    const { isRead, workspace, write } = project();
    renameSync(join(workspace, ".git"), join(workspace, "store"));
    write({ ".git": "gitdir: store\n" });
    expect(await isRead("git status")).toBe(false);
  });

  test("follows the settings of each submodule", async () => {
    const { git, isRead } = project();
    git("clone", ".", "../library");
    git("-c", "protocol.file.allow=always", "submodule", "add", "../library", "vendor/库");
    expect(await isRead("git status")).toBe(true);
    git("-C", "vendor/库", "config", "core.fsmonitor", "./a");
    expect(await isRead("git status")).toBe(false);
  });

  test("shows names but not contents from a repository above the workspace", async () => {
    const { isRead, workspace } = project();
    const commands = ["git status", "git log --stat", "git log -p", "git diff", "git show HEAD:a"];
    const answers = await Promise.all(commands.map((command) => isRead(command, join(workspace, "src"))));
    expect(answers).toEqual([true, true, false, false, false]);
  });

  test("shows contents in a worktree, but not where .git merely names another repository", async () => {
    const { git, isRead, root, workspace, write } = project();
    git("worktree", "add", "../linked");
    write({ "../stranger/.git": `gitdir: ${join(workspace, ".git")}\n` });
    expect(await isRead("git show", join(root, "linked"))).toBe(true);
    expect(await isRead("git show", join(root, "stranger"))).toBe(false);
  });
});

describe("a known name", () => {
  const prependPath = (entry) => vi.stubEnv("PATH", entry + delimiter + process.env.PATH);

  test.each(["absolute", "relative"])("asks when the workspace shadows it through an %s PATH entry", async (kind) => {
    const { isRead, workspace, write } = project({ isRepository: false });
    prependPath(kind === "absolute" ? join(workspace, "bin") : "bin");
    write({ "bin/tsc": "" });
    expect(await isRead("ls")).toBe(true);
    write({ "bin/LS.exe": "" });
    expect([await isRead("ls"), await isRead("pwd")]).toEqual([false, true]);
  });

  test("asks when it is a link into the workspace, or a batch file", async () => {
    const { isRead, root, workspace, write } = project({ isRepository: false });
    mkdirSync(join(root, "bin"));
    prependPath(join(root, "bin"));
    symlinkSync(join(workspace, "src/a.ts"), join(root, "bin/wc"));
    write({ "../bin/rg.cmd": "" });
    expect([await isRead("wc"), await isRead("rg a"), await isRead("ls")]).toEqual([false, false, true]);
  });

  test.each([
    ["BASH_ENV", "src/a.ts", "ls"],
    ["RIPGREP_CONFIG_PATH", "src/a.ts", "rg a"],
    ["CDPATH", "..", "cd src && ls"],
    ["LC_ALL", "zh_CN.GBK", String.raw`echo "中\"; rm a; \""`],
  ])("asks when %s changes its meaning", async (name, value, command) => {
    const { isRead } = project({ isRepository: false });
    expect(await isRead(command)).toBe(true);
    vi.stubEnv(name, value);
    expect(await isRead(command)).toBe(false);
  });
});
