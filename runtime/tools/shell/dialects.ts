import { lstatSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { POWERSHELL_SCRIPT } from "./powershell-script.ts";

export interface Launch {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

export interface Shell {
  name: string;
  title: string;
  /** Syntax that models expect and that it lacks. */
  caveat: string;
  launch(command: string): Launch;
}

export function systemShell(): Shell {
  return process.platform === "win32" ? powerShell(findPowerShell()) : bash;
}

const bash: Shell = {
  name: "bash",
  title: "bash",
  caveat: "",
  launch: (command) => ({ program: "bash", args: ["-c", "--", command], env: commandEnvironment() }),
};

export function powerShell(program: string): Shell {
  const isModern = basename(program).startsWith("pwsh");
  const flags = ["-NoLogo", "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass"];
  return {
    name: "powershell",
    title: isModern ? "PowerShell 7" : "Windows PowerShell 5.1",
    caveat: isModern ? "" : " No && or ||: write a; if ($?) { b }",
    launch: (command) => ({
      program,
      args: [...flags, "-Command", POWERSHELL_SCRIPT],
      // In a variable the command needs no quoting, and unlike -EncodedCommand it leaves errors as text, not CLIXML.
      env: { ...commandEnvironment(), KOCHAB_COMMAND: command },
    }),
  };
}

/** By absolute path, because Windows looks for a bare name in the workspace first. */
export function windowsProgram(...route: string[]): string {
  return join(process.env.SystemRoot ?? "C:\\Windows", "System32", ...route);
}

function findPowerShell(): string {
  const folders = [
    ...(process.env.PATH ?? "").split(delimiter),
    join(process.env.ProgramFiles ?? "", "PowerShell", "7"),
  ];
  const candidates = folders.filter(isAbsolute).map((folder) => join(folder, "pwsh.exe"));
  return candidates.find(isPresent) ?? windowsProgram("WindowsPowerShell", "v1.0", "powershell.exe");
}

/** Not `existsSync`: the Store's pwsh.exe is an alias that it cannot follow. */
function isPresent(path: string): boolean {
  try {
    return !lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}

function commandEnvironment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(KOCHAB_API_KEY$|ELECTRON_)/i.test(name));
  const gitSettings = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return {
    ...Object.fromEntries(inherited),
    TERM: "dumb",
    NO_COLOR: "1",
    PAGER: "cat",
    GIT_PAGER: "cat",
    GIT_EDITOR: "true",
    GIT_TERMINAL_PROMPT: "0",
    // Otherwise Git prints a Chinese file name as octal escapes.
    GIT_CONFIG_COUNT: String(gitSettings + 1),
    [`GIT_CONFIG_KEY_${gitSettings}`]: "core.quotepath",
    [`GIT_CONFIG_VALUE_${gitSettings}`]: "false",
    PYTHONIOENCODING: "utf-8",
    PYTHONUNBUFFERED: "1",
  };
}
