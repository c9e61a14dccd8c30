import {
  type Api,
  type AssistantMessage,
  type AssistantMessageEventStream,
  createAssistantMessageEventStream,
  InMemoryCredentialStore,
  type Model,
  type Tool as ToolDeclaration,
} from "@earendil-works/pi-ai";
import {
  type AgentSession,
  createAgentSession,
  ModelRuntime,
  type SessionManager,
} from "@earendil-works/pi-coding-agent";
import type { History, HistoryMessage } from "../context/history.ts";
import { toProblem } from "../protocol/problems.ts";
import type { Trust } from "../protocol/state.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import { Draft } from "./draft.ts";
import { type AgentMessage, projectFromLastSummary, toHistory } from "./history.ts";
import { AgentInput } from "./input.ts";
import { nominalModel, nominalProvider } from "./nominal-model.ts";
import { failed } from "./reply.ts";
import type { Resources } from "./resources.ts";
import { gateExtension, toolDefinition } from "./tool-hooks.ts";
import { ToolOffers } from "./tool-offers.ts";
import { settingsFor } from "./trust.ts";
import type { RequestHooks } from "./wire.ts";

export interface ToolUse {
  id: string;
  name: string;
  args: Record<string, unknown>;
  signal: AbortSignal;
}

/** What Kochab decides in Pi's loop. */
export interface LoopHooks {
  reply(draft: Draft, signal: AbortSignal, hooks: RequestHooks): Promise<AssistantMessage>;
  /** The reason to refuse a call, if any. */
  gate(use: ToolUse): Promise<string | undefined>;
  run(tool: Tool, use: ToolUse): Promise<ToolResult>;
  /** A shorter text for an extension's result that is too large. */
  bound(text: string): string | undefined;
  /** After a reply and its tools: `undefined` lets the loop decide. */
  afterStep(reply: AssistantMessage): "continue" | "end" | undefined;
}

export interface AgentOptions {
  manager: SessionManager;
  tools: readonly Tool[];
  trust: Trust;
  resources: Resources;
  /** The folder that the model is told it works in, where that is not the session's. */
  folder?: string | undefined;
  systemPrompt(): string;
  allowsSkill(name: string): boolean;
  /** The hooks of the turn that is running. */
  turn(): LoopHooks;
  onChange(): void;
}

/** Pi's agent loop on one session, with Kochab's requests, tools and gate in it. */
export class PiAgent {
  /** The reply that is streaming. */
  draft: Draft | undefined;
  readonly input: AgentInput;
  readonly tools: ToolOffers;
  readonly #session: AgentSession;
  readonly #folder: string | undefined;
  readonly #throughExtensions: (messages: AgentMessage[]) => Promise<AgentMessage[]>;

  static async open(options: AgentOptions): Promise<PiAgent> {
    // Otherwise Pi would install missing packages and fetch catalogues, unasked.
    process.env.PI_OFFLINE = "1";
    const { manager, tools, resources, systemPrompt, allowsSkill } = options;
    projectFromLastSummary(manager);
    const settingsManager = settingsFor(manager.getCwd(), options.trust);
    const credentials = new InMemoryCredentialStore();
    const modelRuntime = await ModelRuntime.create({ credentials, modelsPath: null, refreshOnCreate: false });
    modelRuntime.registerNativeProvider(nominalProvider(resources.modelApi));
    const extensionFactories = [gateExtension(tools, options.turn)];
    const { session } = await createAgentSession({
      sessionManager: manager,
      settingsManager,
      modelRuntime,
      model: nominalModel(),
      resourceLoader: await resources.load({
        cwd: manager.getCwd(),
        settingsManager,
        systemPrompt,
        allowsSkill,
        extensionFactories,
      }),
      noTools: "builtin",
      customTools: tools.map((tool) => toolDefinition(tool, options.turn)),
    });
    resources.attach(session);
    return new PiAgent(session, options);
  }

