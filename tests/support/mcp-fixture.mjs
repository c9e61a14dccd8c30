// A stdio MCP server for what the reference server cannot show: forty tools in pages, list changes and faults.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const text = (description) => ({ type: "string", description });
const tracker = ["issue", "pull_request", "comment", "branch", "release", "label", "milestone", "workflow_run"].flatMap(
  (thing) =>
    ["get", "list", "create", "update", "delete"].map((verb) => ({
      name: `${verb}_${thing}`,
      description: `Use this to ${verb} a ${thing} in a repository. The caller needs access to the repository, and the answer holds the full record as JSON, with its author, dates and links.`,
      inputSchema: {
        type: "object",
        properties: {
          owner: text("The account that owns the repository, a user or an organisation"),
          repo: text("The name of the repository, without its owner"),
          number: { type: "integer", description: `The number of the ${thing}, as shown in its address` },
          title: text("A short title of at most 256 characters"),
          state: { type: "string", enum: ["open", "closed", "all"], description: "Which state to match or set" },
          page: { type: "integer", minimum: 1, description: "The page of results to return, from 1" },
        },
        required: ["owner", "repo"],
      },
    })),
);

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const plain = (name) => ({ name, inputSchema: { type: "object" } });
const actions = {
  argv: () => JSON.stringify(process.argv.slice(2)),
  save: ({ path }) => writeFileSync(path, "from the server") ?? "Saved.",
  flood: ({ megabytes }) => (megabytes ? "x".repeat(megabytes * 2 ** 20) : JSON.stringify(tracker, null, 2)),
  grow: () => tools.push(plain("fresh")) && (send({ method: "notifications/tools/list_changed" }) ?? "Grown."),
  mirror: ({ result }) => result,
  hang: () => undefined,
  die: () => process.stderr.write(`Bad token ${process.env.API_TOKEN}`, () => process.exit(1)) && undefined,
  // Like `npx`, it leaves the work to a child. Neither ends when stdin closes.
  pids: () =>
    `${process.pid} ${spawn(process.execPath, ["-e", "setTimeout(() => {}, 60000)"], { stdio: "ignore" }).pid}`,
};
const tools = process.argv[2] === "forty" ? tracker : Object.keys(actions).map(plain);

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "fixture", version: "1" },
  }),
  "tools/list": ({ cursor = "0" } = {}) => {
    const end = Number(cursor) + 15;
    return { tools: tools.slice(Number(cursor), end), nextCursor: end < tools.length ? String(end) : undefined };
  },
  "tools/call": ({ name, arguments: args }) => {
    const answer = (actions[name] ?? JSON.stringify)(args);
    return typeof answer === "string" ? { content: [{ type: "text", text: answer }] } : answer;
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = process.argv[2] !== "mute" && methods[method]?.(params);
  if (result) send({ id, result });
}
