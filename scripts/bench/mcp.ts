import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { savedServers } from "../../runtime/mcp/store.ts";
import { openDatabase } from "../../runtime/storage/database.ts";
import { openHeadlessWindow } from "../../tests/support/headless-window.ts";
import { EVERYTHING, fixture } from "../../tests/support/mcp.ts";
import { printTable, type Target } from "./report.ts";
import { MODEL, withStage } from "./stage.ts";

const MAX_OFFER_TOKENS = 250;

type Price = Record<"tools" | "allSchemas" | "offer" | "oneSchema", number>;

function tokensOf(value: unknown): number {
  return encode(typeof value === "string" ? value : JSON.stringify(value)).length;
}

/** One turn in which the model looks up `tool`. The counts are of what the model server received. */
function priceOf(mcpServer: object, tool: string): Promise<Price> {
  const script = [{ calls: [{ name: "mcp_tool", args: { tool } }] }, { text: "Done." }];
  return withStage({ script }, async ({ scratch, server, url }) => {
    const window = await openHeadlessWindow(scratch);
    try {
      await window.configure({ model: { url, id: MODEL } });
      await window.pasteMcpServers({ json: JSON.stringify({ mcpServers: { server: mcpServer } }) });
      await window.until(() => window.state.mcp?.servers.every(({ status }) => status !== "starting"));
      await window.send({ text: `Look up ${tool}.` });
    } finally {
      await window.close();
    }
    const db = openDatabase(scratch.dataFolder);
    const tools = savedServers(db).flatMap((saved) => saved.tools);
    db.close();
    const request = server.requests[1];
    const schema = request?.messages.at(-1)?.text;
    if (!request || !schema?.includes("Schema of args")) throw new Error(`${tool} was not looked up: ${schema}`);
    return {
      tools: tools.length,
      allSchemas: tokensOf(tools),
      offer: tokensOf(request.tools.find(({ name }) => name === "mcp_tool")),
      oneSchema: tokensOf(schema),
    };
  });
}

export async function mcp(): Promise<Target[]> {
  const forty = await priceOf(fixture("forty"), "create_issue");
  const prices = { "a scripted issue tracker": forty, "MCP's reference server": await priceOf(EVERYTHING, "get-sum") };
  printTable(
    "MCP: tokens in each request",
    Object.entries(prices).map(([server, { tools, allSchemas, offer, oneSchema }]) => ({
      server,
      tools,
      "with every schema": allSchemas,
      "with mcp_tool": offer,
      "one schema, once looked up": oneSchema,
    })),
  );
  return [
    {
      wanted: `forty MCP tools in ≤ ${MAX_OFFER_TOKENS} tokens`,
      measured: String(forty.offer),
      met: forty.offer <= MAX_OFFER_TOKENS,
    },
  ];
}
