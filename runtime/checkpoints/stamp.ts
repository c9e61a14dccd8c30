import type { Stats } from "node:fs";

/** While these stay the same, so does the content. A program can put back the mtime, but not the ctime. */
export type Stamp = Pick<Stats, "size" | "mtimeMs" | "ctimeMs" | "ino">;

/** File systems read a clock that ticks every 16 ms or so. FAT counts in two seconds. */
const TICK_MS = { fine: 100, coarse: 2100 };

/**
 * To be called before the content is read. Null for a change so recent that another in the same tick of the clock
 * would leave the same stamp.
 */
export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): Stamp | null {
  const tick = mtimeMs % 1000 === 0 || ctimeMs % 1000 === 0 ? TICK_MS.coarse : TICK_MS.fine;
  return Date.now() - Math.max(mtimeMs, ctimeMs) > tick ? { size, mtimeMs, ctimeMs, ino } : null;
}

export function hasStamp(stats: Stamp, stamp: Stamp | null | undefined): boolean {
  return (
    stats.ctimeMs === stamp?.ctimeMs &&
    stats.mtimeMs === stamp.mtimeMs &&
    stats.size === stamp.size &&
    stats.ino === stamp.ino
  );
}
