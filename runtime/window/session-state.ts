import type { WindowState } from "../protocol/state.ts";
import type { Session } from "../session/session.ts";
import type { SessionWatch } from "../session/session-watch.ts";
import { teamState } from "../teams/speaker.ts";

/** The part of a window's state that comes from its session. */
export function sessionState(session: Session, watch: SessionWatch): Partial<WindowState> {
  const { workspace, journal, parts, activity } = session;
  const { view } = session.builtin;
  return {
    workspace,
    sessionFile: journal.file,
    levels: view?.connection.model.levels ?? [],
    level: view?.level ?? null,
    vision: view?.connection.model.vision ?? null,
    ...watch.state,
    ...teamState(session),
    trust: parts.trust,
    run: activity.meter?.run ?? null,
    prefilling: activity.isPrefilling,
  };
}
