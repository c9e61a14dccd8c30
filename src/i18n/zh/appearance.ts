import type { appearance as english } from "../en/appearance.ts";
import type { Translation } from "../translation.ts";

export const appearance: Translation<typeof english> = {
  appearance: {
    title: "外观",
    theme: "主题",
    scheme: "明暗",
    language: "语言",
    sample: "从哪里开始？",
    themes: {
      minimal: "极简",
      "ink-wash": "水墨",
      wuxia: "武侠剑客",
      nekomimi: "温柔猫耳",
      cream: "奶油暖居",
      "midnight-glass": "午夜琉璃",
      cyber: "赛博科技",
    },
    schemes: { system: "跟随系统", light: "浅色", dark: "深色" },
    languages: { system: "跟随系统", en: "English", zh: "中文" },
    useScheme: {
      system: "主题：极简（跟随系统）",
      light: "主题：极简（浅色）",
      dark: "主题：极简（深色）",
    },
    useLanguage: { en: "语言：English", zh: "语言：中文" },
  },
};
