import { basename } from "node:path";
import {
  McpAuthRequiredError,
  McpClient,
  McpConnectionClosedError,
  McpError,
  McpSessionExpiredError,
  McpTimeoutError,
  STATELESS_PROTOCOL_VERSION,
  StdioTransport,
  StreamableHttpTransport,
  toLlmContent,
} from "@earendil-works/pi-mcp";
import type { McpTarget } from "../protocol/mcp.ts";
import { messageOf, type Problem, ProblemError } from "../protocol/problems.ts";
import type { Fetch } from "../providers/network.ts";
import { windowsKernel } from "../tools/shell/windows.ts";
import type { ToolRun } from "../tools/tool.ts";
import { repeatsAll } from "./mcp-structured.ts";

interface LinkOptions {
  target: McpTarget;
  timeout: number;
  /** The project, as a `file:` address. */
  root: string;
  fetch: Fetch;
  onToolsChanged(): void;
  onClose(problem: Problem): void;
}

export interface McpResult {
  content: ReturnType<typeof toLlmContent>;
  isError: boolean;
}

const EXIT_GRACE_MS = 1000;
const TOO_LARGE = /\bMCP (stdio message|JSON response|SSE event) exceeds/;

/** In a job object, Windows ends what a `.cmd` shim started, even when the worker is killed. */
class ConfinedStdio extends StdioTransport {
  #endJob: (() => void) | undefined;

  override async start(): Promise<void> {
    const kernel = process.platform === "win32" ? await windowsKernel() : undefined;
    const started = super.start();
    if (kernel && this.pid !== undefined) this.#endJob = kernel.confine(this.pid);
    this.onClose(() => this.#end());
    await started;
  }

  /** Pi relies on taskkill, and waits for ever where that is blocked or fails. */
  override async close(): Promise<void> {
    const timer = setTimeout(() => this.#end(), EXIT_GRACE_MS);
    await super.close();
    clearTimeout(timer);
  }

  #end(): void {
    this.#endJob?.();
    this.#endJob = undefined;
  }
}

function codeOf(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

function httpTransport(address: string, headers: Record<string, string>, fetch: Fetch): StreamableHttpTransport {
  const url = new URL(address);
  // `fetch` refuses a login in the address.
  const login = url.username && Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString("base64");
  url.username = url.password = "";
  return new StreamableHttpTransport({
    url,
    fetch,
    headers: { ...(login && { Authorization: `Basic ${login}` }), ...headers },
  });
}

/** One connection to an MCP server, on Pi's client. */
export class McpLink {
  readonly #options: LinkOptions;
  readonly #client: McpClient;
  readonly #transport: StdioTransport | StreamableHttpTransport;
  /** On Windows, this is known only after cmd.exe has started and given up. */
  #isMissing = false;
  #wasFlooded = false;

  constructor(options: LinkOptions) {
    const { target, timeout, root, fetch } = options;
    this.#options = options;
    this.#transport =
      target.type === "stdio" ? new ConfinedStdio(target) : httpTransport(target.url, target.headers, fetch);
    this.#client = new McpClient({
      name: "Kochab",
      version: "1",
      requestTimeoutMs: timeout * 1000,
      roots: [{ uri: root, name: decodeURIComponent(basename(root)) }],
    });
  }

  get stderr(): string {
    return this.#transport instanceof StdioTransport ? this.#transport.stderr : "";
  }

  async connect(): Promise<void> {
    const client = this.#client;
    client.onNotification("notifications/tools/list_changed", this.#options.onToolsChanged);
    client.onError((error) => {
      this.#isMissing ||= codeOf(error) === "ENOENT";
      // Pi drops such a message, and would leave its call to time out.
      this.#wasFlooded ||= TOO_LARGE.test(error.message);
      if (this.#wasFlooded) void this.close();
    });
    await client.connect(this.#transport);
    client.onClose(() => this.#options.onClose(this.problemOf(new McpConnectionClosedError())));
    if (client.protocolVersion === STATELESS_PROTOCOL_VERSION && client.serverCapabilities?.tools?.listChanged) {
      (await client.listen({ toolsListChanged: true })).closed.catch(() => {});
    }
  }

  async listTools(): Promise<unknown[]> {
    return this.#client.serverCapabilities?.tools ? this.#client.listTools() : [];
  }

  /** Throws only where no answer came. */
  async call(name: string, args: Record<string, unknown>, run: Omit<ToolRun, "maxTokens">): Promise<McpResult> {
    try {
      const result = await this.#client.callTool(name, args, {
        signal: run.signal,
        onProgress: ({ message, progress, total }) => run.onOutput(message ?? `${progress}${total ? `/${total}` : ""}`),
      });
      const { content = [], structuredContent: data } = result;
      const addsData = data !== undefined && (content.length === 0 || !repeatsAll(content, data));
      const whole = addsData ? [...content, { type: "text" as const, text: JSON.stringify(data) }] : content;
      return { content: toLlmContent({ content: whole }), isError: result.isError === true };
    } catch (error) {
      if (!(error instanceof McpError) || TOO_LARGE.test(error.message)) throw error;
      return { content: [{ type: "text", text: `MCP error ${error.code}: ${error.message}` }], isError: true };
    }
  }

  /** The server has forgotten this connection, so it did not run the call. */
  isExpiry(error: unknown): boolean {
    return error instanceof McpSessionExpiredError;
  }

  problemOf(error: unknown): Problem {
    const { target, timeout } = this.#options;
    const code = codeOf(error);
    if (error instanceof ProblemError) return error.problem;
    if (this.#wasFlooded || TOO_LARGE.test(messageOf(error))) return { code: "mcpTooLarge", params: {} };
    if (error instanceof McpTimeoutError) return { code: "mcpTimeout", params: { seconds: timeout } };
    if (error instanceof McpAuthRequiredError) return { code: "mcpUnauthorized", params: {} };
    if (target.type === "stdio") {
      if (code === "ENOENT" || this.#isMissing) return { code: "mcpNoCommand", params: { command: target.command } };
      if (error instanceof McpConnectionClosedError || code === "EPIPE") return { code: "mcpExited", params: {} };
    }
    const cause = error instanceof Error && error.cause ? error.cause : error;
    return { code: "mcpFailed", params: { detail: messageOf(cause) || String(code) } };
  }

  async close(): Promise<void> {
    await this.#client.close().catch(() => {});
  }
}
