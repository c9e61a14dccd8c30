import * as z from "zod";
import { type Dialect, describeModel, GRADED_LEVELS, templateSwitch } from "./dialect.ts";

const Listing = z.object({
  data: z.array(z.object({ id: z.string(), owned_by: z.literal("vllm"), max_model_len: z.number().nullish() })).min(1),
});

export const vllm: Dialect = {
  name: "vLLM",
  ports: [8000],
  protocol: "openai-chat",

  async list(probe) {
    const listing = await probe.get("/v1/models", Listing);
    return listing?.data.map(({ id, max_model_len }) =>
      describeModel(id, {
        contextWindow: max_model_len ?? null,
        ...(/gpt-oss/i.test(id) && { thinking: true, levels: GRADED_LEVELS }),
      }),
    );
  },

  chatFields(level) {
    if (!level) return {};
    // Older versions refuse a `reasoning_effort` of "none".
    return { chat_template_kwargs: templateSwitch(level), ...(level !== "off" && { reasoning_effort: level }) };
  },
};
