import * as z from "zod";

/** The themes, each with the canvas that a window shows until its page has loaded. A theme with one colour has that scheme only. */
const canvases = {
  minimal: { light: "#f4f4f5", dark: "#0d0d0f" },
  "ink-wash": { light: "#ebeae3" },
  wuxia: { dark: "#1c1412" },
  nekomimi: { light: "#fce9ef" },
  cream: { light: "#f6e9d2" },
  "midnight-glass": { dark: "#0b1028" },
  cyber: { dark: "#05080b" },
};

export type ThemeId = keyof typeof canvases;
export const CANVASES: Record<ThemeId, { light?: string; dark?: string }> = canvases;
export const ThemeId = z.enum(Object.keys(canvases) as ThemeId[]);

export const Language = z.enum(["en", "zh"]);
export type Language = z.infer<typeof Language>;

/** What all windows share. A missing or unknown value becomes its default. */
export const Preferences = z.object({
  theme: ThemeId.catch("minimal"),
  /** For Minimal. Each other theme is either light or dark. */
  scheme: z.enum(["system", "light", "dark"]).catch("system"),
  /** `null` follows the system. */
  language: Language.nullable().catch(null),
  zoom: z.coerce.number().min(0.5).max(2).catch(1),
});
export type Preferences = z.infer<typeof Preferences>;
