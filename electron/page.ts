import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { app, protocol, session, type WebFrameMain } from "electron";
import type { Preferences } from "../runtime/protocol/preferences.ts";

const ORIGIN = "app://kochab";
export const PAGE_URL = `${ORIGIN}/index.html`;

/** No remote content of any kind, and no script but our own files. Menus position themselves with inline styles. */
const CSP = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** Before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: "app", privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** As `data-` attributes of the root, they hold from the first paint on, before any script has run. */
function withPreferences(html: string, preferences: Preferences): string {
  const attributes = Object.entries(preferences).map(([name, value]) => `data-${name}="${value}"`);
  return html.replace("<html", `<html ${attributes.join(" ")}`);
}

/** Serves the built page under its own origin. From `file:` it could read the whole disk. */
export function servePage(preferences: () => Preferences): void {
  // `protocol.handle`, its successor, loads Node's fetch and streams each file, which makes a launch 60 ms longer.
  protocol.registerBufferProtocol("app", async ({ url }, answer) => {
    // A parsed URL has no `..` left, and the path is not decoded, so none can come back.
    const { host, pathname } = new URL(url);
    const mimeType = host === "kochab" ? CONTENT_TYPES[extname(pathname)] : undefined;
    const body = mimeType && (await readFile(join(import.meta.dirname, "renderer", pathname)).catch(() => undefined));
    if (!body) return answer({ statusCode: 404, data: Buffer.alloc(0) });
    const data = url === PAGE_URL ? Buffer.from(withPreferences(body.toString(), preferences())) : body;
    answer({ data, mimeType, charset: "utf-8", headers: { "content-security-policy": CSP } });
  });
}

export function lockDownPages(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  // It would download dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
  app.on("web-contents-created", (_event, contents) => {
    contents.on("will-frame-navigate", (event) => event.preventDefault());
    contents.setWindowOpenHandler(() => ({ action: "deny" }));
  });
}

export function isOurPage(frame: WebFrameMain | null): boolean {
  return frame?.parent === null && frame.origin === ORIGIN;
}
