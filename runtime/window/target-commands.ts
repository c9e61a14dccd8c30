import type { Handlers } from "../protocol/calls.ts";
import { type Problem, toProblem } from "../protocol/problems.ts";
import { type TARGET_COMMANDS, type Target, THIS_COMPUTER } from "../protocol/targets.ts";
import { allowHost, dismissRefusal, identityOf, placements, setTarget, targetState } from "../sandbox/store.ts";
import type { Backend } from "./backend.ts";

export function targetCommands({ window, db }: Backend): Handlers<typeof TARGET_COMMANDS> {
  const key = (): string => window.session.parts.target.key;
  const show = (): void => void (window.sessionIfOpen && window.show({ target: targetState(db, key()) }));
  const problemOf = (work: Promise<void>): Promise<Problem | null> => work.then(() => null, toProblem);

  async function choose(chosenFor: string, target: Target): Promise<void> {
    if (identityOf(target) === identityOf(targetState(db, chosenFor).target)) return setTarget(db, chosenFor, target);
    window.session.activity.requireIdle();
    await (await import("../sandbox/targets.ts")).prepareTarget(db, chosenFor, target);
    await window.slot.reopen(() => setTarget(db, chosenFor, target));
  }

  async function remove(removedFor: string): Promise<void> {
    if (targetState(db, removedFor).target.kind === "container") await choose(removedFor, THIS_COMPUTER);
    await (await import("../sandbox/targets.ts")).removeContainers(db, removedFor);
  }

  placements.on("change", show);
  window.events.on("opened", show);
  window.events.on("turnEnded", show);
  window.onClose(() => placements.off("change", show));

  return {
    chooseTarget: ({ target }) => problemOf(choose(key(), target)),
    removeTarget: () => problemOf(remove(key())),
    allowHost: async ({ host }) => allowHost(db, key(), host),
    dismissRefusal: async ({ host }) => dismissRefusal(db, key(), host),
  };
}
