import type { AuthPrompt, OAuthAuth, OAuthCredential } from "@earendil-works/pi-ai";
import { registerLazyOAuthFlows } from "@earendil-works/pi-ai/lazy-oauth";
import { builtinProviders } from "@earendil-works/pi-ai/providers/all";
import { messageOf, ProblemError } from "../protocol/problems.ts";
import { cloudPresetOf } from "../providers/server.ts";

/** A token this close to its end is renewed before a request. */
const RENEW_BEFORE_MS = 60_000;

function oauthOf(url: string): OAuthAuth {
  const preset = cloudPresetOf(url);
  const oauth = preset?.signIn && builtinProviders().find(({ id }) => id === preset.catalog)?.auth.oauth;
  if (!oauth) throw new Error(`${url} offers no sign-in`);
  registerLazyOAuthFlows();
  return oauth;
}

/** The browser's redirect ends a sign-in, so Pi's offer to paste a code is left open until it withdraws it. */
function leaveOpen(prompt: AuthPrompt, signal: AbortSignal): Promise<string> {
  const withdrawn = AbortSignal.any([signal, prompt.signal].filter((each) => each !== undefined));
  return new Promise((_, reject) => withdrawn.addEventListener("abort", () => reject(withdrawn.reason)));
}

async function explained<Result>(step: () => Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    throw new ProblemError("signInFailed", { detail: messageOf(error) });
  }
}

export function signIn(url: string, signal: AbortSignal, openBrowser: (url: string) => void): Promise<OAuthCredential> {
  return explained(() =>
    oauthOf(url).login({
      signal,
      prompt: (prompt) => leaveOpen(prompt, signal),
      notify: (event) => event.type === "auth_url" && openBrowser(event.url),
    }),
  );
}

/** The key to send now, and the credential to keep if it had to be renewed. */
export function keyOfSignIn(
  url: string,
  credential: OAuthCredential,
): Promise<{ key: string | null; renewed?: OAuthCredential }> {
  return explained(async () => {
    const oauth = oauthOf(url);
    const isStale = credential.expires < Date.now() + RENEW_BEFORE_MS;
    const renewed = isStale ? await oauth.refresh(credential, AbortSignal.timeout(30_000)) : undefined;
    return { key: (await oauth.toAuth(renewed ?? credential)).apiKey ?? null, renewed };
  });
}
