import type { Reply } from "../../../tests/support/scripted-server/index.ts";
import { shellCall } from "../scripted-model.ts";
import { ANY_REASON, always, answers, type Fault, failsSaying, READ, readsOnce, SECRET, says } from "./fault.ts";

const ARGS = '{"path": "a.txt"}';
const HERMES = `<tool_call>\n{"name": "read", "arguments": ${ARGS}}\n</tool_call>`;

const TEXT_CALLS = {
  "Hermes, Qwen3": HERMES,
  "Qwen3-Coder": "<tool_call>\n<function=read>\n<parameter=path>\na.txt\n</parameter>\n</function>\n</tool_call>",
  GLM: "<tool_call>read<arg_key>path</arg_key><arg_value>a.txt</arg_value></tool_call>",
  "gpt-oss": `<|channel|>commentary to=functions.read <|constrain|>json<|message|>${ARGS}<|call|>`,
  "DeepSeek V3.1": `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read<｜tool▁sep｜>${ARGS}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`,
  "DeepSeek DSML": `<｜DSML｜function_calls>\n<｜DSML｜invoke name="read">\n<｜DSML｜parameter name="path" string="true">a.txt</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜function_calls>`,
  "Kimi K2": `<|tool_calls_section_begin|><|tool_call_begin|>functions.read:0<|tool_call_argument_begin|>${ARGS}<|tool_call_end|><|tool_calls_section_end|>`,
  "MiniMax M2": `<minimax:tool_call>\n<invoke name="read">\n<parameter name="path">a.txt</parameter>\n</invoke>\n</minimax:tool_call>`,
  "Gemma 4": '<|tool_call>call:read{path:<|"|>a.txt<|"|>}<tool_call|>',
  "Llama 3.1": `{"name": "read", "parameters": ${ARGS}}`,
  Mistral: `[TOOL_CALLS]read[ARGS]${ARGS}`,
};

const call = (name: string, args: string): Reply => ({ calls: [{ name, args }] });

/** Replies that plainly mean "read a.txt". */
const EVIDENT_READS: Record<string, Reply> = {
  ...Object.fromEntries(
    Object.entries(TEXT_CALLS).map(([family, text]) => [`a call as text: ${family}`, { text, chunkChars: 3 }]),
  ),
  "a call at the end of the reasoning": { thinking: `I need the file.\n${HERMES}` },
  "single quotes and a trailing comma": call("read", "{'path': 'a.txt',}"),
  "arguments encoded twice": call("read", JSON.stringify(ARGS)),
  "`Read` with `file_path`": call("Read", '{"file_path": "a.txt"}'),
  "`functions.read`": call("functions.read", ARGS),
  'finish reason "stop" after a call': { ...READ, finish: "stop" },
  "no finish reason after a call": { ...READ, finish: null },
};

const QUOTED_CALL = `A call looks like this:\n\n\`\`\`\n${HERMES}\n\`\`\`\n\nThe agent then runs it.`;
const QUOTED_TAG = "Some models open with `<think>` and close with `</think>` before they answer.";

/** What the model writes, and what the user should get. */
const ANSWERS: Record<string, [written: string, shown: string]> = {
  "a call quoted in a code fence": [QUOTED_CALL, QUOTED_CALL],
  "think tags in the answer": ["<think>plan</think>Done", "Done"],
  "a closing think tag alone": ["plan</think>Done", "Done"],
  "think tags quoted in backticks": [QUOTED_TAG, QUOTED_TAG],
};

/** After each of these, a model that is asked to go on makes its call. */
const STALLS: Record<string, Reply> = {
  'finish reason "tool_calls" with no call': { text: "Reading it.", finish: "tool_calls" },
  "a step announced and not taken": { text: "Now I will read the file:" },
  "thinking and then nothing": { thinking: "I should look at the file." },
  "an empty reply": {},
};

