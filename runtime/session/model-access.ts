import type { OAuthCredential } from "@earendil-works/pi-ai";
import { apiOfCatalogModel, catalogOf, describeCatalogModel } from "../pi/catalog.ts";
import { keyOfSignIn } from "../pi/sign-in.ts";
import type { Keychain } from "../protocol/host.ts";
import { Endpoint, MIN_CONTEXT_WINDOW, type ModelRef } from "../protocol/models.ts";
import { isLocal, isSameServer } from "../providers/address.ts";
import type { Connection } from "../providers/connection.ts";
import { describeModel, type ServedModel } from "../providers/dialects/dialect.ts";
import { errorOf, requireSendable, unknownModel } from "../providers/faults.ts";
import type { Fetch } from "../providers/network.ts";
import { Probe, type ServerAccess } from "../providers/probe.ts";
import { offeredLevels } from "../providers/reasoning.ts";
import { cloudPresetOf, glanceAtServer, onceLoaded, type Server, wishOf } from "../providers/server.ts";
import type { Db } from "../storage/database.ts";
import { learnedWindow, learnWindow, savedEndpoints } from "../storage/endpoints.ts";

/** For a server that names no window. A smaller one shows in its first refusal. */
const ASSUMED_WINDOW = 32_768;

interface Settled {
  window?: number;
  maxOutput?: number;
  /** A window that the server reports, and the smaller one that its refusal named. */
  correction?: { believed: number; actual: number };
}

/** Turns an address and a model's name into a connection: what the user declared, over what the server says, over Pi's catalogue. */
export class ModelAccess {
  readonly keychain: Keychain;
  readonly #db: Db;
  readonly #fetch: Fetch;
  readonly #overrides: Partial<Endpoint>;
  /** What a model's earlier connections settled on, until its endpoint is edited. Each local turn connects anew. */
  readonly #settled = new Map<string, Settled>();

  /** `overrides` hold for every endpoint, as the command line's options do. */
  constructor(db: Db, fetch: Fetch, keychain: Keychain, overrides: Partial<Endpoint> = {}) {
    this.#db = db;
    this.#fetch = fetch;
    this.keychain = keychain;
    this.#overrides = overrides;
  }

  /** An address that was never saved is an endpoint with nothing declared. */
  endpointAt(url: string): Endpoint {
    const saved = savedEndpoints(this.#db).find((endpoint) => isSameServer(endpoint.url, url));
    return Endpoint.parse({ ...(saved ?? cloudPresetOf(url)?.endpoint), ...this.#overrides, url });
  }

  async keyFor(url: string): Promise<string | null> {
    const credential = await this.keychain.read(url);
    if (credential?.type !== "oauth") return credential?.key ?? null;
    const { key, renewed } = await keyOfSignIn(url, credential satisfies OAuthCredential);
    if (renewed) await this.keychain.write(url, renewed);
    return key;
  }

  accessTo(url: string, key: string | null, signal: AbortSignal): ServerAccess {
    requireSendable(key, url);
    return { url, key, fetch: this.#fetch, signal };
  }

  /** A server's models with all that is known of each. */
  modelsOf(endpoint: Endpoint, server: Server): ServedModel[] {
    const catalog = new Map(catalogOf(endpoint.url).map((model) => [model.id, model]));
    return server.models.map((model) => describe(endpoint, model, catalog.get(model.id)));
  }

  /** `load` lets the server load the model, and waits for one that is loading. */
  async connect(ref: ModelRef, { signal, load }: { signal: AbortSignal; load: boolean }): Promise<Connection> {
    const endpoint = this.endpointAt(ref.url);
    const getKey = (): Promise<string | null> => this.keyFor(ref.url);
    const access = this.accessTo(ref.url, await getKey(), signal);
    const declaration = JSON.stringify([endpoint, ref.id]);
    const settled = this.#settled.get(declaration) ?? {};
    this.#settled.set(declaration, settled);
    // A model that was unloaded between turns, or reloaded by another program, gets the window that it had.
    const asked = { ...endpoint, contextWindow: endpoint.contextWindow ?? settled.window ?? null };
    const { api, dialect, models } = await (load ? loadModel : glanceAtServer)(asked, access, ref.id);

    const listed = models.find(({ id }) => id === ref.id);
    const knownModels = models.map(({ id }) => id);
    if (!listed && dialect) throw errorOf({ problem: unknownModel({ url: ref.url, model: ref.id, knownModels }) });
    const catalogModel = catalogOf(ref.url).find(({ id }) => id === ref.id);
    const model = describe(endpoint, listed ?? describeModel(ref.id), catalogModel);
    if (load) settled.window = listed?.contextWindow ?? undefined;
    if (settled.maxOutput) model.maxOutput = Math.min(settled.maxOutput, model.maxOutput ?? settled.maxOutput);
    const isAsPreset = api.protocol === cloudPresetOf(ref.url)?.endpoint.protocol;
    const believed = model.contextWindow ?? ASSUMED_WINDOW;
    if (settled.correction?.believed !== believed) settled.correction = undefined;
    const learned = settled.correction?.actual ?? learnedWindow(this.#db, ref, believed);

    const connection: Connection = {
      endpoint,
      api: (isAsPreset && catalogModel && apiOfCatalogModel(catalogModel)) || api,
      dialect,
      model,
      knownModels,
      catalogModel,
      prices: endpoint.prices ?? catalogModel?.cost ?? null,
      local: isLocal(ref.url),
      fetch: this.#fetch,
      getKey,
      contextWindow: learned ?? believed,
      windowAssumed: learned === undefined && model.contextWindow === null,
      needsReasoning: false,
      adoptWindow: (actual) => {
        Object.assign(connection, { contextWindow: actual, windowAssumed: false });
        if (actual < MIN_CONTEXT_WINDOW) return;
        // A server that tells its window may only have been restarted in mid-turn, so this is not stored for good.
        if (dialect && listed?.contextWindow) settled.correction = { believed, actual };
        else learnWindow(this.#db, ref, believed, actual);
      },
      adoptMaxOutput: (maxOutput) => {
        settled.maxOutput = model.maxOutput = maxOutput;
      },
    };
    return connection;
  }
}

function describe(endpoint: Endpoint, listed: ServedModel, inCatalog: Connection["catalogModel"]): ServedModel {
  const model = inCatalog ? describeCatalogModel(inCatalog) : listed;
  const windows = [endpoint.contextWindow, model.contextWindow].filter((window) => window !== null);
  return {
    ...model,
    contextWindow: windows.length > 0 ? Math.min(...windows) : null,
    maxOutput: endpoint.maxOutput ?? model.maxOutput,
    vision: endpoint.images ?? model.vision,
    thinking: endpoint.reasoning ?? model.thinking,
    levels: offeredLevels(model, endpoint),
  };
}

function loadModel(endpoint: Endpoint, access: ServerAccess, modelId: string): Promise<Server> {
  return onceLoaded(async () => {
    const server = await glanceAtServer(endpoint, access, modelId);
    const isUnloaded = server.models.some(({ id, contextWindow }) => id === modelId && contextWindow === null);
    if (!isUnloaded || !server.dialect?.load) return server;
    await server.dialect.load(new Probe(access), modelId, wishOf(endpoint, modelId));
    return glanceAtServer(endpoint, access, modelId);
  }, access.signal);
}
