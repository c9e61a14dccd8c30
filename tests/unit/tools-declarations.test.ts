import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { estimateTokens } from "../../runtime/context/tokens.ts";
import { powerShell } from "../../runtime/tools/shell/dialects.ts";
import { shellTool } from "../../runtime/tools/shell.ts";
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
  const shell = process.platform === "win32" ? "powershell" : "bash";
  expect(toolsWorkspace().tools.map(({ name }) => name)).toEqual([
    "read",
    "edit",
    "write",
    "grep",
    "find",
    "ls",
    shell,
  ]);
});

test("the seven declarations take at most 600 tokens, also with the longest shell description", () => {
  const { tools, workspace, outputs } = toolsWorkspace();
  const oldPowerShell = shellTool(powerShell("powershell.exe"), workspace, outputs);
  expect(oldPowerShell.description).toMatch(/5\.1.*No &&/);
  expect(declarationTokens(tools)).toBeLessThanOrEqual(600);
  expect(declarationTokens(tools.with(6, oldPowerShell))).toBeLessThanOrEqual(600);
});

test("an error that quotes an enormous argument still fits the smallest budget", async () => {
  const error = await toolsWorkspace()
    .run("read", { path: "no such file at all/".repeat(200) })
    .catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Error);
  expect(estimateTokens(error.message)).toBeLessThanOrEqual(500);
});
