import { statSync } from "node:fs";
import * as z from "zod";
import { copyPlacement, projectTargetKey } from "../sandbox/store.ts";
import type { Db } from "../storage/database.ts";
import { copyRules } from "../storage/rules.ts";
import { readSetting, writeSetting } from "../storage/settings.ts";

const LastSeen = z.object({ workspace: z.string(), targetKey: z.string() });

/**
 * Gives a folder that was moved within its drive the target and the rules that it had, however it is opened.
 * A file number alone would not tell it from a new folder, for numbers are used again, and on every drive.
 */
export function followIfMoved(db: Db, workspace: string): void {
  const stats = statSync(workspace, { bigint: true, throwIfNoEntry: false });
  if (!stats?.birthtimeNs) return;
  const name = `folder:${stats.dev}:${stats.ino}:${stats.birthtimeNs}` as const;
  const last = readSetting(db, name, LastSeen);
  const targetKey = projectTargetKey(workspace);
  if (last?.targetKey === targetKey) return;
  if (last) {
    copyPlacement(db, last.targetKey, targetKey);
    copyRules(db, last.workspace, workspace);
  }
  writeSetting(db, name, { workspace, targetKey });
}
