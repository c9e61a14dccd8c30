import { expect, test } from "vitest";
import { Endpoint } from "../../runtime/protocol/models.ts";
import { PRESETS } from "../../runtime/protocol/presets.ts";
import { fromDraft, toDraft } from "../../src/features/settings/endpoint-draft.ts";

const typed = (fields) => fromDraft({ ...toDraft({ url: "localhost:8080" }), ...fields });

test("the form gives back every endpoint unchanged", () => {
  const prices = { input: 0.27, output: 1.1, cacheRead: 0, cacheWrite: 3 };
  const declared = { url: "x", contextWindow: 8192, maxOutput: 512, images: false, maxLevel: true, prices };
  for (const endpoint of [declared, ...PRESETS.map((preset) => preset.endpoint)]) {
    expect(fromDraft(toDraft(endpoint))).toEqual({ endpoint: Endpoint.parse(endpoint), invalid: [] });
  }
});

test("a token count may have thousands separators", () => {
  expect(typed({ contextWindow: "1,048,576" }).endpoint.contextWindow).toBe(1_048_576);
});

test("an empty cache price is the input price", () => {
  const { prices } = typed({ input: "2", output: "8", cacheRead: "0.5" }).endpoint;
  expect(prices).toEqual({ input: 2, output: 8, cacheRead: 0.5, cacheWrite: 2 });
});

test("each field that cannot be saved is named", () => {
  expect(typed({ url: " ", contextWindow: "32k", maxOutput: "3", output: "1,5" })).toEqual({
    invalid: ["url", "contextWindow", "maxOutput", "output"],
  });
});
