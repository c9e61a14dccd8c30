import { signIn } from "../pi/sign-in.ts";
import type { CommandInput, CommandOutput } from "../protocol/commands.ts";
import type { Credential, Keychain } from "../protocol/host.ts";
import type { Endpoint, PullProgress, ServerStatus } from "../protocol/models.ts";
import { type Problem, refusalOf, toProblem } from "../protocol/problems.ts";
import { normaliseAddress } from "../providers/address.ts";
import { requireSendable } from "../providers/faults.ts";
import { pullModel } from "../providers/ollama-client.ts";
import { glanceAtServer, type Server } from "../providers/server.ts";
import { glanceAround } from "../session/discovery.ts";
import type { ModelAccess } from "../session/model-access.ts";
import type { Db } from "../storage/database.ts";
import { removeEndpoint, savedEndpoints, saveEndpoint } from "../storage/endpoints.ts";

interface ServersOptions {
  db: Db;
  models: ModelAccess;
  keychain: Keychain;
  openBrowser(url: string): void;
  onChange(): void;
}

const LIST_TIMEOUT_MS = 8000;
/** Of a shorter key, even the end would give too much away. */
const MIN_HINTED_KEY_CHARS = 16;

function mask(credential: Credential | null): string | null {
  if (!credential) return null;
  const hint =
    credential.type === "api_key" && credential.key.length >= MIN_HINTED_KEY_CHARS ? credential.key.slice(-4) : "";
  return `••••${hint}`;
}

/** Models & Access: the saved and found servers, their keys, and the long jobs that run against them. */
export class Servers {
  pull: PullProgress | null = null;
  signIn: { url: string } | null = null;
  readonly #options: ServersOptions;
  #pulling = new AbortController();
  #signingIn = new AbortController();

  constructor(options: ServersOptions) {
    this.#options = options;
  }

  async list(): Promise<ServerStatus[]> {
    const { db, models } = this.#options;
    const saved = savedEndpoints(db);
    const [statuses, unsaved] = await Promise.all([
      Promise.all(saved.map((endpoint) => this.#check(endpoint, null))),
      glanceAround(models, saved),
    ]);
    return [...statuses, ...(await Promise.all(unsaved.map(({ endpoint, server }) => this.#status(endpoint, server))))];
  }

  async test({ endpoint, key }: CommandInput<"testEndpoint">): Promise<ServerStatus> {
    try {
      return await this.#check({ ...endpoint, url: normaliseAddress(endpoint.url) }, key);
    } catch (error) {
      return {
        endpoint,
        saved: false,
        label: endpoint.name,
        canPull: false,
        maskedKey: null,
        models: [],
        problem: toProblem(error),
      };
    }
  }

  async save({ endpoint, key }: CommandInput<"saveEndpoint">): Promise<CommandOutput<"saveEndpoint">> {
    const { db, keychain } = this.#options;
    try {
      const url = normaliseAddress(endpoint.url);
      requireSendable(key, url);
      if (key) await keychain.write(url, { type: "api_key", key });
      else if (endpoint.auth === "none") await keychain.write(url, null);
      saveEndpoint(db, { ...endpoint, url, auth: key ? "key" : endpoint.auth });
      return { url };
    } catch (error) {
      return { problem: toProblem(error) };
    }
  }

  async remove(url: string): Promise<void> {
    await this.#options.keychain.write(url, null);
    removeEndpoint(this.#options.db, url);
  }

  async pullModel(url: string, model: string): Promise<Problem | null> {
    const { models, onChange } = this.#options;
    this.cancelPull();
    const { signal } = this.#pulling;
    const show = (progress: PullProgress): void => {
      if (!signal.aborted) this.pull = progress;
      onChange();
    };
    show({ model, status: "", completedBytes: 0, totalBytes: null });
    const job = async (): Promise<void> =>
      pullModel(models.accessTo(url, await models.keyFor(url), signal), model, show);
    return outcomeOf(job(), signal, () => this.cancelPull());
  }

  cancelPull(): void {
    this.#pulling.abort();
    this.#pulling = new AbortController();
    this.pull = null;
    this.#options.onChange();
  }

  async signInTo(url: string): Promise<Problem | null> {
    const { keychain, openBrowser, onChange } = this.#options;
    this.cancelSignIn();
    const { signal } = this.#signingIn;
    const job = signIn(url, signal, (page) => {
      this.signIn = { url: page };
      onChange();
      openBrowser(page);
    }).then((credential) => keychain.write(url, credential));
    return outcomeOf(job, signal, () => this.cancelSignIn());
  }

  cancelSignIn(): void {
    this.#signingIn.abort();
    this.#signingIn = new AbortController();
    this.signIn = null;
    this.#options.onChange();
  }

  async #check(endpoint: Endpoint, typedKey: string | null): Promise<ServerStatus> {
    const { models } = this.#options;
    try {
      const key = typedKey || (endpoint.auth === "none" ? null : await models.keyFor(endpoint.url));
      const server = await glanceAtServer(
        endpoint,
        models.accessTo(endpoint.url, key, AbortSignal.timeout(LIST_TIMEOUT_MS)),
      );
      return await this.#status(endpoint, server);
    } catch (error) {
      return { ...(await this.#status(endpoint, undefined)), problem: toProblem(error) };
    }
  }

  async #status(endpoint: Endpoint, server: Server | undefined): Promise<ServerStatus> {
    const { db, models, keychain } = this.#options;
    return {
      endpoint,
      saved: savedEndpoints(db).some(({ url }) => url === endpoint.url),
      label: endpoint.name || server?.dialect?.name || new URL(endpoint.url).host,
      canPull: server?.dialect?.protocol === "ollama",
      maskedKey: mask(await keychain.read(endpoint.url)),
      models: server ? models.modelsOf(endpoint, server) : [],
      problem: server?.listProblem ?? null,
    };
  }
}

/** A cancelled job is no failure, and leaves the state to whatever replaced it. */
async function outcomeOf(job: Promise<void>, signal: AbortSignal, reset: () => void): Promise<Problem | null> {
  const problem = await refusalOf(() => job);
  if (signal.aborted) return null;
  reset();
  return problem;
}
