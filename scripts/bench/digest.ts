import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { digestThinking, MAX_DIGEST_LENGTH } from "../../runtime/context/digest.ts";
import { splitSentences } from "../../runtime/context/sentences.ts";
import { printTable, type Target } from "./report.ts";

interface Trace {
  thinking: string;
  facts: string[];
  deadEnds: string[];
}

export interface DigestMeasure {
  set: string;
  traces: number;
  facts: number;
  digestKept: number;
  baselineKept: number;
  digestDeadEnds: number;
  baselineDeadEnds: number;
}

const TRACES_DIR = join(import.meta.dirname, "digest-traces");
const SETS = ["tuning", "held-out"];

/** The planted facts and dead ends that the digest keeps of each set of traces, beside a baseline. */
export function measureDigest(): DigestMeasure[] {
  return SETS.map((set) => {
    const traces = readdirSync(join(TRACES_DIR, set)).map((name) => readTrace(join(TRACES_DIR, set, name)));
    const countKept = (labels: "facts" | "deadEnds", shorten: (thinking: string) => string): number =>
      traces.flatMap((trace) => {
        const kept = shorten(trace.thinking);
        return trace[labels].filter((label) => kept.includes(label));
      }).length;

    return {
      set,
      traces: traces.length,
      facts: traces.flatMap((trace) => trace.facts).length,
      digestKept: countKept("facts", digestThinking),
      baselineKept: countKept("facts", firstAndLastSentences),
      digestDeadEnds: countKept("deadEnds", digestThinking),
      baselineDeadEnds: countKept("deadEnds", firstAndLastSentences),
    };
  });
}

export async function digest(): Promise<Target[]> {
  const measures = measureDigest();
  printTable(
    "Quantum's digest, beside the first two and last two sentences",
    measures.map(({ set, traces, facts, digestKept, baselineKept, digestDeadEnds, baselineDeadEnds }) => ({
      set,
      traces,
      "planted facts": facts,
      "digest keeps": digestKept,
      "baseline keeps": baselineKept,
      "dead ends in digest": digestDeadEnds,
      "in baseline": baselineDeadEnds,
    })),
    "The traces are model-written and model-labelled.",
  );
  return measures
    .filter(({ set }) => set === "held-out")
    .map(({ facts, digestKept, baselineKept }) => ({
      wanted: "digest keeps more held-out facts than the baseline",
      measured: `${digestKept} against ${baselineKept} of ${facts}`,
      met: digestKept > baselineKept,
    }));
}

function firstAndLastSentences(thinking: string): string {
  return splitSentences(thinking)
    .filter((_, index, all) => index < 2 || index >= all.length - 2)
    .join(" ")
    .slice(0, MAX_DIGEST_LENGTH);
}

function readTrace(path: string): Trace {
  const [header = "", thinking = ""] = readFileSync(path, "utf8").split(/^---$/m);
  const labelsOf = (kind: string): string[] =>
    header.split(/\r?\n/).flatMap((line) => (line.startsWith(`${kind}: `) ? line.slice(kind.length + 2) : []));
  const facts = labelsOf("fact");
  const deadEnds = labelsOf("dead-end");
  const missing = [...facts, ...deadEnds].find((label) => !thinking.includes(label));
  if (missing) throw new Error(`${path}: the label "${missing}" is not in the thinking`);
  return { thinking, facts, deadEnds };
}
