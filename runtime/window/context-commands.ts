import { requestAfter } from "../context/mode-example.ts";
import { estimateTokens } from "../context/tokens.ts";
import type { Handlers } from "../protocol/calls.ts";
import type { CONTEXT_COMMANDS } from "../protocol/context.ts";
import { ModeId } from "../protocol/modes.ts";
import { inspect } from "../session/accounting.ts";
import type { ContextView } from "../session/context-view.ts";
import { setResultState } from "../session/folds.ts";
import { usageCsv, usageHistory } from "../storage/ledger.ts";
import type { Backend } from "./backend.ts";

export function contextCommands({ window, db }: Backend): Handlers<typeof CONTEXT_COMMANDS> {
  const view = (): Promise<ContextView> => window.session.builtin.requireView(AbortSignal.timeout(10_000));

  return {
    async compact() {
      window.showProblem(null);
      await window.session.compact();
      window.session.builtin.startPrefill();
    },
    inspect: async () => inspect(await view(), window.session.activity.turn !== undefined),
    async setResultState({ key, state }) {
      setResultState(await view(), key, state);
      window.session.builtin.startPrefill();
    },
    countTokens: async ({ text }) => Math.round(estimateTokens(text) * (window.session.builtin.view?.scale ?? 1)),
    explainModes: async (example) => ModeId.options.map((mode) => ({ mode, parts: requestAfter(example, mode) })),
    usageHistory: async ({ by }) => usageHistory(db, by),
    usageCsv: async () => usageCsv(db),
  };
}
