/** On the clock of the scripted server's `receivedAt`. */
export function now(): number {
  return performance.timeOrigin + performance.now();
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = sorted.slice((sorted.length - 1) >> 1, (sorted.length >> 1) + 1);
  return sum(middle) / middle.length;
}

/**
 * The median of each figure, for each subject. The subjects take turns, and swap places each round,
 * so that a busy spell of the machine falls on all alike.
 */
export async function alternate<Name extends string, Subject, Figure extends string>(
  subjects: Record<Name, Subject>,
  rounds: number,
  measure: (subject: Subject) => Promise<Record<Figure, number>>,
): Promise<Record<Name, Record<Figure, number>>> {
  const series = Object.entries<Subject>(subjects).map(([name, subject]) => ({
    name,
    subject,
    samples: [] as Record<string, number>[],
  }));
  for (let round = 0; round < rounds; round++) {
    for (const { subject, samples } of round % 2 ? series.toReversed() : series) samples.push(await measure(subject));
  }
  const medians = series.map(({ name, samples }) => {
    const figures = Object.keys(samples[0] ?? {});
    return [name, Object.fromEntries(figures.map((key) => [key, median(samples.flatMap((each) => each[key] ?? []))]))];
  });
  return Object.fromEntries(medians);
}
