// Runs the unit and contract tests, `kochab run` among them, on Windows Node under Wine. Arguments go to vitest.
import { runWindowsNode, windowsCheckout } from "./toolchain/wine.ts";

const PARTS = ["dist", "electron", "runtime", "scripts", "src", "tests", "tsconfig.json", "vitest.config.ts"];

process.exitCode = await runWindowsNode(["node_modules/vitest/vitest.mjs", "run", ...process.argv.slice(2)], {
  cwd: await windowsCheckout(PARTS),
  // Wine's powershell.exe is a stub.
  env: { KOCHAB_SHELL: "cmd", KOCHAB_TEST_WINE: "1" },
});
