import { type ReactNode, useCallback, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import type { CommandOutput } from "../../../runtime/protocol/commands.ts";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { SelectField } from "../../ui/fields.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useRunning } from "../composer/store.ts";
import { PageFrame, Section } from "../settings/page-frame.tsx";
import { RuleForm, RuleList } from "./rules.tsx";
import { TrustButtons } from "./trust.tsx";

const listRules = (): Promise<CommandOutput<"listRules"> | undefined> => call("listRules");
const listShells = (): Promise<CommandOutput<"listShells"> | undefined> => call("listShells");

/** Asks again when the window gets the focus, since every window shares these settings. */
function useListing<Listing>(list: () => Promise<Listing | undefined>): [Listing | undefined, () => void] {
  const [listing, setListing] = useState<Listing>();
  const refresh = useCallback(() => void list().then(setListing), [list]);
  useEffect(() => {
    refresh();
    window.addEventListener("focus", refresh);
    return () => window.removeEventListener("focus", refresh);
  }, [refresh]);
  return [listing, refresh];
}

export function PermissionsPage(): ReactNode {
  const { t } = useTranslation();
  const workspace = useWindow((store) => store.workspace);
  const trust = useWindow((store) => store.trust);
  const [all, refresh] = useListing(listRules);
  const { grants = [], rules = [] } = Object.groupBy(all ?? [], ({ effect }) =>
    effect === "allow" ? "grants" : "rules",
  );

  return (
    <PageFrame title={t("permissions.title")}>
      <Notice tone="info">{t("permissions.notSandbox")}</Notice>
      <Section title={t("permissions.grants")}>
        {all && grants.length === 0 && <p className="text-faint text-xs">{t("permissions.noGrants")}</p>}
        <RuleList rules={grants} onChanged={refresh} />
      </Section>
      <Section title={t("permissions.rules")}>
        <p className="text-faint text-xs">{t("permissions.rulesHint")}</p>
        <RuleList rules={rules} onChanged={refresh} />
        <RuleForm onChanged={refresh} />
      </Section>
      {workspace && (
        <Section title={t("trust.title")}>
          <div className="flex items-center gap-2">
            <p className="mr-2 flex-1 text-faint text-xs">{t(`trust.state.${trust}`)}</p>
            <TrustButtons />
          </div>
        </Section>
      )}
      <ShellField />
    </PageFrame>
  );
}

function ShellField(): ReactNode {
  const { t } = useTranslation();
  const [shells, refresh] = useListing(listShells);
  const running = useRunning();
  if (!shells || shells.available.length < 2) return null;
  return (
    <fieldset disabled={running} className="max-w-sm disabled:opacity-45">
      <SelectField
        label={t("permissions.shell")}
        hint={t("permissions.shellHint")}
        options={shells.available}
        nameOf={(shell) => t(`permissions.shellName.${shell}`)}
        value={shells.chosen}
        onChange={(shell) => call("chooseShell", { shell }).then(refresh)}
      />
    </fieldset>
  );
}
