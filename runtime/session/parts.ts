import { basename, join } from "node:path";
import type { SessionManager } from "@earendil-works/pi-coding-agent";
import { Checkpoints } from "../checkpoints/checkpoints.ts";
import { systemPromptFor } from "../context/system-prompt.ts";
import type { McpServers } from "../mcp/servers.ts";
import { mcpTool } from "../mcp/tool.ts";
import { type LoopHooks, PiAgent } from "../pi/agent.ts";
import { Resources } from "../pi/resources.ts";
import { openSessionFile } from "../pi/session-file.ts";
import { trustOf } from "../pi/trust.ts";
import { DisabledResources } from "../protocol/resources.ts";
import { ShellChoice } from "../protocol/shells.ts";
import type { Trust } from "../protocol/state.ts";
import { openTarget, type SessionTarget } from "../sandbox/session-target.ts";
import { projectTargetKey } from "../sandbox/store.ts";
import type { Db } from "../storage/database.ts";
import { type Ledger, ledgerOf } from "../storage/ledger.ts";
import { SessionLock } from "../storage/session-lock.ts";
import { readSetting } from "../storage/settings.ts";
import type { Approver } from "../tools/approval-gate.ts";
import { createTools } from "../tools/index.ts";
import { SavedOutputs } from "../tools/saved-outputs.ts";
import type { BackgroundJobs } from "../tools/shell/background-jobs.ts";
import type { Tool } from "../tools/tool.ts";
import { Activity } from "./activity.ts";
import { ChangeRecorder } from "./change-recorder.ts";
import { Gate, rulesIn } from "./gate.ts";
import { Journal } from "./journal.ts";
import { followIfMoved } from "./moved-project.ts";
import { Persona } from "./persona.ts";
import { Requests } from "./requests.ts";
import { Rewinder } from "./rewind.ts";
import type { SessionOptions } from "./session.ts";
import { SettingsKeeper } from "./settings-keeper.ts";
import { Turn } from "./turn.ts";

/** What a window or the command line lends to its sessions. */
export interface Surroundings {
  dataFolder: string;
  db: Db;
  jobs: BackgroundJobs;
  mcp: McpServers;
  /** The MCP servers that the session may use. All of them by default. */
  mcpNames?: readonly string[];
  /** Offered after Kochab's own. */
  tools?: readonly Tool[];
  /** The session's role in one task, which follows its agent's prompt. */
  role?: string;
  /** Whose target the tools work on, such as a teammate's. The project's by default. */
  targetKey?: string | undefined;
  approve: Approver;
  onChange(): void;
}

/** What lasts as long as a session is open. */
export interface SessionParts {
  workspace: string;
  target: SessionTarget;
  trust: Trust;
  settings: SettingsKeeper;
  activity: Activity;
  agent: PiAgent;
  persona: Persona;
  resources: Resources;
  journal: Journal;
  ledger: Ledger;
  requests: Requests;
  outputs: SavedOutputs;
  seenFiles: Map<string, string>;
  gate: Gate;
  recorder: ChangeRecorder;
  rewinder: Rewinder;
  /** Whether the session may use an MCP server. */
  allowsServer(name: string): boolean;
  /** Becomes the session's one writer, or throws. A new session needs no lock until its first prompt. */
  lock(): void;
  close(): Promise<void>;
}

export async function openParts(options: SessionOptions): Promise<SessionParts> {
  const lock = new SessionLock(options.dataFolder);
  try {
    const manager = openSessionFile(options.source, (file) => lock.take(file));
    return await assemble(manager, lock, options);
  } catch (error) {
    lock.release();
    throw error;
  }
}

/** No list leaves nothing out. */
function isAmong(names: readonly string[] | null | undefined, name: string): boolean {
  return names?.includes(name) ?? true;
}

async function assemble(manager: SessionManager, lock: SessionLock, options: SessionOptions): Promise<SessionParts> {
  const { dataFolder, db, jobs, role, approve, onChange } = options;
  const workspace = manager.getCwd();
  const trust = trustOf(workspace);
  const journal = new Journal(manager);
  const name = basename(journal.file, ".jsonl");
  const ledger = ledgerOf(db, workspace, name);
  const settings = new SettingsKeeper(options.settings(journal.settings), journal, onChange);
  const activity = new Activity(onChange);
  const persona = new Persona({
    db,
    dataFolder,
    workspace,
    file: journal.file,
    role,
    agentId: () => settings.current.agent,
  });

  followIfMoved(db, workspace);
  const target = await openTarget(db, options.targetKey ?? projectTargetKey(workspace));
  const { site } = target;
  const sandbox = site?.isContained ? site : undefined;
  const outputs = new SavedOutputs(join(dataFolder, "outputs", name));
  const shell = readSetting(db, "shell", ShellChoice);
  const seenFiles = new Map<string, string>();
  const tools = createTools({
    workspace,
    remote: site,
    outputs,
    shell,
    jobs,
    seenFiles,
    rules: () => rulesIn(db, workspace),
    readableRoots: (): string[] => agent.skillFolders,
  });
  const allowsServer = (server: string): boolean =>
    isAmong(options.mcpNames, server) && isAmong(persona.agent?.mcpServers, server);
  tools.push(mcpTool(options.mcp, { workspace, sandbox, outputs, allows: allowsServer }), ...(options.tools ?? []));
  const checkpoints = new Checkpoints({ workspace, dataFolder });
  const recorder = new ChangeRecorder(checkpoints, journal, workspace, jobs);
  const turn = (): LoopHooks => {
    if (activity.turn instanceof Turn) return activity.turn;
    throw new Error("An extension started a turn, and Kochab runs only the user's");
  };

  await recorder.recover();
  const systemPrompt = (): string => systemPromptFor(settings.current, persona.prompt);
  const allowsSkill = (skill: string): boolean => isAmong(persona.agent?.skills, skill);
  const resources = new Resources(() => readSetting(db, "disabledResources", DisabledResources) ?? []);
  const agent = await PiAgent.open({
    folder: site?.folder,
    resources,
    manager,
    tools,
    trust,
    systemPrompt,
    allowsSkill,
    turn,
    onChange,
  });
  persona.claim();

  return {
    workspace,
    target,
    trust,
    settings,
    activity,
    agent,
    persona,
    resources,
    journal,
    outputs,
    seenFiles,
    recorder,
    ledger,
    requests: new Requests(journal, ledger, onChange),
    gate: new Gate({ workspace, db, tools, recorder, approve, mode: () => settings.current.approval }),
    rewinder: new Rewinder(checkpoints, journal),
    allowsServer,
    lock: () => lock.take(journal.file),
    async close() {
      await Promise.all([agent.dispose(), checkpoints.close(), target.close()]);
      persona.release();
      lock.release();
    },
  };
}
