/** Where an item of the new sequence comes from. */
interface Origin {
  /** The old item that it equals, or else the one that it replaces or follows. */
  index: number;
  isUnchanged: boolean;
}

/** Diffing takes time quadratic in the number of changes. Past this many, items are paired by position. */
export const MAX_DIFF_CHANGES = 2000;

/** The origin of each item of `after` in `before`. */
export async function align(before: string[], after: string[]): Promise<Origin[]> {
  const { diffArrays } = await import("diff");
  const parts = diffArrays(before, after, { maxEditLength: MAX_DIFF_CHANGES });
  if (!parts) {
    return after.map((item, index) => ({
      index: Math.min(index, before.length - 1),
      isUnchanged: item === before[index],
    }));
  }
  const origins: Origin[] = [];
  let [next, replaced] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let step = 0; step < count && !removed; step++) {
      const index = added ? Math.max(0, Math.min(next - replaced + step, next - 1)) : next + step;
      origins.push({ index, isUnchanged: !added });
    }
    if (!added) next += count;
    replaced = removed ? count : 0;
  }
  return origins;
}
