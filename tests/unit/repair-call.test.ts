import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { repairCall } from "../../runtime/providers/repair/call.ts";
import { OFFERED_TOOLS, offeredTool } from "../support/offered-tools.ts";

const raw = String.raw;
const seeded = { seed: 7, numRuns: 1000 };
const ticket = {
  name: "create_ticket",
  parameters: {
    type: "object",
    properties: {
      ticketTitle: { type: "string" },
      labels: { type: "array", items: { type: "integer" } },
      owner: { anyOf: [{ type: "string" }, { type: "null" }] },
      meta: { type: "object", properties: { urgent: { type: "boolean" } } },
    },
    required: ["ticketTitle"],
  },
};
const tools = [...OFFERED_TOOLS, ticket, { name: "anything", parameters: {} }, offeredTool("ask", { input: "string" })];
const repair = (name, args) => repairCall({ name, args }, tools);
const EDIT = { path: "a", oldText: "x", newText: "y" };

describe("arguments with one clear meaning", () => {
  test.each([
    "{'path': 'a.txt',}",
    '{path: "a.txt"}',
    raw`"{\"path\":\"a.txt\"}"`,
    '```json\n{"path": "a.txt"}\n```',
    '{"arguments": {"path": "a.txt"}}',
    raw`{"name": "read", "parameters": "{\"path\": \"a.txt\"}"}`,
    '{"path": "a.txt", "limit": null, "offset": None}',
    '{"path": "a.txt", "limit": "null"}',
    '{"file_path": "a.txt"}',
    '{"filePath": "a.txt", "path": "a.txt", "explanation": "to see it"}',
    raw`{"path": "a.txt\n"}`,
  ])("%s", (args) => {
    expect(repair("read", args)).toEqual({ name: "read", args: { path: "a.txt" }, repairs: ["arguments"] });
  });

  test.each([
    ["read", '{"path":"a","limit":"20"}', { path: "a", limit: 20 }],
    ["grep", "{'pattern': 404, 'ignoreCase': True}", { pattern: "404", ignoreCase: true }],
    ["grep", '{"query":"a","-i":"false","include":"*.ts"}', { pattern: "a", ignoreCase: false, glob: "*.ts" }],
    ["ls", "", {}],
    ["write", '{"path":"a","content":"one\n\ttwo"}', { path: "a", content: "one\n\ttwo" }],
    ["write", raw`{'path':'a','content':'it\'s "so"\n'}`, { path: "a", content: 'it\'s "so"\n' }],
    ["edit", { file_path: "a", old_string: "x", new_str: "y", replace_all: false }, EDIT],
    ["edit", { path: "a", edits: [{ oldText: "x", newText: "y" }] }, EDIT],
    ["edit", { path: "a", edits: '[{"old_string": "x", "new_string": "y"}]' }, EDIT],
    ["bash", { cmd: ["bash", "-lc", "ls -a"], workdir: "." }, { command: "ls -a" }],
    [
      "create_ticket",
      { ticket_title: "t", labels: '["1", 2]', meta: '{"urgent": "true"}' },
      { ticketTitle: "t", labels: [1, 2], meta: { urgent: true } },
    ],
  ])("%s %j", (name, given, args) => expect(repair(name, given)).toEqual({ name, args, repairs: ["arguments"] }));
});

describe("backslashes", () => {
  test.each([
    raw`C:\new\table.txt`,
    raw`src\new.ts`,
    raw`C:\Users\bob\报告\file.txt`,
    raw`..\utils\format.ts`,
    raw`\\server\share\notes.txt`,
  ])("stay in the path %s", (path) => expect(repair("read", `{"path":"${path}"}`).args).toEqual({ path }));

  test("come back in a path that the server has parsed", () => {
    expect(repair("read", { file_path: "C:\new\table.txt" }).args).toEqual({ path: raw`C:\new\table.txt` });
  });

  test.each([
    raw`type C:\new\table.txt`,
    raw`cd D:\temp && dir C:\Users\tom`,
    raw`.\scripts\test.ps1`,
    raw`& 'C:\Program Files\nodejs\node.exe' -v`,
    raw`grep '\d\+' a.txt`,
  ])("stay in the command %s", (command) =>
    expect(repair("bash", `{"command":"${command}"}`).args).toEqual({ command }),
  );

  test.each([raw`\d+\.\w`, raw`\bword\b`, raw`foo\(`])("stay in the pattern %s", (pattern) => {
    expect(repair("grep", `{"pattern":"${pattern}"}`).args).toEqual({ pattern });
  });

  test("an invalid escape in content leaves its line breaks alone", () => {
    expect(repair("write", raw`{"path":"a","content":"if x:\nfind('\d')\n"}`).args.content).toBe(
      "if x:\nfind('\\d')\n",
    );
  });
});

describe("names", () => {
  test.each([
    ["Read", "read", { path: "a" }],
    ["functions.read", "read", { path: "a" }],
    ["read<|channel|>commentary", "read", { path: "a" }],
    ["read_file", "read", { path: "a" }],
    ["Glob", "find", { pattern: "*" }],
    ["str_replace", "edit", EDIT],
    ["run_command", "bash", { command: "ls" }],
    ["CreateTicket", "create_ticket", { ticketTitle: "t" }],
  ])("%s is %s", (given, name, args) => expect(repair(given, args)).toEqual({ name, args, repairs: ["toolName"] }));

  test("a shell's name means the offered shell", () => {
    const offered = [offeredTool("powershell", { command: "string" })];
    expect(repairCall({ name: "Bash", args: { cmd: "dir" } }, offered)).toEqual({
      name: "powershell",
      args: { command: "dir" },
      repairs: ["toolName", "arguments"],
    });
  });

  test("an offered tool wins over an alias, and an alias never reaches a tool that was not offered", () => {
    const offered = [OFFERED_TOOLS[0], offeredTool("read_file", { uri: "string" })];
    expect(repairCall({ name: "read_file", args: { uri: "a" } }, offered).name).toBe("read_file");
    expect(repairCall({ name: "write_file", args: {} }, offered).error).toBe(
      'There is no tool "write_file". Use one of: read, read_file.',
    );
  });
});

