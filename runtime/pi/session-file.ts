import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { SessionManager } from "@earendil-works/pi-coding-agent";
import { messageOf, ProblemError } from "../protocol/problems.ts";

/** A new session in a folder, the newest one of that folder, or a given one. */
export type SessionSource = { workspace: string; newest?: boolean } | { file: string };

export function requireFolder(path: string): string {
  const folder = resolve(path);
  if (!existsSync(folder) || !statSync(folder).isDirectory()) throw new ProblemError("missingFolder", { path: folder });
  return folder;
}

/** `lock` is called before a stored session is read, so that no other writer can add to it unseen. */
export function openSessionFile(source: SessionSource, lock: (file: string) => void): SessionManager {
  if ("workspace" in source) {
    const workspace = requireFolder(source.workspace);
    const manager = source.newest ? SessionManager.continueRecent(workspace) : SessionManager.create(workspace);
    const file = manager.getSessionFile() ?? "";
    if (!existsSync(file)) return manager;
    // Pi finds the newest session only by opening it.
    lock(file);
    manager.setSessionFile(file);
    return manager;
  }
  lock(source.file);
  let manager: SessionManager;
  try {
    // Pi would start an empty session under a missing file's name.
    statSync(source.file);
    manager = SessionManager.open(source.file);
  } catch (error) {
    throw new ProblemError("sessionUnreadable", { path: source.file, detail: messageOf(error) });
  }
  requireFolder(manager.getCwd());
  return manager;
}
