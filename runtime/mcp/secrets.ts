import * as z from "zod";
import type { Keychain } from "../protocol/host.ts";
import type { McpTarget } from "../protocol/mcp.ts";
import { ProblemError } from "../protocol/problems.ts";

/** By placeholder. `label` is the variable, header or option that the value was given for. */
const Secrets = z.record(z.string(), z.object({ label: z.string(), value: z.string() }));
export type Secrets = z.infer<typeof Secrets>;

export async function readSecrets(keychain: Keychain, key: string): Promise<Secrets> {
  const credential = await keychain.read(key);
  return credential?.type === "api_key" ? Secrets.parse(JSON.parse(credential.key)) : {};
}

const MASK = "••••";
const PLACEHOLDER = /••••\d+/g;
/** Such as `Bearer ${TOKEN}`, which only names a secret. */
const REFERENCE = /^(\w+ )?(\$\{(env:|input:)?[\w.-]+\}|••••\d+)$/;
const SECRET_LABEL =
  /key|token|secret|passw|passphrase|pwd|auth|bearer|credential|cookie|licen[sc]e|connection.?str|(\b|_)(pat|pass|pw|pin|jwt|dsn)$/i;
/** The names inside a value that is a connection string or JSON. */
const INNER_LABEL = /(?<![\w-])[\w-]+(?=["']?\s?=|["']\s?:)/g;
/** A word of mixed case with digits, as random keys are. Package names and versions are in lower case. */
const RANDOM = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[^\s./\\]{12,}$/;
const TOKEN = /(?=[a-z]{0,64}\d)(?=\d{0,64}[a-z])[a-z\d]{16,}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i;
const USER_INFO = /(?<=:\/\/)[^/\s]+(?=@)/;
const PATH = /^([a-z]:[\\/]|[~.]*[\\/])/i;
/** The value of any other option may be a password. */
const PLAIN_OPTION =
  /^-[yimetv]$|^--(yes|rm|init|from|with|package|python|stdio|headless|(no|allow|enable|disable)-.*)$|[-_](transport|host|port|mode|level|browser|model|region|name|user|dir|directory|path|file|root|tools|toolsets|timezone|network|only)$/i;
/** A small number, a switch, a script, a variable, or the name of a server's package. */
const PLAIN_VALUE = /^(\d{1,3}|true|false)$|\.([cm]?[jt]s|py|jar|dll|json|ya?ml|toml)$|\$\{|^@[a-z\d-]+\/|\bmcp\b/;
/** One word with digits or signs in it, as no subcommand, host or port is. */
const BARE_PASSWORD = /^(?=.*[\d!#%&@^])[^\s./\\:{=-][^\s./\\:{=]{5,}$/;
/** Words joined as in `us-east-1`, a package with its version, and Python. */
const PLAIN_NAME = /^[a-z\d]+([-_][a-z\d]+)+$|^[a-z\d-]+@(latest|next|\d{1,2})$|^python\d+$/;
/** A shorter text would be found all over a result. */
const MIN_REDACTED_CHARS = 6;

export function looksSecret(label: string, value: string): boolean {
  const labels = [label, ...(value.match(INNER_LABEL) ?? [])];
  const hasSecretForm = [TOKEN, RANDOM, USER_INFO].some((form) => form.test(value));
  return !PATH.test(value) && (hasSecretForm || labels.some((each) => SECRET_LABEL.test(each)));
}

function mayBePassword(option: string, value: string): boolean {
  return !PLAIN_OPTION.test(option) && !PLAIN_VALUE.test(value) && !PATH.test(value) && !value.includes(MASK);
}

export function placeholdersIn(target: McpTarget): string[] {
  return JSON.stringify(target).match(PLACEHOLDER) ?? [];
}

export function mapValues(values: Record<string, string>, map: (value: string, key: string) => string): typeof values {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, map(value, key)]));
}

/** Takes the secrets out of a target. A placeholder that is already in it keeps its value from `earlier`. */
export function conceal(given: McpTarget, earlier: Secrets): { target: McpTarget; secrets: Secrets } {
  const secrets: Secrets = Object.fromEntries(placeholdersIn(given).map((mark) => [mark, secretAt(mark, earlier)]));
  let count = 0;

  function hide(value: string, label: string): string {
    if (value === "" || REFERENCE.test(value)) return value;
    while (`${MASK}${++count}` in secrets);
    secrets[`${MASK}${count}`] = { label, value: reveal(value, secrets) };
    return `${MASK}${count}`;
  }

  function hideInUrl(url: string): string {
    return url
      .replace(USER_INFO, (login) => hide(login, "password"))
      .replace(/(?<=[?&]([^=&]{1,100})=)[^&]+/g, hide)
      .replace(/(?<=[^/]\/|\?)[^/?&]+/g, (part) => (TOKEN.test(part) ? hide(part, "token") : part));
  }

  function hideInArgument(argument: string, previous = ""): string {
    if (/^[\w+]+:\/\//.test(argument)) return hideInUrl(argument);
    const option = /^-[\w-]+$/.test(previous) && !argument.startsWith("-") ? previous : "";
    const [, lead = "", value = ""] = /^([\w-]{2,}(?:=(?!=|$)|: ?))?(.*)$/s.exec(argument) ?? [];
    if (SECRET_LABEL.test(option) && !PATH.test(argument)) return hide(argument, option);
    if (looksSecret(lead, value)) return lead + hide(value, lead);
    if (lead.startsWith("-") && mayBePassword(lead.slice(0, -1), value)) return lead + hide(value, lead);
    const isSuspect = option !== "" || (BARE_PASSWORD.test(argument) && !PLAIN_NAME.test(argument));
    return isSuspect && mayBePassword(option, argument) ? hide(argument, option) : argument;
  }

  const target: McpTarget =
    given.type === "http"
      ? { ...given, url: hideInUrl(given.url), headers: mapValues(given.headers, hide) }
      : {
          ...given,
          args: given.args.map((argument, index) => hideInArgument(argument, given.args[index - 1])),
          env: mapValues(given.env, hide),
        };
  return { target, secrets };
}

function secretAt(placeholder: string, secrets: Secrets): Secrets[string] {
  const secret = secrets[placeholder];
  if (!secret) throw new ProblemError("mcpSecretsMissing");
  return secret;
}

export function reveal(text: string, secrets: Secrets): string {
  return text.replace(PLACEHOLDER, (placeholder) => secretAt(placeholder, secrets).value);
}

/** For what a server says back. Settings such as `production` or a folder stay, or results would be garbled. */
export function redactor(secrets: Secrets[string][]): (text: string) => string {
  const forms = secrets
    .filter(({ label, value }) => looksSecret(label, value))
    .flatMap(({ value }) => [value, value.replace(/^(Bearer|Basic|Token) /i, "")])
    .flatMap((value) => [value, JSON.stringify(value).slice(1, -1)])
    .filter(({ length }) => length >= MIN_REDACTED_CHARS)
    .sort((a, b) => b.length - a.length);
  return (text) => forms.reduce((rest, form) => rest.replaceAll(form, MASK), text);
}
