import { type Endpoint, type ModelInfo, type ReasoningFormat, ReasoningLevel } from "../protocol/models.ts";
import type { Connection } from "./connection.ts";
import { SWITCH_LEVELS, templateSwitch, USUAL_LEVELS } from "./dialects/dialect.ts";

type Fields = Record<string, unknown>;

const effort = (level: ReasoningLevel): string => (level === "off" ? "none" : level);
/** A format that is only a switch names a level where the user has declared one above High. */
const topEffort = (level: ReasoningLevel): Fields =>
  level === "xhigh" || level === "max" ? { reasoning_effort: level } : {};

const FORMATS: Record<Exclude<ReasoningFormat, "auto">, (level: ReasoningLevel) => Fields> = {
  openai: (level) => ({ reasoning_effort: effort(level) }),
  openrouter: (level) => ({ reasoning: { effort: effort(level) } }),
  deepseek: (level) => ({ thinking: { type: level === "off" ? "disabled" : "enabled" }, ...topEffort(level) }),
  qwen: (level) => ({ enable_thinking: level !== "off", ...topEffort(level) }),
};

/** The levels that a model offers, once the user's declarations are laid over the server's word. */
export function offeredLevels(model: ModelInfo, endpoint: Endpoint): ReasoningLevel[] {
  if (endpoint.reasoning === false) return [];
  const isGuess = model.thinking === null || (endpoint.reasoning === true && model.levels.length === 0);
  if (!isGuess && model.levels.length === 0) return [];
  const isSwitch = endpoint.reasoningFormat === "deepseek" || endpoint.reasoningFormat === "qwen";
  const levels = new Set(isGuess ? (isSwitch ? SWITCH_LEVELS : USUAL_LEVELS) : model.levels);
  if (isGuess && endpoint.reasoning && !isSwitch) levels.add("minimal");
  if (endpoint.extraHighLevel) levels.add("xhigh");
  if (endpoint.maxLevel) levels.add("max");
  return ReasoningLevel.options.filter((level) => levels.has(level));
}

/** The offered level nearest to the wanted one. Wanting some thinking never gives Off. */
export function nearestLevel(wanted: ReasoningLevel | null, offered: readonly ReasoningLevel[]): ReasoningLevel | null {
  if (!wanted) return null;
  const rank = (level: ReasoningLevel): number => ReasoningLevel.options.indexOf(level);
  const candidates = wanted === "off" ? offered : offered.filter((level) => level !== "off");
  return candidates.findLast((level) => rank(level) <= rank(wanted)) ?? candidates[0] ?? null;
}

/** What a Chat Completions request carries besides the standard fields, the level in this server's form among them. */
export function chatFields({ endpoint, dialect, model, local }: Connection, level: ReasoningLevel | null): Fields {
  const format = endpoint.reasoningFormat;
  if (format !== "auto") return { ...dialect?.chatFields?.(null, model), ...(level && FORMATS[format](level)) };
  if (dialect) return dialect.chatFields?.(level, model) ?? {};
  if (!level) return {};
  // An unknown local server most likely renders a chat template; a hosted one may refuse fields that it does not know.
  return { ...FORMATS.openai(level), ...(local && { chat_template_kwargs: templateSwitch(level) }) };
}
