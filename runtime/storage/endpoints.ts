import { Endpoint, type ModelRef } from "../protocol/models.ts";
import type { Db } from "./database.ts";

export function savedEndpoints(db: Db): Endpoint[] {
  const values = db.prepare<[], string>("SELECT value FROM endpoints ORDER BY rowid").pluck().all();
  return values.map((value) => Endpoint.parse(JSON.parse(value)));
}

/** Saving also forgets what was learned of the server's windows, since the user has just said what is true. */
export function saveEndpoint(db: Db, endpoint: Endpoint): void {
  db.prepare("INSERT INTO endpoints VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value").run(
    endpoint.url,
    JSON.stringify(endpoint),
  );
  db.prepare("DELETE FROM learned_windows WHERE url = ?").run(endpoint.url);
}

export function removeEndpoint(db: Db, url: string): void {
  db.prepare("DELETE FROM endpoints WHERE url = ?").run(url);
}

/** The window that a server named in a refusal. It stands only as long as the belief that it corrected. */
export function learnedWindow(db: Db, model: ModelRef, believed: number): number | undefined {
  return db
    .prepare<[string, string, number], number>(
      "SELECT actual FROM learned_windows WHERE url = ? AND model = ? AND believed = ?",
    )
    .pluck()
    .get(model.url, model.id, believed);
}

export function learnWindow(db: Db, model: ModelRef, believed: number, actual: number): void {
  db.prepare("INSERT OR REPLACE INTO learned_windows VALUES (?, ?, ?, ?)").run(model.url, model.id, believed, actual);
}
