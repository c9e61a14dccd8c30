import i18next from "i18next";
import { initReactI18next } from "react-i18next";
import { PROBLEM_MESSAGES, type ProblemCode } from "../../runtime/protocol/problems.ts";
import { conversation } from "./en/conversation.ts";
import { dashboard } from "./en/dashboard.ts";
import { safety } from "./en/safety.ts";
import { settings } from "./en/settings.ts";
import { shell } from "./en/shell.ts";

/** Typed as plain strings, because a problem's parameters are known only when it arrives. */
const problem: Record<ProblemCode, string> = PROBLEM_MESSAGES;

const en = { ...shell, ...conversation, ...dashboard, ...settings, ...safety, problem };

declare module "i18next" {
  interface CustomTypeOptions {
    resources: { translation: typeof en };
    strictKeyChecks: true;
  }
}

void i18next.use(initReactI18next).init({
  lng: "en",
  resources: { en: { translation: en } },
  initAsync: false,
  // React escapes what it renders.
  interpolation: { escapeValue: false },
});
