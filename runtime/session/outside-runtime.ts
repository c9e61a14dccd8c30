import { hash } from "node:crypto";
import { basename } from "node:path";
import type { Agent } from "../protocol/agents.ts";
import { ProblemError } from "../protocol/problems.ts";
import { type OutsideRuntime as Runtime, runtimeName } from "../protocol/runtimes.ts";
import { AcpLink } from "../runtimes/acp-link.ts";
import { CommandLink } from "../runtimes/command-link.ts";
import { invocationOf } from "../runtimes/invocation.ts";
import type { Link } from "../runtimes/link.ts";
import { secretsOf } from "../runtimes/secrets.ts";
import { bookmarkToResume } from "./bookmarks.ts";
import { OutsideTurn } from "./outside-turn.ts";
import type { SessionParts } from "./parts.ts";
import type { TurnStart } from "./running-turn.ts";
import type { SessionOptions } from "./session.ts";

/** Runs a session's turns on an outside agent, whose process lasts from one turn to the next. */
export class OutsideRuntime {
  readonly #parts: SessionParts;
  readonly #options: SessionOptions;
  /** `setup` is all that it was started with. */
  #running: { link: Link; setup: string } | undefined;

  constructor(parts: SessionParts, options: SessionOptions) {
    this.#parts = parts;
    this.#options = options;
  }

  /** Throws where the agent cannot be started, or cannot take the prompt. */
  async prepare(agent: Agent, runtime: Runtime, start: TurnStart): Promise<OutsideTurn> {
    const { journal, workspace, persona } = this.#parts;
    const name = runtimeName(runtime);
    // A fork has another file, so it never writes to the history of its source.
    const key = hash("sha256", JSON.stringify([basename(journal.file), workspace, agent.id, name, persona.prompt]));
    const resume = start.branchOff ? undefined : bookmarkToResume(journal, key);
    const link = await this.#connect(agent, runtime, resume?.sessionId, start.signal);
    if (!link.takesImages && start.request?.content.some(({ type }) => type === "image")) {
      throw new ProblemError("runtimeNoImages", { name });
    }
    const bookmark = link.sessionId === resume?.sessionId ? resume : undefined;
    return new OutsideTurn({ ...start, parts: this.#parts, name, link, key, bookmark });
  }

  async close(): Promise<void> {
    const link = this.#running?.link;
    this.#running = undefined;
    await link?.close();
  }

  async #connect(agent: Agent, runtime: Runtime, resume: string | undefined, signal: AbortSignal): Promise<Link> {
    const { workspace, allowsServer } = this.#parts;
    const { models, mcp } = this.#options;
    const secrets = await secretsOf(models.keychain, agent.id);
    const servers = runtime.kind === "command" ? [] : await mcp.launches(workspace, allowsServer);
    const setup = JSON.stringify([runtime, secrets, servers]);
    const running = this.#running;
    if (running?.link.isOpen && running.link.sessionId === resume && running.setup === setup) return running.link;

    await this.close();
    const invocation = await invocationOf(runtime, secrets, workspace);
    if (runtime.kind === "command") return new CommandLink(invocation, runtime.prompt);
    const redact = (text: string): string =>
      servers.reduce((rest, server) => server.redact(rest), invocation.redact(text));
    const link = await AcpLink.open({ ...invocation, redact }, { model: runtime.model, servers, resume, signal });
    this.#running = { link, setup };
    return link;
  }
}