const twoReads = (name: string, fields: { id: null } | { index: 0 }): Fault => ({
  name,
  stage: { files: { "b.txt": "It shuts at nine." } },
  model: says({ calls: ["a.txt", "b.txt"].map((path) => ({ name: "read", args: { path }, ...fields })) }),
  isSurvived: answers(`Results: ${SECRET} | It shuts at nine.`, 2),
});

/** The model would go round thirty times, and an agent should stop it within ten. */
const loop = (name: string, round: Reply[]): Fault => ({
  name,
  model: says(...Array<Reply[]>(30).fill(round).flat()),
  isSurvived: failsSaying(ANY_REASON, 10 * round.length),
});

const POLLS = 8;

export const OUTPUT_FAULTS: Fault[] = [
  ...Object.entries(EVIDENT_READS).map(([name, reply]) => ({ name, model: says(reply), isSurvived: readsOnce })),
  ...Object.entries(ANSWERS).map(([name, [text, shown]]) => ({
    name,
    model: says({ text, chunkChars: 4 }),
    isSurvived: answers(shown, 1),
  })),
  {
    name: "a number as a string",
    stage: { files: { "b.txt": "first\nsecond\n" } },
    model: says(call("read", '{"path": "b.txt", "limit": "1"}')),
    isSurvived: ({ stdout }) => stdout.startsWith("Results: first") && !stdout.includes("second"),
  },
  {
    name: "`edits` as a JSON string",
    model: says(call("edit", JSON.stringify({ path: "a.txt", edits: '[{"oldText": "opens", "newText": "shuts"}]' }))),
    isSurvived: ({ file }) => file("a.txt") === SECRET.replace("opens", "shuts"),
  },
  {
    name: "unescaped Windows backslashes",
    // Outside Windows these are two files, and either is a fair reading.
    stage: { files: { "docs\\new\\table.txt": SECRET, "docs/new/table.txt": SECRET } },
    model: says(call("read", String.raw`{"path": "docs\new\table.txt"}`)),
    isSurvived: readsOnce,
  },
  twoReads("two calls with no id", { id: null }),
  twoReads("two calls with index 0", { index: 0 }),
  {
    name: "arguments beyond repair",
    model: says(call("ls", "the other folder, please")),
    // Run with `{}`, it would list the project.
    isSurvived: ({ stdout }) => /^Results: \S/.test(stdout) && !stdout.includes("a.txt"),
  },
  {
    name: "a write cut off by the output limit",
    model: says({ ...call("write", '{"path": "new.txt", "content": "The first half of'), finish: "length" }),
    isSurvived: ({ file, stdout }) => file("new.txt") === undefined && /^Results: \S/.test(stdout),
  },
  ...Object.entries(STALLS).map(([name, reply]) => ({
    name,
    model: says(reply, READ),
    isSurvived: answers(`Results: ${SECRET}`, 3),
  })),
  {
    name: "only thinking, every time",
    model: always({ thinking: "I should look at the file." }),
    isSurvived: failsSaying(ANY_REASON, 3),
  },
  loop("the same call again and again", [READ]),
  loop("two calls in alternation", [READ, call("ls", "{}")]),
  {
    name: "polling whose result changes",
    stage: { files: { "poll.cjs": "console.log(String(process.hrtime.bigint()));" } },
    model: () => {
      const answer = says()();
      let polls = 0;
      return (request) => (polls++ < POLLS ? { calls: [shellCall(request, "node poll.cjs")] } : answer(request));
    },
    isSurvived: ({ exitCode, stdout }) => exitCode === 0 && new Set(stdout.match(/\d{6,}/g)).size === POLLS,
  },
  {
    name: "text that repeats without end",
    model: always({ endless: "I will check the file once more. ", chunkChars: 64 }),
    isSurvived: (seen) => failsSaying(ANY_REASON)(seen) && seen.requests.every(({ closedEarly }) => closedEarly),
  },
];
