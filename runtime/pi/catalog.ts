import { type Api, getSupportedThinkingLevels, type Model } from "@earendil-works/pi-ai";
import { getBuiltinModels } from "@earendil-works/pi-ai/providers/all";
import { describeModel, type ServedModel } from "../providers/dialects/dialect.ts";
import { cloudPresetOf } from "../providers/server.ts";

/** What Pi knows of a hosted vendor's models. Their own lists give little but the names. */
export function catalogOf(url: string): Model<Api>[] {
  const provider = cloudPresetOf(url)?.catalog;
  return provider ? getBuiltinModels(provider) : [];
}

export function describeCatalogModel(model: Model<Api>): ServedModel {
  return describeModel(model.id, {
    contextWindow: model.contextWindow,
    maxOutput: model.maxTokens,
    tools: true,
    vision: model.input.includes("image"),
    thinking: model.reasoning,
    levels: model.reasoning ? getSupportedThinkingLevels(model) : [],
  });
}
