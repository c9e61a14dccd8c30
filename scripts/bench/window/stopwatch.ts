import type { Page } from "@playwright/test";

/** `taskMs` is the page's longest task. Chromium reports none under 50 ms, which leaves 0. */
export type Timing = Record<"ms" | "taskMs", number>;

/** The last element that matches `selector` begins in view, and holds `words`. */
export type Sight = [selector: string, words: string];

/** Runs in the page. Its times are on the clock of `now`. */
function startWatch(sight: Sight | undefined): (endedAt: number | undefined) => Promise<Timing> {
  const clock = (time = performance.now()): number => performance.timeOrigin + time;
  const actedAt = new Promise<number>((resolve) => {
    for (const type of ["click", "keydown"])
      addEventListener(type, ({ timeStamp }) => resolve(clock(timeStamp)), { capture: true, once: true });
  });
  const tasks: PerformanceEntry[] = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: "longtask" });

  const isSeen = ([selector, words]: Sight): boolean => {
    const element = Array.from(document.querySelectorAll(selector)).at(-1);
    if (!element?.textContent.includes(words)) return false;
    return element.checkVisibility({ visibilityProperty: true }) && element.getBoundingClientRect().top < innerHeight;
  };
  const paintedAt = actedAt.then(async (from) => {
    do {
      if (clock() - from > 10_000) throw new Error(`The window never showed ${sight}`);
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    } while (sight && !isSeen(sight));
    return clock();
  });

  return async (endedAt) => {
    const [from, to] = await Promise.all([actedAt, endedAt ?? paintedAt]);
    tasks.push(...observer.takeRecords());
    observer.disconnect();
    const since = tasks.filter(({ startTime, duration }) => clock(startTime + duration) > from);
    return { ms: to - from, taskMs: Math.max(0, ...since.map(({ duration }) => duration)) };
  };
}

/** From the click or key of `act` until `end` has been painted, or until the time that it gives. */
export async function timed(
  page: Page,
  act: () => Promise<unknown>,
  end: Sight | (() => Promise<number>),
): Promise<Timing> {
  const stop = await page.evaluateHandle(startWatch, Array.isArray(end) ? end : undefined);
  await act();
  return stop.evaluate((stop, endedAt) => stop(endedAt), Array.isArray(end) ? undefined : await end());
}
