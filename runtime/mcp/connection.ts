import { pathToFileURL } from "node:url";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import type { McpLink, McpResult } from "../pi/mcp-client.ts";
import type { McpConfig } from "../protocol/mcp.ts";
import { describeProblem, type Problem, toProblem } from "../protocol/problems.ts";
import type { Fetch } from "../providers/network.ts";
import type { Site } from "../sandbox/site.ts";
import type { ToolRun } from "../tools/tool.ts";
import { unlessAborted } from "../tools/unless-aborted.ts";
import { prepareLaunch } from "./launch.ts";
import { fetchIn, targetIn } from "./sandboxed.ts";
import type { Secrets } from "./secrets.ts";
import { ListedTool } from "./store.ts";

export interface ConnectionOptions {
  config: McpConfig;
  workspace: string;
  /** The container whose session calls the server. */
  sandbox: Site | undefined;
  fetch: Fetch;
  secrets(): Promise<Secrets>;
  onTools(tools: ListedTool[]): void;
  onChange(): void;
}

const MAX_STDERR_CHARS = 1200;

/** One run of a server, from its start to its end. Whatever leaves it has had the secrets taken out. */
export class Connection {
  status: "starting" | "connected" | "failed" = "starting";
  problem: Problem | null = null;
  stderr = "";
  readonly workspace: string;
  readonly sandbox: Site | undefined;
  readonly #options: ConnectionOptions;
  readonly #started: Promise<void>;
  #link: McpLink | undefined;
  #closing: Promise<void> | undefined;
  #redact = (text: string): string => text;

  constructor(options: ConnectionOptions) {
    this.#options = options;
    this.workspace = options.workspace;
    this.sandbox = options.sandbox;
    this.#started = this.#start().catch((error) => this.#fail(error));
  }

  /** "expired" says that the call never ran, and needs a new connection. */
  async call(tool: string, args: Record<string, unknown>, run: ToolRun): Promise<McpResult | "expired"> {
    await unlessAborted(run.signal, this.#started);
    const link = this.#link;
    if (!link || this.status !== "connected") throw this.#failure();
    try {
      const onOutput = (text: string): void => run.onOutput(this.#redact(text));
      const { content, isError } = await link.call(tool, args, { signal: run.signal, onOutput });
      return {
        isError,
        content: content.map((block) => (block.type === "text" ? { ...block, text: this.#redact(block.text) } : block)),
      };
    } catch (error) {
      run.signal.throwIfAborted();
      this.#fail(error);
      if (link.isExpiry(error)) return "expired";
      throw this.#failure();
    }
  }

  close(): Promise<void> {
    // Set first, because closing the link reports back at once.
    this.#closing ??= Promise.resolve().then(() => this.#link?.close());
    return this.#closing;
  }

  async #start(): Promise<void> {
    const { config, workspace, sandbox, secrets, onChange } = this.#options;
    const { target, redact } =
      sandbox && config.target.type === "stdio"
        ? { target: await targetIn(sandbox, config.target, await secrets()), redact: this.#redact }
        : prepareLaunch(config.target, await secrets(), workspace);
    this.#redact = redact;
    const fetch = sandbox ? await fetchIn(sandbox) : this.#options.fetch;
    const { McpLink } = await import("../pi/mcp-client.ts");
    if (this.#closing) return;
    const link: McpLink = new McpLink({
      target,
      timeout: config.timeout,
      root: sandbox ? `file://${sandbox.folder}` : pathToFileURL(workspace).href,
      fetch,
      // Where this fails, the last list stands.
      onToolsChanged: () => void this.#list(link).catch(() => {}),
      onClose: (problem) => this.#end(problem),
    });
    this.#link = link;
    await link.connect();
    await this.#list(link);
    if (this.#closing) return;
    this.status = "connected";
    onChange();
  }

  async #list(link: McpLink): Promise<void> {
    const redacted = JSON.stringify(await link.listTools(), (_key, value: unknown) => this.#redactValue(value));
    this.#options.onTools(z.array(ListedTool).parse(JSON.parse(redacted)));
  }

  #redactValue<Value>(value: Value): Value | string {
    return typeof value === "string" ? this.#redact(value) : value;
  }

  #fail(error: unknown): void {
    this.#end(this.#link?.problemOf(error) ?? toProblem(error));
  }

  #end({ code, params }: Problem): void {
    if (this.#closing) return;
    const redacted = Object.entries(params).map(([key, value]) => [key, this.#redactValue(value)]);
    this.status = "failed";
    this.problem = { code, params: Object.fromEntries(redacted) };
    this.stderr = this.#redact(stripVTControlCharacters(this.#link?.stderr ?? ""))
      .trim()
      .slice(-MAX_STDERR_CHARS);
    void this.close();
    this.#options.onChange();
  }

  #failure(): Error {
    const cause = this.problem ? describeProblem(this.problem) : "The user stopped it.";
    return new Error(`The MCP server ${this.#options.config.name} gave no result. ${cause}\n${this.stderr}`.trim());
  }
}
