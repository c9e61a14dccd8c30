import { type ReactNode, useState } from "react";
import { useTranslation } from "react-i18next";
import { Endpoint, ReasoningFormat } from "../../../runtime/protocol/models.ts";
import { formatCount } from "../../i18n/format.ts";
import { Disclosure } from "../../ui/disclosure.tsx";
import { SelectField, SwitchField, TextField } from "../../ui/fields.tsx";
import { type DraftProps, PRICE_NAMES } from "./endpoint-draft.ts";
import { Section } from "./page-frame.tsx";

const PROTOCOLS = Endpoint.shape.protocol.unwrap().options;
const AUTO_YES_NO = [null, true, false];

export function AdvancedFields(props: DraftProps): ReactNode {
  const { t } = useTranslation();
  const [toggled, setToggled] = useState(false);
  const hidesError = props.invalid.some((name) => name !== "url" && name !== "name");
  if (hidesError && !toggled) setToggled(true);
  return (
    <div>
      <Disclosure open={toggled} onToggle={() => setToggled(!toggled)}>
        <span className="font-medium text-xs">{t("endpoint.advanced")}</span>
      </Disclosure>
      {toggled && <Fields {...props} />}
    </div>
  );
}

function Fields({ draft, invalid, onChange }: DraftProps): ReactNode {
  const { t } = useTranslation();
  return (
    <div className="flex flex-col gap-4">
      <p className="text-faint text-xs">{t("endpoint.advancedHint")}</p>
      <div className="grid grid-cols-2 gap-3">
        <SelectField
          label={t("endpoint.protocol")}
          options={PROTOCOLS}
          nameOf={(protocol) => t(`endpoint.protocolName.${protocol}`)}
          value={draft.protocol}
          onChange={(protocol) => onChange({ protocol })}
        />
        <SelectField
          label={t("endpoint.reasoningFormat")}
          options={ReasoningFormat.options}
          nameOf={(format) => t(`endpoint.formatName.${format}`)}
          value={draft.reasoningFormat}
          onChange={(reasoningFormat) => onChange({ reasoningFormat })}
        />
        {(["contextWindow", "maxOutput"] as const).map((name) => {
          const minimum = formatCount(Endpoint.shape[name].unwrap().unwrap().minValue);
          return (
            <TextField
              key={name}
              label={t(`endpoint.${name}`)}
              inputMode="numeric"
              placeholder={t("endpoint.auto")}
              error={invalid.includes(name) ? t("endpoint.invalid.tokens", { minimum }) : undefined}
              value={draft[name]}
              onChange={(value) => onChange({ [name]: value })}
            />
          );
        })}
      </div>
      <div className="grid grid-cols-3 gap-3">
        {(["reasoning", "images", "prefill"] as const).map((name) => (
          <SelectField
            key={name}
            label={t(`endpoint.${name}`)}
            hint={name === "prefill" ? t("endpoint.prefillHint") : undefined}
            options={AUTO_YES_NO}
            nameOf={(value) => t(value === null ? "endpoint.auto" : value ? "endpoint.yes" : "endpoint.no")}
            value={draft[name]}
            onChange={(value) => onChange({ [name]: value })}
          />
        ))}
      </div>
      <div>
        {(["developerRole", "extraHighLevel", "maxLevel"] as const).map((name) => (
          <SwitchField key={name} checked={draft[name]} onChange={(value) => onChange({ [name]: value })}>
            {t(`endpoint.${name}`)}
          </SwitchField>
        ))}
      </div>
      <Section title={t("endpoint.prices")}>
        <div className="grid grid-cols-4 gap-3">
          {PRICE_NAMES.map((name) => (
            <TextField
              key={name}
              label={t(`usage.${name}`)}
              inputMode="decimal"
              placeholder={name.startsWith("cache") ? draft.input : undefined}
              error={invalid.includes(name) ? t("endpoint.invalid.price") : undefined}
              value={draft[name]}
              onChange={(value) => onChange({ [name]: value })}
            />
          ))}
        </div>
      </Section>
    </div>
  );
}
