import { oneLine } from "../context/history.ts";
import { estimateTokens, largestFitting } from "../context/tokens.ts";
import type { ListedTool, SavedServer } from "./store.ts";

/** A tool that the model may use. `id` is `server.tool`. */
export interface Entry {
  id: string;
  server: SavedServer;
  tool: ListedTool;
}

/** About a twentieth of an 8k window. */
const MAX_NAME_TOKENS = 400;
const MAX_SUMMARY_CHARS = 100;

export function entriesOf(servers: readonly SavedServer[]): Entry[] {
  return servers
    .filter(({ enabled }) => enabled)
    .flatMap((server) =>
      server.tools
        .filter(({ name }) => !server.disabledTools.includes(name))
        .map((tool) => ({ id: `${server.config.name}.${tool.name}`, server, tool }))
        // Some servers list in another order each time, which would change the prefix.
        .sort((a, b) => (a.id < b.id ? -1 : 1)),
    );
}

/** A line for each server. Past the budget, each shows an equal share of its names. */
export function namesText(entries: readonly Entry[]): string {
  const groups = [...Map.groupBy(entries, ({ server }) => server.config.name)];
  const render = (share: number): string =>
    groups
      .map(([server, group]) => {
        const names = group.slice(0, share).map(({ tool }) => tool.name);
        const rest = group.length - names.length;
        return `${server}: ${[...names, ...(rest > 0 ? [`${rest} more`] : [])].join(", ")}`;
      })
      .join("\n");
  return render(largestFitting(entries.length, MAX_NAME_TOKENS, render));
}

export function summaryOf({ description }: ListedTool): string {
  return oneLine(description.trim().split(/(?<=[.。])\s|\n/, 1)[0] ?? "", MAX_SUMMARY_CHARS);
}

/** With what each does, where that fits. */
export function listText(entries: readonly Entry[], maxTokens: number): string {
  const described = entries.map(({ id, tool }) => `${id}: ${summaryOf(tool)}`).join("\n");
  return estimateTokens(described) <= maxTokens ? described : entries.map(({ id }) => id).join("\n");
}

export function schemaText(id: string, { description, inputSchema }: ListedTool): string {
  // A text `title` is a label for forms. An argument of that name is an object.
  const schema = JSON.stringify(inputSchema, (key, value: unknown) =>
    (key === "$schema" || key === "title") && typeof value === "string" ? undefined : value,
  );
  return `${description.trim()}\nCall mcp_tool with {"tool": "${id}", "args": {...}}. Schema of args: ${schema}`.trim();
}
