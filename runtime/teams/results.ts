import { budgetFor, resultShare } from "../context/budget.ts";
import { isActive, memberRuns, type Round } from "../protocol/teams.ts";
import { runsToldBy } from "../session/records.ts";
import type { Session } from "../session/session.ts";
import { report } from "./wording.ts";

/** For a conductor whose window is not known. */
const ASSUMED_WINDOW = 32_768;
const MAX_RESULT_TOKENS = 2000;

/** Adds to the conductor's history each result that it has not seen. It can read the rest of a long one by its handle. */
export function tellResults({ journal, parts, builtin, agent }: Session, rounds: readonly Round[]): void {
  const told = new Set(journal.branch.flatMap(runsToldBy));
  const untold = rounds.flatMap((round) =>
    memberRuns(round.runs).flatMap((run) => (isActive(run) || run.retriedAs || told.has(run.id) ? [] : { round, run })),
  );
  if (untold.length === 0) return;
  const { view } = builtin;
  const budget = view?.budget ?? budgetFor(ASSUMED_WINDOW, null);
  const fairShare = Math.floor(budget.results / untold.length);
  const share = Math.max(
    60,
    Math.min(MAX_RESULT_TOKENS, fairShare, resultShare(budget, untold.length, view?.scale ?? 1)),
  );
  const reports = untold.map(({ round, run }) => report(round, run, (text) => parts.outputs.bound(text, share).text));
  journal.addTeamNote(
    `Results from your team, not from the user:\n${reports.join("\n\n")}`,
    untold.map(({ run }) => run.id),
  );
  agent.refresh();
}
