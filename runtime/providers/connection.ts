import type { Model, Api as PiApi } from "@earendil-works/pi-ai";
import type { Endpoint, Prices } from "../protocol/models.ts";
import type { Dialect, ServedModel } from "./dialects/dialect.ts";
import type { Fetch } from "./network.ts";
import { cloudPresetOf } from "./server.ts";
import type { Api } from "./vendor-models.ts";

/** Everything that a request needs to know of its model and server. */
export interface Connection {
  endpoint: Endpoint;
  api: Api;
  dialect: Dialect | undefined;
  model: ServedModel;
  knownModels: readonly string[];
  /** Pi's own description, where its catalogue has the model. */
  catalogModel: Model<PiApi> | undefined;
  prices: Prices | null;
  local: boolean;
  fetch: Fetch;
  /** Asked for each request, since a sign-in's token expires. */
  getKey(): Promise<string | null>;

  /** The true window. */
  contextWindow: number;
  windowAssumed: boolean;
  /** Takes, and remembers, the window that the server named in a refusal. */
  adoptWindow(contextWindow: number): void;
  /** The same for the longest answer that it allows. */
  adoptMaxOutput(maxOutput: number): void;
  /** Set once the server has asked for `reasoning_content` on earlier replies. */
  needsReasoning: boolean;
}

/** The name under which a session records who answered. */
export function providerOf({ endpoint }: Connection): string {
  return cloudPresetOf(endpoint.url)?.catalog ?? endpoint.url;
}
