import { LogIn } from "lucide-react";
import type { ReactNode } from "react";
import { useTranslation } from "react-i18next";
import { Endpoint } from "../../../runtime/protocol/models.ts";
import { PRESETS } from "../../../runtime/protocol/presets.ts";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { Button, Spinner } from "../../ui/button.tsx";
import { Segmented, TextField } from "../../ui/fields.tsx";
import { Notice } from "../../ui/notice.tsx";
import { useModels } from "../models/store.ts";
import { Section } from "./page-frame.tsx";
import type { EndpointForm } from "./use-endpoint-form.ts";

const AUTH_KINDS = Endpoint.shape.auth.unwrap().options;

export function AccessFields({ form, maskedKey }: { form: EndpointForm; maskedKey: string | null }): ReactNode {
  const { t } = useTranslation();
  const keysPersist = useModels((store) => store.keysPersist);
  const { url, auth } = form.draft;
  const canSignIn = auth === "sign-in" || PRESETS.some(({ endpoint, signIn }) => signIn && endpoint.url === url.trim());
  const keyHint = t(keysPersist ? "endpoint.keyHint" : "endpoint.unstoredKeyHint");

  return (
    <>
      <Section title={t("endpoint.auth")}>
        <Segmented
          label={t("endpoint.auth")}
          options={AUTH_KINDS.filter((kind) => kind !== "sign-in" || canSignIn)}
          nameOf={(kind) => t(`endpoint.authKind.${kind}`)}
          value={auth}
          onChange={(auth) => form.onChange({ auth })}
        />
      </Section>
      {auth === "key" && (
        <TextField
          type="password"
          label={t("endpoint.key")}
          placeholder={maskedKey ?? undefined}
          hint={maskedKey ? t("endpoint.savedKeyHint", { key: maskedKey }) : keyHint}
          value={form.apiKey}
          onChange={form.setApiKey}
        />
      )}
      {auth === "sign-in" && <SignIn form={form} />}
      {auth !== "none" && !keysPersist && <Notice tone="info">{t("endpoint.keysForThisRun")}</Notice>}
    </>
  );
}

function SignIn({ form }: { form: EndpointForm }): ReactNode {
  const { t } = useTranslation();
  const waiting = useWindow((store) => store.signIn !== null);
  return (
    <div className="flex items-center gap-2">
      {waiting ? (
        <>
          <Spinner />
          <span role="status" className="mr-2 text-muted">
            {t("endpoint.signingIn")}
          </span>
          <Button onClick={() => call("cancelSignIn")}>{t("action.cancel")}</Button>
        </>
      ) : (
        <Button icon={LogIn} busy={form.busy === "signIn"} onClick={() => form.run("signIn")}>
          {t("endpoint.signIn")}
        </Button>
      )}
    </div>
  );
}
