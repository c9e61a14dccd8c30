import type { TFunction } from "i18next";
import type { Problem } from "../../../runtime/protocol/problems.ts";

export function problemText(t: TFunction, { code, params }: Problem): string {
  // Under `replace`, a parameter can never be taken for one of i18next's options.
  return t(`problem.${code}`, { replace: params });
}
