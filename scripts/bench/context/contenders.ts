import { kochab, pi } from "../agents.ts";
import { TUNED } from "../pi-tuning.ts";

export const TUNED_PI = "Pi, tuned";
export const MODES = { Codex: kochab("codex"), Quantum: kochab("quantum"), Ghost: kochab("ghost") };
export const CONTENDERS = Object.entries({ Pi: pi(), [TUNED_PI]: pi(TUNED), ...MODES });
