import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import type { Endpoint } from "../../../runtime/protocol/models.ts";
import { PRESETS } from "../../../runtime/protocol/presets.ts";
import { useModels } from "../models/store.ts";
import { PageFrame, Section } from "./page-frame.tsx";
import { showPage } from "./store.ts";

export function Presets(): ReactNode {
  const { t } = useTranslation();
  const groups = Object.groupBy(PRESETS, ({ endpoint }) => (endpoint.auth === "none" ? "local" : "cloud"));
  return (
    <PageFrame title={t("settings.add")}>
      {(["local", "cloud"] as const).map((group) => (
        <Section key={group} title={t(`settings.${group}`)}>
          <div className="grid grid-cols-2 gap-2 lg:grid-cols-4">
            {groups[group]?.map(({ endpoint }) => (
              <Tile key={endpoint.url} name={endpoint.name} detail={new URL(endpoint.url).host} endpoint={endpoint} />
            ))}
          </div>
        </Section>
      ))}
      <Section title={t("settings.other")}>
        <Tile name={t("settings.custom")} detail={t("settings.customHint")} endpoint={{}} />
      </Section>
    </PageFrame>
  );
}

function Tile({ name, detail, endpoint }: { name: string; detail: string; endpoint: Partial<Endpoint> }): ReactNode {
  // Starting again from the preset would overwrite what the user has set for that address.
  const known = useModels((store) => store.servers?.find((server) => server.endpoint.url === endpoint.url));
  return (
    <button
      type="button"
      onClick={() => showPage(known ? { kind: "server", url: known.endpoint.url } : { kind: "new", endpoint })}
      className="w-full rounded-lg border border-line px-3 py-2 text-left hover:border-line-strong hover:bg-hover"
    >
      <span className="block font-medium">{name}</span>
      <span className="block truncate text-faint text-xs">{detail}</span>
    </button>
  );
}
