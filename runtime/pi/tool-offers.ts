import type { Tool as ToolDeclaration } from "@earendil-works/pi-ai";
import type { AgentSession } from "@earendil-works/pi-coding-agent";
import type { Offer, Tool } from "../tools/tool.ts";
import type { Resources } from "./resources.ts";

/** Which tools the model is offered, Kochab's and the extensions', always in one order. */
export class ToolOffers {
  readonly #session: AgentSession;
  readonly #own: readonly Tool[];
  readonly #resources: Resources;
  /** As of the last `choose`, for the tools that make one. */
  #offers = new Map<string, Offer | undefined>();

  constructor(session: AgentSession, own: readonly Tool[], resources: Resources) {
    this.#session = session;
    this.#own = own;
    this.#resources = resources;
  }

  /** Every tool that could be offered. */
  get all(): ToolDeclaration[] {
    return this.#names.flatMap((name) => {
      const tool = this.#session.getToolDefinition(name);
      return tool ? this.#declare(tool) : [];
    });
  }

  get chosen(): ToolDeclaration[] {
    return this.#session.agent.state.tools.map((tool) => this.#declare(tool));
  }

  choose(isWanted: (name: string) => boolean): void {
    this.#offers = new Map(this.#own.flatMap(({ name, offer }) => (offer ? [[name, offer()]] : [])));
    // Pi puts a tool that comes back at the end, and the order is part of the cached prefix.
    this.#session.setActiveToolsByName([]);
    this.#session.setActiveToolsByName(this.#names.filter((name) => isWanted(name) && this.#resources.allows(name)));
  }

  /** Without those that have nothing to offer. */
  get #names(): string[] {
    const names = new Set([...this.#own.map(({ name }) => name), ...this.#resources.toolNames]);
    return [...names].filter((name) => !this.#offers.has(name) || this.#offers.get(name) !== undefined);
  }

  #declare({ name, description, parameters }: ToolDeclaration): ToolDeclaration {
    return { name, description, parameters, ...this.#offers.get(name) };
  }
}
