import { clipToTokens } from "../context/tokens.ts";
import type { McpResult } from "../pi/mcp-client.ts";
import { mendArguments, UnclearArguments } from "../providers/repair/arguments.ts";
import { findMembers } from "../providers/repair/names.ts";
import type { Site } from "../sandbox/site.ts";
import { SMALLEST_BUDGET } from "../tools/budget.ts";
import { MAX_IMAGE_BYTES } from "../tools/read.ts";
import type { SavedOutputs } from "../tools/saved-outputs.ts";
import type { Offer, Tool, ToolResult } from "../tools/tool.ts";
import { type Entry, entriesOf, listText, namesText, schemaText } from "./catalog.ts";
import type { McpServers } from "./servers.ts";

type Args = Record<string, unknown>;

interface McpToolOptions {
  workspace: string;
  /** The container in which the session works. */
  sandbox?: Site | undefined;
  outputs: SavedOutputs;
  /** Whether this session may use a server. */
  allows(server: string): boolean;
}

const DESCRIPTION = "Run one of the tools below with args. Omit args to see a tool's schema, or a server's tools.";
const INVALID_ARGUMENTS = /-32602|validation error|invalid (param|arg|input)/i;

export const MCP_DECLARATION = {
  // Not "mcp", which would hide the tool of Pi's MCP adapter extension.
  name: "mcp_tool",
  description: DESCRIPTION,
  parameters: {
    type: "object",
    properties: { tool: { type: "string" }, args: { type: "object", additionalProperties: true } },
    required: ["tool"],
  },
};

export function offerOf(entries: readonly Entry[]): Offer | undefined {
  if (entries.length === 0) return undefined;
  return { description: `${DESCRIPTION}\n${namesText(entries)}`, members: entries.map(({ id }) => id) };
}

/** Every MCP tool behind one declaration. Schemas arrive as results, so loading one only appends to the prompt. */
export function mcpTool(
  servers: McpServers,
  { workspace, sandbox, outputs, allows }: McpToolOptions,
): Tool<{ tool: string; args?: Args }> {
  const entries = (): Entry[] => entriesOf(servers.saved.filter(({ config }) => allows(config.name)));

  return {
    ...MCP_DECLARATION,
    offer: () => offerOf(entries()),

    async describe({ tool, args }) {
      if (!args) return { kind: "read" };
      const entry = onlyMatch(tool, entries());
      const subject = `${entry.id} ${JSON.stringify(fitted(args, entry), null, 2)}`;
      const mcp = { server: entry.server.config.name, tool: entry.tool.name };
      return { kind: "other", reason: "mcpTool", subject, diff: null, mcp };
    },

    async run({ tool, args }, run) {
      if (!args) return outputs.bound(lookUp(tool, entries(), run.maxTokens), run.maxTokens);
      const entry = onlyMatch(tool, entries());
      const result = await servers
        .call(entry.server, entry.tool.name, fitted(args, entry), { workspace, sandbox }, run)
        .then(
          toToolResult,
          (error: Error): ToolResult => ({ text: run.signal.aborted ? "Stopped." : error.message, isError: true }),
        );
      const help = result.isError && INVALID_ARGUMENTS.test(result.text) ? `\n${schemaText(entry.id, entry.tool)}` : "";
      return { ...result, ...outputs.bound(result.text + help, run.maxTokens) };
    },
  };
}

function matches(name: string, entries: readonly Entry[]): Entry[] {
  const ids = findMembers(
    name,
    entries.map(({ id }) => id),
  );
  return entries.filter(({ id }) => ids.includes(id));
}

function onlyMatch(name: string, entries: readonly Entry[]): Entry {
  const [entry, ...others] = matches(name, entries);
  if (entry && others.length === 0) return entry;
  const advice = entry
    ? `Several servers have "${name}". Use one of: ${[entry, ...others].map(({ id }) => id).join(", ")}.`
    : `There is no MCP tool "${name}". Set "tool" to one of these:\n${namesText(entries)}`;
  throw new Error(clipToTokens(advice, SMALLEST_BUDGET));
}

/** A tool's schema, else a server's tools, else the tools whose names hold the word. */
function lookUp(name: string, entries: readonly Entry[], maxTokens: number): string {
  const [entry, ...others] = matches(name, entries);
  const ofServer = entries.filter(({ server }) => server.config.name === name);
  if (entry && others.length === 0) return schemaText(entry.id, entry.tool);
  const similar = entries.filter(({ id }) => id.toLowerCase().includes(name.toLowerCase()));
  return listText([ofServer, similar].find(({ length }) => length > 0) ?? entries, maxTokens);
}

/** The same repairs as for any call, against the tool's own schema. */
function fitted(args: Args, { id, tool }: Entry): Args {
  try {
    return mendArguments(JSON.stringify(args), { name: id, parameters: tool.inputSchema });
  } catch (error) {
    if (!(error instanceof UnclearArguments)) throw error;
    // Twice the usual, since a whole schema saves the model another request.
    throw new Error(
      clipToTokens(`${error.message} The call did not run.\n${schemaText(id, tool)}`, 2 * SMALLEST_BUDGET),
    );
  }
}

function toToolResult({ content, isError }: McpResult): ToolResult {
  const image = content
    .filter((block) => block.type === "image")
    .find(
      ({ data, mimeType }) =>
        /^image\/(png|jpeg|gif|webp)$/.test(mimeType) && Buffer.byteLength(data, "base64") <= MAX_IMAGE_BYTES,
    );
  const lines = content.map((block) =>
    block.type === "text" ? block.text : block === image ? "[Image]" : "[Image left out]",
  );
  return {
    text: lines.join("\n") || "[No output]",
    isError,
    image: image && { data: image.data, mimeType: image.mimeType },
  };
}
