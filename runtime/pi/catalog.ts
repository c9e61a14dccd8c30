import { type Api, getSupportedThinkingLevels, type Model } from "@earendil-works/pi-ai";
import { getBuiltinModels } from "@earendil-works/pi-ai/providers/all";
import { Protocol, type ReasoningLevel } from "../protocol/models.ts";
import { describeModel, type ServedModel, SWITCH_LEVELS } from "../providers/dialects/dialect.ts";
import { PI_APIS } from "../providers/replay.ts";
import { cloudPresetOf } from "../providers/server.ts";
import type { Api as ServerApi } from "../providers/vendor-models.ts";

/** What Pi knows of a hosted vendor's models. Their own lists give little but the names. */
export function catalogOf(url: string): Model<Api>[] {
  const provider = cloudPresetOf(url)?.catalog;
  return provider ? getBuiltinModels(provider) : [];
}

/** A vendor may serve some models in another protocol, as OpenRouter does Claude. */
export function apiOfCatalogModel({ api, baseUrl }: Model<Api>): ServerApi | undefined {
  const protocol = Protocol.options.find((each) => PI_APIS[each] === api);
  return protocol && { protocol, baseUrl };
}

/** Pi offers every level for a model that has only a switch, and Off for Gemini 2.5 Pro, which refuses it. */
function levelsOf(model: Model<Api>): ReasoningLevel[] {
  const { compat = {}, id } = model;
  const isSwitch = "supportsReasoningEffort" in compat && compat.supportsReasoningEffort === false;
  const levels = getSupportedThinkingLevels(model).filter(
    (level) => (!isSwitch || SWITCH_LEVELS.includes(level)) && !(level === "off" && id.includes("gemini-2.5-pro")),
  );
  return levels.length > 1 ? levels : [];
}

export function describeCatalogModel(model: Model<Api>): ServedModel {
  return describeModel(model.id, {
    contextWindow: model.contextWindow,
    maxOutput: model.maxTokens,
    tools: true,
    vision: model.input.includes("image"),
    thinking: model.reasoning,
    levels: model.reasoning ? levelsOf(model) : [],
  });
}
