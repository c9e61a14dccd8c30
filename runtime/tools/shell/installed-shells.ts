import { lstatSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import { ShellChoice } from "../../protocol/shells.ts";
import { bash, cmd, gitBash, powerShell, type Shell } from "./dialects.ts";
import { windowsProgram } from "./windows.ts";

const WINDOWS_SHELLS: Record<Exclude<ShellChoice, "auto">, () => Shell | undefined> = {
  powershell() {
    const folders = [...pathFolders(), join(process.env.ProgramFiles ?? "", "PowerShell", "7")];
    const program = firstPresent([
      ...folders.map((folder) => join(folder, "pwsh.exe")),
      windowsProgram("WindowsPowerShell", "v1.0", "powershell.exe"),
    ]);
    return program ? powerShell(program) : undefined;
  },
  /** Only in a Git installation: the bash.exe on the path is usually WSL's, which runs in another system. */
  "git-bash"() {
    const gitFolders = pathFolders().filter((folder) => isPresent(join(folder, "git.exe")));
    const installations = [
      // git.exe is in cmd\ or in mingw64\bin\.
      ...gitFolders.flatMap((folder) => [join(folder, ".."), join(folder, "..", "..")]),
      join(process.env.ProgramFiles ?? "", "Git"),
      join(process.env.LOCALAPPDATA ?? "", "Programs", "Git"),
      join(homedir(), "scoop", "apps", "git", "current"),
    ];
    const program = firstPresent(installations.map((folder) => join(folder, "bin", "bash.exe")));
    return program ? gitBash(program) : undefined;
  },
  cmd: () => cmd(windowsProgram("cmd.exe")),
};

/** The choices that work on this computer, "auto" first. */
export function availableShells(): ShellChoice[] {
  return ShellChoice.options.filter((choice) => choice === "auto" || installed(choice));
}

/** KOCHAB_SHELL decides what "auto" means. A shell that is no longer installed gives way to the usual one. */
export function chosenShell(choice: ShellChoice): Shell {
  return (
    installed(choice === "auto" ? choiceInEnvironment() : choice) ?? installed("powershell") ?? installed("cmd") ?? bash
  );
}

function installed(choice: ShellChoice): Shell | undefined {
  return process.platform === "win32" && choice !== "auto" ? WINDOWS_SHELLS[choice]() : undefined;
}

function choiceInEnvironment(): ShellChoice {
  const given = process.env.KOCHAB_SHELL?.trim() || "auto";
  const { data } = ShellChoice.safeParse(given);
  if (!data) throw new Error(`KOCHAB_SHELL is "${given}". Choose from: ${ShellChoice.options.join(", ")}.`);
  return data;
}

function pathFolders(): string[] {
  return (process.env.PATH ?? "").replaceAll('"', "").split(delimiter);
}

function firstPresent(programs: string[]): string | undefined {
  return programs.filter(isAbsolute).find(isPresent);
}

/** Not `existsSync`: the Store's pwsh.exe is an alias that it cannot follow. */
function isPresent(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
