import { setTimeout as sleep } from "node:timers/promises";
import type { Endpoint } from "../protocol/models.ts";
import { PRESETS, type Preset } from "../protocol/presets.ts";
import { type Problem, ProblemError, toProblem } from "../protocol/problems.ts";
import { normaliseAddress } from "./address.ts";
import type { Dialect, ServedModel, Wish } from "./dialects/dialect.ts";
import { DIALECTS } from "./dialects/index.ts";
import { Probe, type ServerAccess } from "./probe.ts";
import { type Api, apiOf, listVendorModels } from "./vendor-models.ts";

/** What is behind an address. */
export interface Server {
  api: Api;
  /** Undefined for a host that is none of the known local servers. */
  dialect?: Dialect;
  models: ServedModel[];
  /** Why its models could not be listed. Some hosts have no list and still chat. */
  listProblem?: Problem;
}

const LOADING_POLL_MS = 1000;

export function cloudPresetOf(url: string): Preset | undefined {
  return PRESETS.find(({ endpoint, homepage }) => !homepage && endpoint.url === url);
}

/** The addresses to look for servers at. `KOCHAB_DISCOVERY` replaces them with a comma-separated list. */
export function discoveryAddresses(): string[] {
  const usual = DIALECTS.flatMap(({ ports }) => ports.map((port) => `http://localhost:${port}`));
  return process.env.KOCHAB_DISCOVERY?.split(",").filter(Boolean).map(normaliseAddress) ?? usual;
}

export function wishOf({ contextWindow, protocol }: Endpoint, modelId?: string): Wish {
  return { modelId, contextWindow, protocol };
}

/** One of the known local servers, told by the shape of its replies. */
export async function recognise(
  endpoint: Endpoint,
  access: ServerAccess,
  modelId?: string,
): Promise<Server | undefined> {
  const probe = new Probe(access);
  const lists = await Promise.allSettled(DIALECTS.map((dialect) => dialect.list(probe, wishOf(endpoint, modelId))));
  for (const [index, dialect] of DIALECTS.entries()) {
    const list = lists[index];
    if (list?.status !== "fulfilled" || !list.value) continue;
    const protocol = endpoint.protocol === "auto" ? dialect.protocol : endpoint.protocol;
    return { api: apiOf(protocol, endpoint.url), dialect, models: list.value };
  }
  // A gateway may redirect paths that it does not know and still serve the standard ones.
  const failure = lists.find((list) => list.status === "rejected" && toProblem(list.reason).code !== "redirected");
  if (failure?.status === "rejected") throw failure.reason;
  return undefined;
}

/** The likeliest first. */
function candidateApis({ url, protocol }: Endpoint): [Api, ...Api[]] {
  const chosen = protocol === "auto" ? cloudPresetOf(url)?.endpoint.protocol : protocol;
  if (chosen && chosen !== "auto") return [apiOf(chosen, url)];
  return [
    apiOf("openai-chat", url),
    { protocol: "openai-chat", baseUrl: url },
    apiOf("anthropic", url),
    apiOf("google", url),
  ];
}

/** Throws where nothing can be asked of the address at all, as while it loads its model. */
export async function glanceAtServer(endpoint: Endpoint, access: ServerAccess, modelId?: string): Promise<Server> {
  const known = cloudPresetOf(endpoint.url) ? undefined : await recognise(endpoint, access, modelId);
  if (known) return known;
  if (endpoint.protocol === "ollama")
    throw new ProblemError("wrongAddress", { url: endpoint.url, detail: "not Ollama" });

  const candidates = candidateApis(endpoint);
  const problems: Problem[] = [];
  for (const api of candidates) {
    try {
      return { api, models: await listVendorModels(api, access) };
    } catch (error) {
      if (["serverDown", "badCertificate"].includes(toProblem(error).code)) throw error;
      problems.push(toProblem(error));
    }
  }
  const listProblem = problems.find(({ code }) => code !== "wrongAddress") ?? problems[0];
  return { api: candidates[0], models: [], listProblem };
}

/** Asks again for as long as the server says that it is loading. */
export async function onceLoaded<Answer>(ask: () => Promise<Answer>, signal?: AbortSignal): Promise<Answer> {
  while (true) {
    try {
      return await ask();
    } catch (error) {
      if (toProblem(error).code !== "serverLoading") throw error;
      await sleep(LOADING_POLL_MS, undefined, { signal }).catch(() => Promise.reject(error));
    }
  }
}

export function inspectServer(endpoint: Endpoint, access: ServerAccess): Promise<Server> {
  return onceLoaded(() => glanceAtServer(endpoint, access), access.signal);
}
