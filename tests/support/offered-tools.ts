import type { OfferedTool } from "../../runtime/providers/repair/types.ts";

/** A tool whose arguments are given as `name: type`, with "?" after an optional name. */
export function offeredTool(name: string, types: Record<string, string>): OfferedTool {
  const properties = Object.entries(types).map(([key, type]) => [key.replace("?", ""), { type }]);
  const required = Object.keys(types).filter((key) => !key.endsWith("?"));
  return { name, parameters: { type: "object", properties: Object.fromEntries(properties), required } };
}

export const OFFERED_TOOLS = [
  offeredTool("read", { path: "string", "offset?": "integer", "limit?": "integer" }),
  offeredTool("edit", { path: "string", oldText: "string", newText: "string" }),
  offeredTool("write", { path: "string", content: "string" }),
  offeredTool("grep", { pattern: "string", "path?": "string", "glob?": "string", "ignoreCase?": "boolean" }),
  offeredTool("find", { pattern: "string", "path?": "string" }),
  offeredTool("ls", { "path?": "string" }),
  offeredTool("bash", { command: "string", "timeout?": "number" }),
];
