import type { PartSource, PromptPart } from "../protocol/inspection.ts";
import { type Marks, stateOf } from "./folding.ts";
import { type HistoryMessage, labelOf, type Prompt, toolSteps } from "./history.ts";
import { type Block, blockSize, blockText, toolSize, toolText } from "./size.ts";
import { isDigest } from "./thinking.ts";
import { estimateTokens } from "./tokens.ts";

/** The sections that Pi adds to the system prompt. */
const SECTIONS = /(<project_context>\n[\s\S]*\n<\/project_context>|<skills>\n[\s\S]*\n<\/skills>)/;

function systemParts(system: string): PromptPart[] {
  return system
    .split(SECTIONS)
    .filter((text) => text.trim())
    .map((text) => {
      const source = text.startsWith("<project_context>")
        ? "instructions"
        : text.startsWith("<skills>")
          ? "skills"
          : "system";
      return { source, label: "", text, tokens: estimateTokens(text), result: null };
    });
}

function sourceOf(message: HistoryMessage, block: Block, index: number): PartSource {
  if (message.role === "toolResult") return "result";
  if (block.type === "thinking") return "thinking";
  if (block.type === "toolCall") return "call";
  if (message.role === "assistant") return "answer";
  if (message.origin === "summary" && index === 0) return "summary";
  return isDigest(block) ? "digest" : "user";
}

/** A request piece by piece, in the order sent. The parts add up to `total`, the calibrated size of the whole. */
export function breakDown(prompt: Prompt, marks: Marks, total: number): PromptPart[] {
  const callByResult = new Map(toolSteps(prompt.messages).map(({ index, call }) => [index, call]));
  const parts: PromptPart[] = [
    ...systemParts(prompt.system),
    ...prompt.tools.map((tool): PromptPart => {
      return { source: "tool", label: tool.name, text: toolText(tool), tokens: toolSize(tool), result: null };
    }),
    ...prompt.messages.flatMap((message, at) =>
      message.content.map((block, index) => {
        const call = block.type === "toolCall" ? block : callByResult.get(at);
        return {
          source: sourceOf(message, block, index),
          label: call ? labelOf(call) : "",
          text: blockText(block),
          tokens: blockSize(block),
          result: message.role === "toolResult" ? stateOf(message, marks) : null,
        };
      }),
    ),
  ];

  const scale = total / parts.reduce((tokens, part) => tokens + part.tokens, 0);
  let exact = 0;
  return parts.map((part) => {
    const before = Math.round(exact);
    exact += part.tokens * scale;
    return { ...part, tokens: Math.round(exact) - before };
  });
}
