import { nameKey } from "../protocol/agents.ts";
import { ProblemError } from "../protocol/problems.ts";
import { Team } from "../protocol/teams.ts";
import type { Db } from "../storage/database.ts";

export function listTeams(db: Db): Team[] {
  return db
    .prepare<[], string>("SELECT value FROM teams")
    .pluck()
    .all()
    .flatMap((value) => Team.safeParse(JSON.parse(value)).data ?? [])
    .sort((a, b) => a.name.localeCompare(b.name));
}

function isCalled(team: Team, name: string): boolean {
  return nameKey(team.name) === nameKey(name.trim());
}

export function teamNamed(db: Db, name: string): Team {
  const team = listTeams(db).find((each) => isCalled(each, name));
  if (!team) throw new ProblemError("teamUnknown", { name });
  return team;
}

export function saveTeam(db: Db, team: Team): void {
  db.transaction(() => {
    if (listTeams(db).some((other) => other.id !== team.id && isCalled(other, team.name)))
      throw new ProblemError("teamNameTaken", { name: team.name });
    db.prepare("INSERT OR REPLACE INTO teams VALUES (?, ?)").run(team.id, JSON.stringify(team));
  }).immediate();
}

export function removeTeam(db: Db, id: string): void {
  db.prepare("DELETE FROM teams WHERE id = ?").run(id);
}
