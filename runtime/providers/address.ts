import { BlockList, isIP } from "node:net";
import { ProblemError } from "../protocol/problems.ts";

const LOCAL_RANGES = [
  "0.0.0.0/8",
  "10.0.0.0/8",
  "100.64.0.0/10", // Tailscale and other mesh networks
  "127.0.0.0/8",
  "169.254.0.0/16",
  "172.16.0.0/12",
  "192.168.0.0/16",
  "::1/128",
  "fc00::/7",
  "fe80::/10",
];
const LOCAL_NAME = /^[^.]+$|\.(localhost|local|lan|internal|home\.arpa|ts\.net)$/;

/** What people paste after a server's root. */
const API_SUFFIX =
  /(\/v1|\/v1beta)?(\/chat\/completions|\/responses|\/messages|\/models)?$|\/api\/(chat|generate|tags)$/;
/** Ollama's and LM Studio's docs give `/api` as the base. On other hosts it is part of the root. */
const NATIVE_BASE = /(?<=:(11434|1234))\/api$/;
/** Servers print the address that they listen on, and Windows cannot connect to these. */
const LOOPBACK_OF: Record<string, string> = { "0.0.0.0": "127.0.0.1", "[::]": "[::1]" };

const localRanges = new BlockList();
for (const range of LOCAL_RANGES) {
  const [address = "", bits] = range.split("/");
  localRanges.addSubnet(address, Number(bits), familyOf(address));
}

function familyOf(address: string): "ipv4" | "ipv6" {
  return isIP(address) === 6 ? "ipv6" : "ipv4";
}

/** Whether a URL's host is this machine or on its LAN. */
export function isLocal(url: string | URL): boolean {
  const host = new URL(url).hostname.replace(/^\[|\]$/g, "");
  return isIP(host) ? localRanges.check(host, familyOf(host)) : LOCAL_NAME.test(host);
}

/** A server's root, however it was typed: with or without a scheme, `/v1` or a trailing slash. */
export function normaliseAddress(typed: string): string {
  // NFKC turns the full-width colon and digits of a Chinese keyboard into plain ones.
  const text = typed.normalize("NFKC").trim();
  const hasScheme = text.includes("://");
  const url = URL.parse(hasScheme ? text : `http://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new ProblemError("badAddress", { url: text.replace(/[^/]*@|\?.*/g, "") });
  }
  if (!hasScheme && !isLocal(url) && ["", "443"].includes(url.port)) url.protocol = "https:";
  url.hostname = LOOPBACK_OF[url.hostname] ?? url.hostname;
  return (url.origin + url.pathname.replace(/\/+$/, "").replace(API_SUFFIX, "")).replace(NATIVE_BASE, "");
}

/** Whether two roots name one server, taking the spellings of loopback as one. */
export function isSameServer(a: string, b: string): boolean {
  const plain = (url: string): string => url.replace(/\/\/(127\.0\.0\.1|\[::1\])/, "//localhost");
  return plain(a) === plain(b);
}
