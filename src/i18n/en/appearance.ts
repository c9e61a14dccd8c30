export const appearance = {
  appearance: {
    title: "Appearance",
    theme: "Theme",
    scheme: "Light or dark",
    language: "Language",
    sample: "Shall we begin?",
    themes: {
      minimal: "Minimal",
      "ink-wash": "Ink Wash",
      wuxia: "Wuxia Swordsman",
      nekomimi: "Gentle Nekomimi",
      cream: "Cream Comfort",
      "midnight-glass": "Midnight Glass",
      cyber: "Cyber Tech",
    },
    schemes: { system: "System", light: "Light", dark: "Dark" },
    languages: { system: "System", en: "English", zh: "中文" },
    useScheme: {
      system: "Theme: Minimal, as the system",
      light: "Theme: Minimal, light",
      dark: "Theme: Minimal, dark",
    },
    useLanguage: { en: "Language: English", zh: "Language: 中文" },
  },
} as const;
