import type { Agent } from "../protocol/agents.ts";
import { type Claim, claimAgent } from "../storage/agent-claims.ts";
import { savedAgent } from "../storage/agents.ts";
import type { Db } from "../storage/database.ts";

interface PersonaOptions extends Omit<Claim, "agent"> {
  db: Db;
  dataFolder: string;
  role: string | undefined;
  agentId(): string | null;
}

/** Who a session is: its agent, and its role in the task at hand. */
export class Persona {
  /** Follows the agent's own prompt, from the next turn on. */
  role: string | undefined;
  readonly #options: PersonaOptions;
  #claim: { id: string; end(): void } | undefined;

  constructor(options: PersonaOptions) {
    this.#options = options;
    this.role = options.role;
  }

  /** As it is saved now, so that an edit in any window reaches the next turn. */
  get agent(): Agent | undefined {
    const id = this.#options.agentId();
    return id === null ? undefined : savedAgent(this.#options.db, id);
  }

  /** Whether its turns run on an outside agent, which has its own model and context. */
  get isOutside(): boolean {
    return (this.agent?.runtime.kind ?? "builtin") !== "builtin";
  }

  /** Empty for a session with no agent and no role. */
  get prompt(): string {
    return [this.agent?.prompt, this.role].filter(Boolean).join("\n");
  }

  /** Keeps the session's present agent from being deleted. */
  claim(): void {
    const { dataFolder, file, workspace, agentId } = this.#options;
    const id = agentId();
    if (id === this.#claim?.id) return;
    this.release();
    if (id !== null) this.#claim = { id, end: claimAgent(dataFolder, { agent: id, file, workspace }) };
  }

  release(): void {
    this.#claim?.end();
    this.#claim = undefined;
  }
}
