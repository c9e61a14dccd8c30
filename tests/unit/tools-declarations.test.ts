import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { estimateTokens } from "../../runtime/context/tokens.ts";
import { bash, cmd, gitBash, powerShell } from "../../runtime/tools/shell/dialects.ts";
import { SHELL } from "../support/shell.ts";
import { toolsWorkspace } from "../support/tools-workspace.ts";

const declarationTokens = (tools) =>
  encode(
    JSON.stringify(
      tools.map(({ name, description, parameters }) => ({
        type: "function",
        function: { name, description, parameters },
      })),
    ),
  ).length;

test("the tools come in a fixed order", () => {
  expect(toolsWorkspace().tools.map(({ name }) => name)).toEqual([
    "read",
    "edit",
    "write",
    "grep",
    "find",
    "ls",
    SHELL,
  ]);
});

test.each([
  [bash, /bash/],
  [powerShell("pwsh.exe"), /PowerShell 7/],
  [powerShell("powershell.exe"), /5\.1.*No &&/],
  [gitBash("bash.exe"), /Git Bash.*\/dev\/null/],
  [cmd("cmd.exe"), /cmd.*One line/],
])("with $title, which they name, the seven declarations take under 600 tokens", (shell, description) => {
  const { tools, addShell } = toolsWorkspace();
  const seven = [...tools.slice(0, 6), addShell(shell)];
  expect(seven[6].description).toMatch(description);
  expect(declarationTokens(seven)).toBeLessThan(600);
});

test("an error that quotes an enormous argument still fits the smallest budget", async () => {
  const error = await toolsWorkspace()
    .run("read", { path: "no such file at all/".repeat(200) })
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Error);
  expect(estimateTokens(error.message)).toBeLessThanOrEqual(500);
});
