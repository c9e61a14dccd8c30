import { Languages, Palette, SunMoon } from "lucide-react";
import { Language, Preferences, ThemeId } from "../../../runtime/protocol/preferences.ts";
import type { Action } from "../../app/action.ts";
import { setPreferences } from "../../app/preferences.ts";

export const appearanceActions: Action[] = [
  ...ThemeId.options.map(
    (theme): Action => ({
      id: `theme.${theme}`,
      group: "appearance.theme",
      label: `appearance.themes.${theme}`,
      icon: Palette,
      run: () => setPreferences({ theme }),
    }),
  ),
  ...Preferences.shape.scheme.unwrap().options.map(
    (scheme): Action => ({
      id: `scheme.${scheme}`,
      label: `appearance.useScheme.${scheme}`,
      icon: SunMoon,
      run: () => setPreferences({ theme: "minimal", scheme }),
    }),
  ),
  ...Language.options.map(
    (language): Action => ({
      id: `language.${language}`,
      label: `appearance.useLanguage.${language}`,
      icon: Languages,
      run: () => setPreferences({ language }),
    }),
  ),
];
