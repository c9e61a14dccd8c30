// Runs the unit and contract tests, `kochab run` among them, on Windows Node under Wine. Arguments go to vitest.
// The shell is PowerShell 7, or cmd with KOCHAB_SHELL=cmd. Wine has no Windows PowerShell 5.1, and cannot run Git Bash.
import { runWindowsNode, windowsCheckout } from "./toolchain/wine.ts";

const PARTS = ["dist", "electron", "runtime", "scripts", "src", "tests", "tsconfig.json", "vitest.config.ts"];

const vitest = ["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)];
process.exitCode = await runWindowsNode(vitest, await windowsCheckout(PARTS));
