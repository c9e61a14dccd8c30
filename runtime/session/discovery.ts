import type { Endpoint, ModelRef } from "../protocol/models.ts";
import { ProblemError, toProblem } from "../protocol/problems.ts";
import { isSameServer } from "../providers/address.ts";
import type { ServedModel } from "../providers/dialects/dialect.ts";
import { errorOf } from "../providers/faults.ts";
import { discoveryAddresses, onceLoaded, recognise, type Server } from "../providers/server.ts";
import { apiOf } from "../providers/vendor-models.ts";
import type { ModelAccess } from "./model-access.ts";

const DISCOVERY_TIMEOUT_MS = 3000;

interface Found {
  endpoint: Endpoint;
  server: Server;
}

/** The local servers that answer at their usual addresses, other than those `known`. No key is sent to any of them. */
export async function glanceAround(models: ModelAccess, known: readonly { url: string }[]): Promise<Found[]> {
  const unknown = discoveryAddresses().filter((url) => !known.some((each) => isSameServer(each.url, url)));
  const found = unknown.map(async (url) => {
    const endpoint = models.endpointAt(url);
    const access = models.accessTo(url, null, AbortSignal.timeout(DISCOVERY_TIMEOUT_MS));
    const server = await recognise(endpoint, access).catch((error: unknown) => {
      const listProblem = toProblem(error);
      return listProblem.code === "serverLoading" && { api: apiOf("openai-chat", url), models: [], listProblem };
    });
    return server ? [{ endpoint, server }] : [];
  });
  return (await Promise.all(found)).flat();
}

/** All of them. Where no model is ready and one is loading, it waits for that one. */
export function discover(models: ModelAccess): Promise<Found[]> {
  return onceLoaded(async () => {
    const found = await glanceAround(models, []);
    const problem = found.find(({ server }) => server.listProblem)?.server.listProblem;
    if (problem && found.every(({ server }) => server.models.length === 0)) throw errorOf({ problem });
    return found;
  });
}

/** The model to start with: one that runs on the server itself, can call tools and is already loaded, where there is one. */
export function firstChoice(servers: readonly { endpoint: Endpoint; models: readonly ServedModel[] }[]): ModelRef {
  const rank = ({ isRelayed, tools, contextWindow }: ServedModel): number =>
    (isRelayed ? 4 : 0) + (tools === false ? 2 : 0) + (contextWindow ? 0 : 1);
  const [best] = servers
    .flatMap(({ endpoint, models }) => models.map((model) => ({ url: endpoint.url, model })))
    .toSorted((a, b) => rank(a.model) - rank(b.model));
  if (best) return { url: best.url, id: best.model.id };
  throw servers[0]
    ? new ProblemError("noModelsOnServer", { url: servers[0].endpoint.url })
    : new ProblemError("noModel");
}
