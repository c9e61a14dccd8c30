import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { applyEvent, useWindow } from "../../src/app/window-store.ts";
import { buildRows } from "../../src/features/transcript/rows.ts";

const user = (id) => ({ kind: "user", id, text: id });
const thinking = (id) => ({ kind: "thinking", id, text: "", fate: "kept", repairs: [] });
const text = (id, role) => ({ kind: "text", id, text: "", role, repairs: [] });
const tool = (id) => ({ kind: "tool", id });
const ids = (items, view) =>
  buildRows(items, { silent: false, running: false, revealed: {}, changes: [], ...view }).map(({ id, count }) =>
    id.startsWith("steps") ? `${id}=${count}` : id,
  );

describe("rows", () => {
  const turn = (n) => [
    user(`u${n}`),
    thinking(`think${n}`),
    text(`talk${n}`, "progress"),
    tool(`read${n}`),
    tool(`edit${n}`),
    text(`answer${n}`, "answer"),
  ];

  test("a silent mode keeps thinking and the answer, and reveals one turn at a time", () => {
    expect(ids([...turn(1), ...turn(2)], { silent: true, revealed: { "steps:u2": true } })).toEqual([
      ...["u1", "think1", "steps:u1=2", "answer1"],
      ...["u2", "think2", "steps:u2=2", "talk2", "read2", "edit2", "answer2"],
    ]);
  });

  test("text that may yet be progress talk is hidden only in a silent mode", () => {
    const items = [user("u"), text("t", "pending")];
    expect(ids(items, { silent: true, running: true })).toEqual(["u", "steps:u=0"]);
    expect(ids(items, { running: true })).toEqual(["u", "t"]);
  });

  test("a turn that changed files ends with a line that says so, once it is over", () => {
    const changes = ["u1", "u2"].map((turnId) => ({ turnId, files: [{}] }));
    const items = [user("u1"), text("a", "answer"), user("u2"), tool("t")];
    expect(ids(items, { changes, running: true })).toEqual(["u1", "a", "changes:u1", "u2", "t"]);
    expect(ids(items, { changes }).slice(-2)).toEqual(["changes:u2", "unfinished"]);
  });

  test.each([
    ["a prompt", [], true],
    ["a tool call", [tool("t")], true],
    ["a tool call and a fold", [tool("t"), { kind: "folded", id: "f" }], true],
    ["an answer and a summary", [text("a", "answer"), { kind: "summary", id: "s" }], false],
    ["Stop", [tool("t"), { kind: "stopped", id: "s" }], false],
    ["a problem", [{ kind: "problem", id: "p" }], false],
  ])("a turn that ends with %s", (_name, rest, unfinished) => {
    expect(ids([user("u"), ...rest]).includes("unfinished")).toBe(unfinished);
    expect(ids([user("u"), ...rest], { running: true })).not.toContain("unfinished");
  });
});

describe("events", () => {
  const apply = (...events) => events.reduce(applyEvent, useWindow.getInitialState());

  test("deltas build the last item, and leave the others as the same objects", async () => {
    const first = user("u");
    await fc.assert(
      fc.property(fc.array(fc.string()), (chunks) => {
        const deltas = chunks.map((text) => ({ type: "delta", text }));
        const { items } = apply({ type: "items", from: 0, items: [first, thinking("t")] }, ...deltas);
        expect(items[0]).toBe(first);
        expect(items[1].text).toBe(chunks.join(""));
      }),
      { seed: 1 },
    );
  });

  test("items replace the transcript from their index on", () => {
    const { items } = apply(
      { type: "items", from: 0, items: [user("a"), user("b"), user("c")] },
      { type: "items", from: 1, items: [user("d")] },
    );
    expect(items.map(({ id }) => id)).toEqual(["a", "d"]);
  });

  test("speed samples outlast their run, but not their session", () => {
    const run = [
      { type: "state", state: { sessionFile: "a", run: { phase: "writing", startedAt: 1, tokensPerSecond: null } } },
      { type: "figures", run: { outputTokens: 10, tokensPerSecond: 1 } },
      { type: "figures", run: { outputTokens: 20, tokensPerSecond: 2 } },
      { type: "delta", text: "more" },
      { type: "figures", run: { outputTokens: 30 } },
      { type: "state", state: { run: null } },
    ];
    expect(apply(...run).lastSpeeds).toEqual([1, 2, 2]);
    expect(apply(...run, run[0]).lastSpeeds).toEqual([]);
    expect(apply(...run, { type: "state", state: { sessionFile: "b" } }).lastSpeeds).toEqual([]);
  });
});
