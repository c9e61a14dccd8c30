import { Agent, type Dispatcher, EnvHttpProxyAgent, ProxyAgent, fetch as undiciFetch } from "undici";
import { ProblemError } from "../protocol/problems.ts";
import { isLocal } from "./address.ts";

export type Fetch = typeof globalThis.fetch;

/** The system's proxy for a URL, or `null` for none. */
export type ProxyResolver = (url: string) => Promise<string | null>;

/** A local server may load a model or read a prompt for many minutes in silence. Stop is the only timeout. */
const PATIENT = { headersTimeout: 0, bodyTimeout: 0 };
const MAX_REDIRECTS = 5;

/**
 * The one way out to the network. Local servers are reached directly, and others through the proxy.
 * A redirect is followed only within its origin, so a key never travels to another.
 */
export function createFetch(resolveProxy: ProxyResolver): Fetch {
  const direct = new Agent({ ...PATIENT, autoSelectFamily: true });
  const proxies = new Map<string | null, Dispatcher>();

  async function dispatcherFor(url: URL): Promise<Dispatcher> {
    if (isLocal(url)) return direct;
    const uri = await resolveProxy(url.href);
    const dispatcher = proxies.get(uri) ?? (uri ? new ProxyAgent({ uri, ...PATIENT }) : new EnvHttpProxyAgent(PATIENT));
    proxies.set(uri, dispatcher);
    return dispatcher;
  }

  return async (input, init) => {
    let url = new URL(input instanceof Request ? input.url : input);
    const options = { ...init, redirect: "manual", dispatcher: await dispatcherFor(url) };
    for (let hops = 0; ; hops++) {
      // undici's types and the DOM's describe the same objects.
      const response = (await undiciFetch(url, options as object)) as unknown as Response;
      const location = response.status >= 300 && response.status < 400 && response.headers.get("location");
      if (!location) return response;
      await response.body?.cancel();
      const target = new URL(location, url);
      if (target.origin !== url.origin || hops === MAX_REDIRECTS) {
        throw new ProblemError("redirected", { url: url.origin, target: target.origin + target.pathname });
      }
      url = target;
    }
  };
}
