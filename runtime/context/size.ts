import type { Tool } from "@earendil-works/pi-ai";
import type { History, HistoryMessage, Prompt } from "./history.ts";
import { estimateTokens } from "./tokens.ts";

export type Block = HistoryMessage["content"][number];

/** The role markers that a chat template puts around a message. */
const MESSAGE_TOKENS = 4;
const IMAGE_TOKENS = 1200;

/** History is append-only and blocks are shared between its views, so each is measured once. */
const measured = new WeakMap<Block | Tool, number>();

function measureOnce(part: Block | Tool, text: () => string): number {
  const tokens = measured.get(part) ?? estimateTokens(text());
  measured.set(part, tokens);
  return tokens;
}

export function blockText(block: Block): string {
  switch (block.type) {
    case "text":
      return block.text;
    case "thinking":
      return block.thinking;
    case "toolCall":
      return JSON.stringify({ name: block.name, arguments: block.arguments });
    case "image":
      return `[${block.mimeType}]`;
  }
}

export function toolText({ name, description, parameters }: Tool): string {
  return JSON.stringify({ type: "function", function: { name, description, parameters } });
}

export function blockSize(block: Block): number {
  return block.type === "image" ? IMAGE_TOKENS : measureOnce(block, () => blockText(block));
}

export function toolSize(tool: Tool): number {
  return measureOnce(tool, () => toolText(tool));
}

export function messageSize({ content }: HistoryMessage): number {
  return (content as Block[]).reduce((tokens, block) => tokens + blockSize(block), MESSAGE_TOKENS);
}

export function historySize(history: History): number {
  return history.reduce((tokens, message) => tokens + messageSize(message), 0);
}

/** Uncalibrated; see `calibrate`. */
export function promptSize({ system, tools, messages }: Prompt): number {
  return tools.reduce((tokens, tool) => tokens + toolSize(tool), estimateTokens(system) + historySize(messages));
}

/** One prompt's size as Kochab estimated it and as the server counted it. */
export interface Calibration {
  estimated: number;
  counted: number;
}

/** In a smaller prompt the template's own text would swamp the ratio. */
const MIN_CALIBRATION_TOKENS = 200;

/** The poorest tokenizers take about four times the estimate for Chinese. A count above this is no count. */
export const MAX_SCALE = 6;

/** The server's tokens for each estimated one. */
export function scaleOf(calibration: Calibration | undefined): number {
  if (!calibration || calibration.estimated < MIN_CALIBRATION_TOKENS) return 1;
  const scale = calibration.counted / calibration.estimated;
  return scale > MAX_SCALE ? 1 : Math.max(0.5, scale);
}

/**
 * Turns an estimate into the server's tokens. Growth is never scaled down:
 * a low count may only mean that the template dropped old thinking.
 */
export function calibrate(estimate: number, calibration: Calibration | undefined): number {
  const scale = scaleOf(calibration);
  const known = Math.min(estimate, calibration?.estimated ?? 0);
  return Math.round(known * scale + (estimate - known) * Math.max(1, scale));
}
