import { isDeepStrictEqual } from "node:util";
import { isStreaming, type WindowEvent, type WindowState } from "../protocol/state.ts";
import type { TranscriptItem } from "../protocol/transcript.ts";

interface Snapshot {
  state: WindowState;
  items: readonly TranscriptItem[];
}

/** About two frames: text still looks smooth, and a fast stream costs the window no more than a slow one. */
const BATCH_MS = 30;
/** A stream's counts and speed change with every delta, weigh more than its text, and cannot be read faster. */
const FIGURES_MS = 500;

function changes<Fields extends object>(before: Fields | undefined | null, after: Fields | null): Partial<Fields> {
  const changed = Object.entries(after ?? {}).filter(
    ([key, now]) => !isDeepStrictEqual(now, before?.[key as keyof Fields]),
  );
  return Object.fromEntries(changed) as Partial<Fields>;
}

function stateEvents(before: WindowState | undefined, after: WindowState): WindowEvent[] {
  const state = changes(before, after);
  const keys = Object.keys(state);
  if (keys.length === 0) return [];
  const phaseGoesOn = after.run && after.run.phase === before?.run?.phase;
  if (phaseGoesOn && keys.every((key) => key === "run" || (key === "context" && before.context && after.context)))
    return [{ type: "figures", run: changes(before.run, after.run), context: changes(before.context, after.context) }];
  return [{ type: "state", state }];
}

/** `undefined` where more has changed than a text's end and its role. */
function growthEvents(
  before: TranscriptItem | undefined,
  after: TranscriptItem | undefined,
): WindowEvent[] | undefined {
  if (!before || !after || !("text" in before) || !("text" in after) || !after.text.startsWith(before.text))
    return undefined;
  const text = after.text.slice(before.text.length);
  const events: WindowEvent[] = text ? [{ type: "delta", text }] : [];
  if (before.kind === "text" && after.kind === "text" && before.role !== after.role)
    events.push({ type: "role", role: after.role });
  return isDeepStrictEqual({ ...before, text: "", role: "" }, { ...after, text: "", role: "" }) ? events : undefined;
}

/** The events that turn what the window has into `after`. */
function eventsBetween(before: Snapshot | undefined, after: Snapshot): WindowEvent[] {
  const events = stateEvents(before?.state, after.state);
  const old = before?.items ?? [];
  let from = 0;
  while (from < old.length && (old[from] === after.items[from] || isDeepStrictEqual(old[from], after.items[from])))
    from++;
  if (before && from === old.length && from === after.items.length) return events;
  const isLast = from === old.length - 1 && from === after.items.length - 1;
  const growth = isLast ? growthEvents(old[from], after.items[from]) : undefined;
  return [...events, ...(growth ?? [{ type: "items", from, items: after.items.slice(from) }])];
}

/** Keeps one window up to date by sending it, in batches, only what has changed. Idle, it holds no timer. */
export class Feed {
  readonly #snapshot: () => Snapshot;
  #listener: ((events: WindowEvent[]) => void) | undefined;
  #sent: Snapshot | undefined;
  #timer: NodeJS.Timeout | undefined;
  #figuresDueAt = 0;

  constructor(snapshot: () => Snapshot) {
    this.#snapshot = snapshot;
  }

  /** A new listener has nothing yet, and gets everything. */
  attach(listener: ((events: WindowEvent[]) => void) | undefined): void {
    this.#listener = listener;
    this.#sent = undefined;
    this.flush();
  }

  readonly touch = (): void => {
    this.#timer ??= setTimeout(() => this.#send(performance.now() < this.#figuresDueAt), BATCH_MS);
  };

  flush(): void {
    this.#send(false);
  }

  #send(mayHoldFigures: boolean): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#listener) return;
    const now = this.#snapshot();
    const sent = this.#sent;
    const events = eventsBetween(sent, now);
    const first = events[0]?.type;
    this.#sent = now;
    if (first === "figures" && mayHoldFigures && sent && isStreaming(now.state.run) && events[1]?.type !== "items") {
      events.shift();
      this.#sent = { ...now, state: sent.state };
      this.touch();
    } else if (first === "figures" || first === "state") {
      this.#figuresDueAt = performance.now() + FIGURES_MS;
    }
    if (events.length > 0) this.#listener(events);
  }
}
