import { existsSync } from "node:fs";
import type { Rule } from "../protocol/approvals.ts";
import type { Db } from "./database.ts";
import { projectKey } from "./projects.ts";

// Here and not in the project, where a model could write its own permissions.

export function listRules(db: Db): Rule[] {
  return db.prepare<[], Rule>("SELECT id, effect, pattern, project FROM rules ORDER BY id").all();
}

export function addRule(db: Db, rule: Omit<Rule, "id">): void {
  db.prepare(
    `INSERT INTO rules (effect, pattern, project) SELECT @effect, @pattern, @project
     WHERE NOT EXISTS (SELECT 1 FROM rules WHERE effect = @effect AND pattern = @pattern AND project IS @project)`,
  ).run(rule);
}

export function removeRule(db: Db, id: number): void {
  db.prepare("DELETE FROM rules WHERE id = ?").run(id);
}

/** For a project whose folder was renamed. The old one keeps them too, in case it comes back. */
export function copyRules(db: Db, from: string, to: string): void {
  // Where another folder has taken the name, the grants under it may have been given to that one.
  const isTaken = existsSync(from);
  for (const { effect, pattern, project } of listRules(db)) {
    const isIts = project !== null && projectKey(project) === projectKey(from) && !(isTaken && effect === "allow");
    if (isIts) addRule(db, { effect, pattern, project: to });
  }
}
