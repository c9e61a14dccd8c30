import type * as z from "zod";
import type { Db } from "./database.ts";

type SettingName =
  | "sessionDefaults"
  | "windows"
  | "preferences"
  | "shell"
  | "ownChoices"
  | "disabledResources"
  | "mcpServers"
  | `folder:${string}`;

/** `undefined` when the setting is absent or no longer fits its schema. */
export function readSetting<Shape extends z.ZodType>(
  db: Db,
  name: SettingName,
  shape: Shape,
): z.output<Shape> | undefined {
  const value = db.prepare<[string], string>("SELECT value FROM settings WHERE name = ?").pluck().get(name);
  return value === undefined ? undefined : shape.safeParse(JSON.parse(value)).data;
}

export function writeSetting(db: Db, name: SettingName, value: unknown): void {
  db.prepare("INSERT OR REPLACE INTO settings VALUES (?, ?)").run(name, JSON.stringify(value));
}
