import type { RigOptions } from "../rig.ts";
import type { ProtocolName, Reply } from "./types.ts";

/** For each protocol, a server that speaks it and an endpoint that asks for it. */
export const SETUPS = {
  "openai-chat": { flavour: "llamacpp" },
  "openai-responses": { flavour: "openai", endpoint: { protocol: "openai-responses", images: true } },
  anthropic: { flavour: "anthropic" },
  google: { flavour: "google", endpoint: { images: true } },
  ollama: { flavour: "ollama" },
} satisfies Record<ProtocolName, RigOptions>;

export const PROTOCOLS = Object.keys(SETUPS) as ProtocolName[];

export function readCall(path: string): NonNullable<Reply["calls"]>[number] {
  return { name: "read", args: { path } };
}
