import { Readable, Writable } from "node:stream";
import { client, methods, type NewSessionRequest, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";
import { execa } from "execa";
import { z } from "zod";
import { sessionKey } from "../../runtime/library/catalog.ts";
import { Endpoint } from "../../runtime/protocol/models.ts";
import type { ModeId } from "../../runtime/protocol/modes.ts";
import { type HeadlessWindow, openHeadlessWindow } from "../../tests/support/headless-window.ts";
import { type CommandLine, environmentOf, KOCHAB_CLI, kochabOptions, piArguments, runNode } from "./command-lines.ts";
import { MODEL, type Setting } from "./stage.ts";

/** An open session. */
export interface Agent {
  /** Gives the last text that the user was shown, once the agent is idle again. */
  send(prompt: string): Promise<string>;
  close(): Promise<void>;
}

export type OpenAgent = (setting: Setting) => Promise<Agent>;

export interface Compaction {
  reserveTokens: number;
  keepRecentTokens: number;
}

const PI_TIMEOUT_MS = 10 * 60_000;

const PiRecord = z.object({
  type: z.string(),
  success: z.boolean().optional(),
  data: z.object({ text: z.string().nullish() }).optional().catch(undefined),
});

export async function withAgent<Result>(
  open: OpenAgent,
  setting: Setting,
  use: (agent: Agent) => Promise<Result>,
): Promise<Result> {
  const agent = await open(setting);
  return use(agent).finally(() => agent.close());
}

/** A window that has chosen the server, and asks for no approvals. */
export async function openWindow(
  { scratch, url }: Pick<Setting, "scratch" | "url">,
  endpoint: Partial<Endpoint>,
  mode: ModeId = "codex",
): Promise<HeadlessWindow> {
  const window = await openHeadlessWindow(scratch);
  await window.saveEndpoint({ endpoint: Endpoint.parse({ url, ...endpoint }), key: null });
  await window.configure({ model: { url, id: MODEL }, approval: "full", mode });
  return window;
}

/** The user reads each answer for as long as pre-fill takes. */
export function agentOf(window: HeadlessWindow): Agent {
  return {
    async send(text) {
      await window.send({ text });
      await window.until(() => !window.state.prefilling);
      return window.items.findLast((item) => item.kind === "text")?.text ?? "";
    },
    close: window.close,
  };
}

export function kochab(mode: ModeId): OpenAgent {
  return async (setting) => agentOf(await openWindow(setting, { prefill: true }, mode));
}

function resuming({ sessionFile }: Setting): string[] {
  return sessionFile ? ["--continue"] : [];
}

/** Each prompt starts a process. */
export function oneShot(commandLine: CommandLine): OpenAgent {
  return async (setting) => ({
    async send(prompt) {
      const { stdout, stderr, exitCode } = await runNode(
        setting,
        [...commandLine(setting), ...resuming(setting)],
        {},
        prompt,
      );
      if (exitCode !== 0) throw new Error(`The command failed: ${stderr}`);
      return stdout;
    },
    close: async () => {},
  });
}

/** `kochab acp`, driven as an editor drives it. */
export async function editor(setting: Setting): Promise<Agent> {
  const { scratch, sessionFile } = setting;
  const child = execa(process.execPath, [KOCHAB_CLI, "acp", ...kochabOptions(setting)], {
    env: environmentOf(setting),
    extendEnv: false,
    buffer: { stdout: false },
  });
  let text = "";
  const { agent } = client({ name: "bench" })
    .onNotification("session/update", ({ params: { update } }) => {
      if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") text += update.content.text;
    })
    .connect(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream));
  await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION });
  const place: NewSessionRequest = { cwd: scratch.workspace, mcpServers: [] };
  const sessionId = sessionFile
    ? sessionKey(sessionFile)
    : (await agent.request(methods.agent.session.new, place)).sessionId;
  if (sessionFile) await agent.request("session/load", { ...place, sessionId });
  return {
    async send(prompt) {
      text = "";
      await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text: prompt }] });
      return text;
    },
    async close() {
      child.stdin.end();
      await child;
    },
  };
}

/** Over RPC. Pi's own client would hand it the user's whole environment, keys included. */
export function pi(compaction?: Compaction, onLine?: (line: string) => void): OpenAgent {
  return async (setting) => {
    const { workspace, root } = setting.scratch;
    const child = execa(
      process.execPath,
      [...piArguments(setting, { compaction }), ...resuming(setting), "--mode", "rpc"],
      {
        cwd: workspace,
        // Pi leaves the whole of each long output in the temporary folder.
        env: { ...environmentOf(setting), TMPDIR: root, TEMP: root },
        extendEnv: false,
        buffer: { stdout: false },
        timeout: PI_TIMEOUT_MS,
      },
    );
    const lines = child.iterable();

    async function ask(command: object, until: string): Promise<z.infer<typeof PiRecord>> {
      child.stdin.write(`${JSON.stringify(command)}\n`);
      while (true) {
        const { value: line, done } = await lines.next();
        if (done) throw new Error("Pi ended in mid-session");
        onLine?.(line);
        const record = PiRecord.parse(JSON.parse(line));
        if (record.success === false) throw new Error(`Pi refused a command: ${line}`);
        if (record.type === until) return record;
      }
    }

    await ask({ type: "get_state" }, "response");
    return {
      async send(message) {
        if (message === "/compact") await ask({ type: "compact" }, "response");
        else await ask({ type: "prompt", message }, "agent_settled");
        return (await ask({ type: "get_last_assistant_text" }, "response")).data?.text ?? "";
      },
      async close() {
        child.stdin.end();
        await Array.fromAsync(lines);
      },
    };
  };
}
