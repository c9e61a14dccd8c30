import * as fc from "fast-check";
import { expect, test } from "vitest";
import { CallDeltas } from "../../runtime/providers/call-deltas.ts";

interface Delta {
  index?: number;
  id?: string;
  function: { name?: string; arguments?: unknown };
}

/** The calls that a reader which trusts the index finds in the mended deltas. */
function assemble(deltas: Delta[]) {
  const mender = new CallDeltas();
  const calls: { name: string; args: string }[] = [];
  for (const delta of deltas) {
    mender.mend({ choices: [{ delta: { tool_calls: [delta] } }] });
    const index = delta.index ?? expect.unreachable();
    const { name = delta.function.name ?? "", args = "" } = calls[index] ?? {};
    calls[index] = { name, args: args + delta.function.arguments };
  }
  return calls;
}

test("calls come out whole however the server numbers, names and cuts them", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "}", "{", '"', " ", "\\", "字"), maxLength: 8 });
  const call = fc.record({
    name: fc.constantFrom("read", "write"),
    args: text.map((path) => JSON.stringify({ path })),
  });
  const habit = fc.constantFrom("own", "same", "none");
  const habits = fc.record({
    index: habit,
    id: habit,
    repeatsName: fc.boolean(),
    size: fc.integer({ min: 1, max: 12 }),
  });

  const holds = fc.property(
    fc.array(call, { minLength: 1, maxLength: 4 }),
    habits,
    (calls, { index, id, repeatsName, size }) => {
      const deltas = calls.flatMap(({ name, args }, position) =>
        ["", ...(args.match(new RegExp(`.{1,${size}}`, "g")) ?? [])].map((piece, at) => ({
          index: { own: position, same: 0, none: undefined }[index],
          id: at === 0 ? { own: `call_${position}`, same: "call", none: undefined }[id] : undefined,
          function: { name: at === 0 || repeatsName ? name : undefined, arguments: piece },
        })),
      );
      expect(assemble(deltas)).toEqual(calls);
    },
  );
  await fc.assert(holds, { seed: 3, numRuns: 2000 });
});

test("interleaved calls stay apart", () => {
  const part = (index: number, args: string, name?: string) => ({ index, function: { name, arguments: args } });
  expect(assemble([part(0, '{"a":', "read"), part(1, '{"b":', "ls"), part(0, "1}"), part(1, "2}")])).toEqual([
    { name: "read", args: '{"a":1}' },
    { name: "ls", args: '{"b":2}' },
  ]);
});

test("two calls with sloppy arguments and one index stay apart", () => {
  const whole = (args: string) => ({ index: 0, function: { name: "read", arguments: args } });
  expect(assemble([whole("{'path': 'a'}"), whole("{'path': 'b'}")])).toHaveLength(2);
});

test("a closing delta that repeats the name is not a second call", () => {
  const part = (args: string) => ({ index: 0, id: "a", function: { name: "ls", arguments: args } });
  expect(assemble([part("{}"), part("")])).toEqual([{ name: "ls", args: "{}" }]);
});

test("arguments that come as an object become JSON", () => {
  expect(assemble([{ function: { name: "read", arguments: { path: "a" } } }])).toEqual([
    { name: "read", args: '{"path":"a"}' },
  ]);
});

test.each([
  ["eos", "stop"],
  ["STOP", "stop"],
  ["max_tokens", "length"],
  ["tool_use", "tool_calls"],
  ["content_filter", "content_filter"],
])("the finish reason %s is read as %s", (given, read) => {
  const choice = { finish_reason: given };
  new CallDeltas().mend({ choices: [choice] });
  expect(choice.finish_reason).toBe(read);
});