  private constructor(session: AgentSession, { tools, folder, resources, turn, onChange }: AgentOptions) {
    this.#session = session;
    this.input = new AgentInput(session);
    this.tools = new ToolOffers(session, tools, resources);
    this.#folder = folder;
    const { agent } = session;
    const { finishTurn, missingToolError, transformContext } = agent;

    // Making room changes the history, so extensions see it afterwards, in `historyToSend`.
    this.#throughExtensions = async (messages) => (await transformContext?.(messages)) ?? messages;
    agent.transformContext = undefined;
    // In order, so that a test runs after the edit before it, and one approval waits at a time.
    agent.toolExecution = "sequential";
    agent.missingToolError = (call) => call.argumentsError ?? missingToolError?.(call);
    agent.streamFunction = (model, _context, options) => this.#stream(model, turn(), options ?? {});
    agent.finishTurn = async (step, signal) => {
      const decision = await finishTurn?.(step, signal);
      const action = signal?.aborted ? "end" : turn().afterStep(step.message);
      return action ? { action } : (decision ?? undefined);
    };
    session.subscribe(({ type }) => {
      if (type === "message_end") this.draft = undefined;
      if (type !== "message_update") onChange();
    });
  }

  #stream(
    model: Model<Api>,
    turn: LoopHooks,
    options: RequestHooks & { signal?: AbortSignal },
  ): AssistantMessageEventStream {
    const { signal = new AbortController().signal, onPayload, onResponse, sessionId } = options;
    const isWatched = this.#isWatched("provider_stream_event");
    const hooks = {
      onPayload,
      onResponse,
      sessionId,
      onProviderStreamEvent: isWatched ? options.onProviderStreamEvent : undefined,
    };
    const events = createAssistantMessageEventStream();
    const draft = new Draft(model, this.#isWatched("message_update") ? (event) => events.push(event) : undefined);
    this.draft = draft;
    events.push({ type: "start", partial: draft.message });
    void turn
      .reply(draft, signal, hooks)
      .catch((error: unknown): AssistantMessage => {
        const nothing = { ...draft.message, content: [] };
        return signal.aborted ? { ...nothing, stopReason: "aborted" } : failed(nothing, toProblem(error));
      })
      .then((message) => {
        const reason = message.stopReason;
        if (reason === "error" || reason === "aborted") events.push({ type: "error", reason, error: message });
        else events.push({ type: "done", reason: reason === "pending" ? "stop" : reason, message });
      });
    return events;
  }

  /** Pi does work for each of these events, which is wasted unless an extension listens. */
  #isWatched(event: "message_update" | "provider_stream_event" | "context" | "context_with_system"): boolean {
    return this.#session.extensionRunner.hasHandlers(event);
  }

  /** The system prompt and the tools of the next request. */
  get frame(): { system: string; tools: ToolDeclaration[] } {
    const own = `<cwd>\n${this.#session.sessionManager.getCwd().replaceAll("\\", "/")}\n</cwd>`;
    const system = this.#session.systemPrompt.replace(own, () =>
      this.#folder ? `<cwd>\n${this.#folder}\n</cwd>` : own,
    );
    return { system, tools: this.tools.chosen };
  }

  get skillFolders(): string[] {
    return this.#session.resourceLoader.getSkills().skills.map(({ baseDir }) => baseDir);
  }

  /** Also reads the system prompt again. */
  configure(modelId: string, isOffered: (toolName: string) => boolean): void {
    this.#session.agent.state.model = nominalModel(modelId);
    this.tools.choose(isOffered);
  }

  /** The messages since the last summary, each with the id of its entry in the session. */
  history(): { id: string; message: HistoryMessage }[] {
    return this.#session.sessionManager
      .buildSessionProjection()
      .entries.flatMap(({ sourceEntry: { id }, messages }) =>
        messages.flatMap(toHistory).map((message) => ({ id, message })),
      );
  }

  /** The history as extensions want it sent; `undefined` when none of them looks at it. */
  async historyToSend(): Promise<History | undefined> {
    if (!this.#isWatched("context") && !this.#isWatched("context_with_system")) return undefined;
    const { messages } = this.#session.sessionManager.buildSessionProjection();
    return (await this.#throughExtensions(messages)).flatMap(toHistory);
  }

  abort(): Promise<void> {
    return this.#session.abort();
  }

  /** After the session's branch was changed from outside the loop. */
  refresh(): void {
    this.#session.refreshContext();
  }

  async dispose(): Promise<void> {
    await this.#session.extensionRunner.emit({ type: "session_shutdown", reason: "quit" });
    this.#session.dispose();
    await this.#session.modelRuntime.dispose();
  }
}
