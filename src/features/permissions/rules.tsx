import { type ReactNode, type SubmitEvent, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Rule } from "../../../runtime/protocol/approvals.ts";
import { COMMANDS, type CommandInput } from "../../../runtime/protocol/commands.ts";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { folderName } from "../../i18n/format.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { SelectField, TextField } from "../../ui/fields.tsx";
import { revealInvisible } from "../approval/reveal-invisible.ts";

const NEW_RULE = COMMANDS.addRule.input.shape;

/** Grouped by project, with those for all projects first. */
export function RuleList({ rules, onChanged }: { rules: Rule[]; onChanged(): void }): ReactNode {
  const { t } = useTranslation();
  const groups = [...Map.groupBy(rules, ({ project }) => project ?? "")].sort(([a], [b]) => a.localeCompare(b));
  return groups.map(([project, group]) => {
    const name = project ? folderName(project) : t("permissions.allProjects");
    return (
      <section key={project} aria-label={name} className="mt-2 overflow-clip rounded-lg border border-line">
        <h5 className="flex gap-2 bg-inset px-3 py-1.5 text-xs">
          <span className="max-w-1/2 shrink-0 truncate font-medium">{name}</span>
          <span title={project} className="truncate text-faint">
            {project}
          </span>
        </h5>
        <ul>
          {group.map((rule) => (
            <RuleRow key={rule.id} rule={rule} onChanged={onChanged} />
          ))}
        </ul>
      </section>
    );
  });
}

function RuleRow({ rule: { id, effect, pattern }, onChanged }: { rule: Rule; onChanged(): void }): ReactNode {
  const { t } = useTranslation();
  const isGrant = effect === "allow";
  return (
    <li className="flex items-center gap-2 border-line border-t py-1 pr-1 pl-3">
      {!isGrant && <Badge tone={effect === "deny" ? "danger" : "warning"}>{t(`permissions.effect.${effect}`)}</Badge>}
      <code className="verbatim max-h-24 flex-1 overflow-y-auto text-xs">{revealInvisible(pattern)}</code>
      <Button
        variant="ghost"
        size="small"
        aria-label={t(isGrant ? "permissions.revokeGrant" : "permissions.removeRule", { pattern })}
        // The second click of a double click would remove the next rule too.
        onClick={({ detail: clicks }) => clicks < 2 && call("removeRule", { id }).then(onChanged)}
      >
        {t(isGrant ? "permissions.revoke" : "permissions.remove")}
      </Button>
    </li>
  );
}

export function RuleForm({ onChanged }: { onChanged(): void }): ReactNode {
  const { t } = useTranslation();
  const workspace = useWindow((store) => store.workspace);
  const [rule, setRule] = useState<CommandInput<"addRule">>({ effect: "ask", pattern: "", project: workspace });

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    setRule({ ...rule, pattern: "" });
    await call("addRule", rule);
    onChanged();
  }

  return (
    <form onSubmit={add} className="mt-3 grid grid-cols-[5rem_1fr_7.5rem_auto] items-end gap-2">
      <SelectField
        label={t("permissions.effectLabel")}
        options={NEW_RULE.effect.options}
        nameOf={(effect) => t(`permissions.effect.${effect}`)}
        value={rule.effect}
        onChange={(effect) => setRule({ ...rule, effect })}
      />
      <TextField
        label={t("permissions.pattern")}
        placeholder={t("permissions.patternPlaceholder")}
        maxLength={NEW_RULE.pattern.maxLength ?? undefined}
        value={rule.pattern}
        onChange={(pattern) => setRule({ ...rule, pattern })}
      />
      <SelectField
        label={t("permissions.scope")}
        options={workspace ? [workspace, null] : [null]}
        nameOf={(project) => t(project ? "permissions.thisProject" : "permissions.allProjects")}
        value={rule.project}
        onChange={(project) => setRule({ ...rule, project })}
      />
      <Button type="submit" disabled={rule.pattern.trim() === ""}>
        {t("permissions.add")}
      </Button>
    </form>
  );
}