describe("errors", () => {
  test.each([
    ["write", '{"path":"a","content":"hal', "complete JSON"],
    ["write", '{"path":"a","content":"x"', "complete JSON"],
    ["write", '{"path":"a","content":"say "hi" now"}', "complete JSON"],
    ["write", '{"path":"a","content":"x","content":"y"}', "complete JSON"],
    ["write", raw`{"path":"a","content":"open('C:\data\new')"}`, "complete JSON"],
    ["write", '{"path":"a","content":"print(\'a\\n\')\nend"}', "complete JSON"],
    ["bash", raw`{"command":"dir C:\Program Files\nodejs"}`, "complete JSON"],
    ["read", '{"path":"a"}{"path":"b"}', "complete JSON"],
    ["read", '{"path":}', "complete JSON"],
    ["ls", "src", "complete JSON"],
    ["ls", "[".repeat(50_000), "complete JSON"],
    ["write", { path: "a", content: null }, '"content" must be'],
    ["read", { path: "a", limit: "many" }, '"limit" must be'],
    ["edit", { path: "a", oldText: "x" }, "Missing: newText"],
    ["edit", { ...EDIT, replace_all: true }, '"replace_all"'],
    ["edit", { path: "a", edits: [EDIT, EDIT] }, "exactly one"],
    ["write", { path: "a", content: "x", append: true }, '"append"'],
    ["bash", { command: "rm -r out", cwd: "web" }, '"cwd"'],
    ["read", { path: "a", file_path: "b" }, "twice"],
  ])("case %#: %s is refused", (name, args, message) => {
    expect(repair(name, args)).toMatchObject({ args: {}, error: expect.stringContaining(message) });
  });

  test("show the right form", () => {
    expect(repair("read", "").error).toBe(
      'Missing: path. The call did not run. Call read with {"path": "..."} (optional: offset, limit).',
    );
  });

  test("a call that was cut off does not run, even where it parses", () => {
    const call = { name: "write", args: '{"path":"a","content":"x"}', cutOff: true };
    expect(repairCall(call, tools).error).toContain("Write less at once");
  });

  test("no strict prefix of a write's arguments runs", () => {
    const check = fc.property(fc.string({ unit: fc.constantFrom(..."a\"'\\\n{}`,:") }), (content) => {
      const whole = JSON.stringify({ path: "a", content });
      for (const source of [whole, JSON.stringify(whole)]) {
        for (let length = 0; length < source.length; length++) {
          expect(repair("write", source.slice(0, length)).error).toBeDefined();
        }
      }
    });
    return fc.assert(check, { ...seeded, numRuns: 100 });
  });
});

describe("valid calls", () => {
  const expectUntouched = (name, args) => {
    const source = JSON.stringify(args);
    expect(repair(name, source)).toEqual({ name, args: JSON.parse(source), repairs: [] });
  };

  test.each([
    ["bash", { command: "python - <<EOF\nwith open('a') as f:\n\tprint(f)\nclass C:\npass\nEOF" }],
    ["bash", { command: "cd C:\\new\nnpm test" }],
    ["bash", { command: raw`printf 'a:\tb\n' | sed 's/\./\'/'` }],
    ["read", { path: raw`\\server\new\n` }],
    ["write", { path: "a.json", content: '{"a": 1}' }],
    ["ask", { input: '{"input": "x"}' }],
    ["create_ticket", { ticketTitle: "1", owner: null, extra: "2", file: "a\nb" }],
  ])("%s %j is untouched", expectUntouched);

  test("are never altered", () => {
    const tricky = fc.string({ unit: fc.constantFrom(..."\\\n\t\b\"'nu C:/{}", "C:\\", "null") });
    const text = fc.oneof(tricky, fc.string({ unit: "binary" }));
    const line = text.map((value) => value.replace(/\p{Cc}/gu, ""));
    const call = fc.oneof(
      fc.tuple(fc.constant("write"), fc.record({ path: line, content: text })),
      fc.tuple(fc.constant("edit"), fc.record({ path: line, oldText: text, newText: text })),
      fc.tuple(fc.constant("bash"), fc.record({ command: line, timeout: fc.nat() })),
      fc.tuple(fc.constant("grep"), fc.record({ pattern: line, ignoreCase: fc.boolean() })),
      fc.tuple(fc.constant("anything"), fc.dictionary(fc.string(), fc.jsonValue())),
    );
    return fc.assert(
      fc.property(call, ([name, args]) => expectUntouched(name, args)),
      seeded,
    );
  });
});

test("another agent's shell call reaches cmd, with its wish for the background", () => {
  const properties = { command: { type: "string" }, background: { type: "boolean" } };
  const tools = [{ name: "cmd", parameters: { type: "object", properties, required: ["command"] } }];
  expect(repairCall({ name: "Bash", args: '{"command":"npm start","run_in_background":true}' }, tools)).toMatchObject({
    name: "cmd",
    args: { command: "npm start", background: true },
  });
});
