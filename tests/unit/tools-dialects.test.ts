import { readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import iconv from "iconv-lite";
import { afterEach, describe, expect, test, vi } from "vitest";
import { bash, cmd, gitBash, powerShell } from "../../runtime/tools/shell/dialects.ts";
import { availableShells, chosenShell } from "../../runtime/tools/shell/installed-shells.ts";
import { outputEncoding } from "../../runtime/tools/shell/terminal-lines.ts";
import { toolsWorkspace } from "../support/tools-workspace.ts";

const isWindows = process.platform === "win32";
const SHELLS = { bash, cmd: cmd("cmd.exe"), "5.1": powerShell("powershell.exe"), pwsh: powerShell("pwsh.exe") };

afterEach(() => vi.unstubAllEnvs());

test.each([
  ["5.1", "npm ci && npm test", "a; if ($?) { b }"],
  ["5.1", `echo "it's" || echo 'no'`, "if (-not $?)"],
  ["pwsh", "git status 2>/dev/null", "> $null"],
  ["5.1", "git status >NUL", "> $null"],
  ["bash", "npm test > nul 2>&1", "> /dev/null"],
  ["bash", "(ls 2>NUL)", "> /dev/null"],
  ["bash", "cat <<EOF\nit's\nEOF\nls >nul", "> /dev/null"],
  ["cmd", "dir 2>/dev/null", "> nul"],
  ["cmd", "cd web\nnpm test", "only the first line"],
])("%s is told the right form for %j", (shell, command, form) => {
  expect(SHELLS[shell].correction(command)).toContain(form);
});

test.each([
  ["pwsh", "npm ci && npm test"],
  ["5.1", `node -e "a && b"; cmd /c 'a || b >nul' # a && b`],
  ["5.1", "$text = @'\nit's a && b\n'@"],
  ["5.1", "cmd --% /c a && b"],
  ["bash", "echo a > null.txt > nul.log; echo '> nul'"],
  ["bash", "cat > run.bat <<'EOF'\nchcp 65001 >nul\nEOF"],
  ["cmd", 'ssh host "ls >/dev/null" 2>nul\n'],
])("%s accepts %j", (shell, command) => {
  expect(SHELLS[shell].correction(command)).toBeUndefined();
});

test("a command with > nul is neither offered for approval nor run", async () => {
  const tools = toolsWorkspace();
  tools.addShell(gitBash("bash"));
  await expect(tools.describe("bash", { command: "echo a > nul" })).rejects.toThrow("/dev/null");
  await expect(tools.run("bash", { command: "echo a > nul" })).rejects.toThrow("/dev/null");
  expect(readdirSync(tools.workspace)).toEqual([]);
});

test.skipIf(isWindows)("the way that Git Bash gets its command keeps the text and the exit code", async () => {
  const tools = toolsWorkspace();
  tools.addShell(gitBash("bash"));
  const command = String.raw`printf '%s\n' 'a\\b "中文"' "[$KOCHAB_COMMAND]"; exit 3`;
  expect(await tools.text("bash", { command })).toBe('a\\\\b "中文"\n[]\n[Exit code 3]');
});

test.each([
  [936, "gbk", "是"],
  [936, "gbk", "拒绝访问。"],
  [950, "big5", "存取被拒。"],
  [850, "cp850", "Datenträger in Laufwerk C"],
  [866, "cp866", "Не удается найти указанный файл."],
  [437, "gbk", "系统找不到指定的文件。"],
  [65001, "gbk", "系统找不到指定的文件。"],
])("on a console in code page %i, %s output is readable: %s", async (codePage, encoding, text) => {
  const bytes = Buffer.from(iconv.encode(text, encoding));
  expect((await outputEncoding(bytes, codePage)).decode(bytes)).toBe(text);
});

test("a KOCHAB_SHELL that names no shell is refused with the choices", () => {
  vi.stubEnv("KOCHAB_SHELL", "zsh");
  expect(() => chosenShell("auto")).toThrow("auto, powershell, git-bash, cmd");
});

test.skipIf(isWindows)("outside Windows every choice is bash", () => {
  expect(availableShells()).toEqual(["auto"]);
  expect(chosenShell("cmd")).toBe(bash);
});

describe.runIf(isWindows)("on Windows", () => {
  function computerWith(...programs) {
    const { workspace } = toolsWorkspace(Object.fromEntries(programs.map((program) => [program, ""])));
    vi.stubEnv("PATH", programs.map((program) => join(workspace, program, "..")).join(delimiter));
    for (const name of ["ProgramFiles", "LOCALAPPDATA", "USERPROFILE"]) vi.stubEnv(name, join(workspace, "none"));
    vi.stubEnv("KOCHAB_SHELL", "");
    return workspace;
  }

  test("PowerShell 7 comes before 5.1", () => {
    computerWith();
    expect(chosenShell("auto").title).toBe("Windows PowerShell 5.1");
    computerWith("PowerShell/pwsh.exe");
    expect(chosenShell("auto").title).toBe("PowerShell 7");
  });

  test("Git Bash is found beside Git, and WSL's bash.exe is never taken for it", () => {
    computerWith("System32/bash.exe");
    expect(availableShells()).toEqual(["auto", "powershell", "cmd"]);
    expect(chosenShell("git-bash").name).toBe("powershell");

    const folder = computerWith("System32/bash.exe", "Git/cmd/git.exe", "Git/bin/bash.exe");
    expect(availableShells()).toContain("git-bash");
    expect(chosenShell("git-bash").launch("ls").program).toBe(join(folder, "Git", "bin", "bash.exe"));
  });

  test("KOCHAB_SHELL decides auto, and no other choice", () => {
    vi.stubEnv("KOCHAB_SHELL", "cmd");
    expect([chosenShell("auto").name, chosenShell("powershell").name]).toEqual(["cmd", "powershell"]);
  });
});
