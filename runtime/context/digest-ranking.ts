import {
  CAUSE,
  CONCLUSION,
  DETAIL,
  DISMISSAL,
  FILLER,
  GUESS,
  NEXT_STEP,
  QUESTION,
  RECOGNITION,
  RETRACTION,
  type Role,
  VERIFICATION,
} from "./digest-cues.ts";

export interface Sentence {
  text: string;
  /** Its place among all the sentences of the thinking. */
  index: number;
}

interface Candidate extends Sentence {
  /** How much it says, whatever its role: from 0 to 2, less for a guess. */
  substance: number;
  /** Its place in the thinking, from 0 to 1. */
  progress: number;
  /** The next sentence hails it as the find. */
  recognised: boolean;
}

/** The roles in the order in which they get room, each with where in the thinking it tends to be. */
const ROLES = [
  { role: CAUSE, usualProgress: 0.55 },
  { role: CONCLUSION, usualProgress: 0.7 },
  { role: VERIFICATION, usualProgress: 0.9 },
  { role: NEXT_STEP, usualProgress: 1 },
];

/** How many sentences back a withdrawal reaches. */
const WITHDRAWAL_REACH = 5;
/** The length, in English letters, of a sentence that says something in full. */
const FULL_LENGTH = 100;
const LETTERS_PER_HAN = 2.5;
/** Below this a sentence is an interjection. */
const LEAST_SUBSTANCE = 0.25;
/** What a sentence that leads no role must have. Room left over is tokens saved. */
const LEAST_SUBSTANCE_ALONE = 0.7;
const LEAST_WORTH = 2.3;

/** The sentences worth keeping, best first: one for each role, then the others that say something. */
export function rankSentences(sentences: readonly string[]): Sentence[] {
  const candidates = findCandidates(sentences);
  const leads: Candidate[] = [];
  for (const { role, usualProgress } of ROLES) {
    const [lead] = bestFirst(
      candidates.filter((candidate) => !leads.includes(candidate) && roleFit(candidate, role) > 0),
      (candidate) => roleFit(candidate, role) + candidate.substance - 2 * Math.abs(candidate.progress - usualProgress),
    );
    if (lead) leads.push(lead);
  }

  const bestFit = (candidate: Candidate): number => Math.max(...ROLES.map(({ role }) => roleFit(candidate, role)));
  // A finding often takes two sentences, and only one of them has the cue.
  const besideLead = ({ index }: Candidate): boolean => leads.some((lead) => Math.abs(lead.index - index) === 1);
  const worth = (other: Candidate): number =>
    other.substance + 2 * other.progress + bestFit(other) / 2 + (besideLead(other) ? 0.3 : 0);
  const others = candidates.filter(
    (other) => !leads.includes(other) && other.substance >= LEAST_SUBSTANCE_ALONE && worth(other) >= LEAST_WORTH,
  );
  return [...leads, ...bestFirst(others, worth)];
}

function bestFirst(candidates: readonly Candidate[], scoreOf: (candidate: Candidate) => number): Candidate[] {
  return candidates
    .map((candidate) => ({ candidate, score: scoreOf(candidate) }))
    .sort((a, b) => b.score - a.score)
    .map(({ candidate }) => candidate);
}

function findCandidates(sentences: readonly string[]): Candidate[] {
  const deadEnds = findDeadEnds(sentences);
  return sentences.flatMap((text, index) => {
    if (deadEnds.has(index) || QUESTION.test(text) || (FILLER.test(text) && !statesFinding(text))) return [];
    const substance = substanceOf(text);
    if (substance < LEAST_SUBSTANCE) return [];
    const recognised = RECOGNITION.test(sentences[index + 1] ?? "");
    return { text, index, substance, progress: (index + 1) / sentences.length, recognised };
  });
}

/** Each withdrawal, with everything back to the guess or the claim that it takes back. */
function findDeadEnds(sentences: readonly string[]): Set<number> {
  const deadEnds = new Set<number>();
  let guess: number | undefined;
  let claim: number | undefined;
  for (const [index, text] of sentences.entries()) {
    const inReach = (start: number | undefined): number | undefined =>
      start !== undefined && index - start <= WITHDRAWAL_REACH ? start : undefined;
    const guesses = GUESS.test(text) || QUESTION.test(text);
    guess = inReach(guess);
    const withdrawal = RETRACTION.exec(text) ?? (guesses || guess !== undefined ? DISMISSAL.exec(text) : null);
    if (withdrawal) {
      const start = guess ?? (guesses ? index : (inReach(claim) ?? index - 1));
      for (let dead = start; dead < index; dead++) deadEnds.add(dead);
      // "No, the real cause is…" takes one thing back and states another.
      if (!statesFinding(text.slice(withdrawal.index + withdrawal[0].length))) deadEnds.add(index);
      guess = claim = undefined;
    } else if (guesses) {
      // Two guesses in a row are one; a later one starts afresh.
      if (guess !== index - 1) guess = index;
    } else if (statesFinding(text) || RECOGNITION.test(text)) {
      // A finding settles the guess before it, which a later withdrawal then leaves alone.
      guess = undefined;
      claim = index;
    }
  }
  return deadEnds;
}

function statesFinding(text: string): boolean {
  return [CAUSE, CONCLUSION, VERIFICATION].some((role) => role.states.test(text));
}

/** 2 where the sentence states the role, 1 where it suggests it, else 0. */
function roleFit({ text, recognised }: Candidate, role: Role): number {
  if (role.states.test(text) || (recognised && role === CAUSE)) return 2;
  return role.suggests.test(text) ? 1 : 0;
}

function substanceOf(text: string): number {
  const han = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  const fullness = Math.min(1, (text.length + han * (LETTERS_PER_HAN - 1)) / FULL_LENGTH);
  const substance = 1.5 * fullness + (DETAIL.test(text) ? 0.5 : 0);
  const leadsToCode = /[:：]$/.test(text);
  return GUESS.test(text) || leadsToCode ? substance / 2 : substance;
}
