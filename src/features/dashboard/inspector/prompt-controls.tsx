import { type ReactNode, useEffect, useState } from "react";
import { useTranslation } from "react-i18next";
import type { Inspection } from "../../../../runtime/protocol/inspection.ts";
import { SessionSettings } from "../../../../runtime/protocol/settings.ts";
import { useWindow } from "../../../app/window-store.ts";
import { call } from "../../../app/worker.ts";
import { formatCount, markEstimate } from "../../../i18n/format.ts";
import { Button } from "../../../ui/button.tsx";
import { SwitchField } from "../../../ui/fields.tsx";
import { Group } from "../figures.tsx";

export function ToolSwitches({ tools }: { tools: Inspection["tools"] }): ReactNode {
  const { t } = useTranslation();
  const { chat, disabledTools } = useWindow((store) => store.settings);

  function setEnabled(name: string, enabled: boolean): void {
    const others = disabledTools.filter((other) => other !== name);
    void call("configure", { disabledTools: enabled ? others : [...others, name] });
  }

  return (
    <Group title={t("inspector.tools")} aside={chat && t("inspector.toolsInChat")}>
      {tools.map(({ name, tokens }) => (
        <SwitchField key={name} checked={!disabledTools.includes(name)} onChange={(on) => setEnabled(name, on)}>
          <span className="flex-1 truncate font-mono text-xs">{name}</span>
          <span className="text-muted text-xs tabular-nums">
            {t("inspector.tokens", { tokens: markEstimate(formatCount(tokens)) })}
          </span>
        </SwitchField>
      ))}
    </Group>
  );
}

export function SystemPromptEditor({ prompt }: { prompt: Inspection["systemPrompt"] }): ReactNode {
  const { t } = useTranslation();
  const [text, setText] = useState(prompt.text);
  const [draftTokens, setDraftTokens] = useState(prompt.tokens);
  const changed = text !== prompt.text;

  useEffect(() => {
    if (changed) void call("countTokens", { text }).then((tokens) => tokens !== undefined && setDraftTokens(tokens));
  }, [changed, text]);

  return (
    <Group
      title={t("inspector.systemPrompt")}
      aside={t("inspector.tokens", { tokens: markEstimate(formatCount(changed ? draftTokens : prompt.tokens)) })}
    >
      <textarea
        aria-label={t("inspector.systemPrompt")}
        spellCheck={false}
        maxLength={SessionSettings.shape.systemPrompt.unwrap().maxLength ?? undefined}
        value={text}
        onChange={({ target }) => setText(target.value)}
        className="mt-2 block h-36 w-full resize-none rounded-lg border border-line-strong px-3 py-2 font-mono text-xs"
      />
      <div className="mt-2 flex items-center gap-2">
        <p className="flex-1 text-faint text-xs">{t("inspector.systemPromptHint")}</p>
        {prompt.edited && (
          <Button variant="ghost" size="small" onClick={() => call("configure", { systemPrompt: null })}>
            {t("inspector.restore")}
          </Button>
        )}
        <Button size="small" disabled={!changed} onClick={() => call("configure", { systemPrompt: text })}>
          {t("action.save")}
        </Button>
      </div>
    </Group>
  );
}
