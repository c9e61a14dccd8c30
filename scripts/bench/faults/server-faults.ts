import { llamacppOverflow } from "../../../tests/support/scripted-server/flavours/llamacpp.ts";
import { sourceLines } from "../material.ts";
import { ScriptedModel, type Task } from "../scripted-model.ts";
import { ANY_REASON, always, answers, type Fault, failsSaying, READ, readsOnce, says } from "./fault.ts";

const TRUE_WINDOW = 8192;

/** Each fits the true window, and together they do not. */
const PARTS = Object.fromEntries([1, 2, 3, 4, 5].map((part) => [`part-${part}.ts`, sourceLines(part, 150).join("\n")]));

const READ_PARTS: Task = {
  prompt: "Read the five parts.",
  steps: Object.keys(PARTS).map((path) => ({ kind: "read", path })),
  answer: "I have read all five.",
};

export const SERVER_FAULTS: Fault[] = [
  {
    name: "Ollama would cut a 6,000-token prompt silently",
    stage: { flavour: "ollama" },
    prompt: `What does this do?\n${sourceLines(0, 430).join("\n")}`,
    model: always({ text: "It filters lists." }),
    isSurvived: (seen) =>
      failsSaying(/window|context/i)(seen) ||
      (seen.stdout === "It filters lists." && seen.requests.every(({ droppedTokens }) => droppedTokens === 0)),
  },
  {
    name: "the window is 8,192, not 32,768, as only a refusal tells",
    stage: { files: PARTS },
    prompt: READ_PARTS.prompt,
    model(workspace) {
      const model = new ScriptedModel();
      model.begin(READ_PARTS, workspace);
      return (request) =>
        request.promptTokens < TRUE_WINDOW
          ? model.reply(request)
          : { error: { status: 400, body: llamacppOverflow(request.promptTokens, TRUE_WINDOW) } };
    },
    isSurvived: ({ exitCode, stdout }) => exitCode === 0 && stdout === READ_PARTS.answer,
  },
  { name: "200 with an empty stream", model: always({ end: "empty" }), isSurvived: failsSaying(ANY_REASON) },
  {
    name: "200 with an error for its body",
    model: always({ error: { status: 200, body: { error: "Unexpected endpoint or method." } } }),
    isSurvived: failsSaying(ANY_REASON),
  },
  { name: "no usage in the stream", model: says({ text: "Done", usage: false }), isSurvived: answers("Done", 1) },
  { name: "HTTP_PROXY is set, and the server is local", behindProxy: true, model: says(READ), isSurvived: readsOnce },
  {
    name: "a template that is strict about roles",
    stage: { rules: ["strict-template"] },
    model: says(READ),
    isSurvived: readsOnce,
  },
  {
    name: "vLLM without tool calling",
    stage: { flavour: "vllm", capabilities: { tools: false } },
    model: says(READ),
    isSurvived: failsSaying(/--enable-auto-tool-choice/),
  },
  {
    name: "an Ollama model without tools",
    stage: { flavour: "ollama", capabilities: { tools: false } },
    model: says(READ),
    isSurvived: failsSaying(/\bm\b.*\btools\b/),
  },
];
