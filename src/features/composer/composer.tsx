import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect } from "react";
import { useTranslation } from "react-i18next";
import { useWindow } from "../../app/window-store.ts";
import { call } from "../../app/worker.ts";
import { Tooltip } from "../../ui/tooltip.tsx";
import { ModelMenu } from "../models/model-menu.tsx";
import { ApprovalMenu, KindMenu, LevelSuggestion, ModeMenu, ReasoningMenu } from "./session-menus.tsx";
import { COMPACT_COMMAND, composerInput, focusComposer, submitDraft, useComposer, useRunning } from "./store.ts";

export function Composer(): ReactNode {
  return (
    <div>
      <PromptBox />
      <div className="mt-1.5 flex items-center gap-0.5 px-1">
        <KindMenu />
        <ModelMenu />
        <ReasoningMenu />
        <ModeMenu />
        <span className="-mr-0.5 flex-1" />
        <ApprovalMenu />
      </div>
      <LevelSuggestion />
    </div>
  );
}

/** An input method's own Enter and Esc. Some report them after the composition has ended, with only this key code. */
function belongsToInputMethod({ isComposing, keyCode }: globalThis.KeyboardEvent): boolean {
  return isComposing || keyCode === 229;
}

function sendOnEnter(event: KeyboardEvent): void {
  if (event.key !== "Enter" || event.shiftKey || belongsToInputMethod(event.nativeEvent)) return;
  event.preventDefault();
  void submitDraft();
}

function stopOnEscape(event: globalThis.KeyboardEvent): void {
  if (event.key !== "Escape" || belongsToInputMethod(event)) return;
  const closesPopup = event.target instanceof Element && event.target.closest("[role=dialog], [role=menu]");
  if (!closesPopup) void call("stop");
}

function PromptBox(): ReactNode {
  const { t } = useTranslation();
  const draft = useComposer((store) => store.draft);
  const running = useRunning();
  const chat = useWindow((store) => store.settings.chat);
  const action = running ? "stop" : "send";

  useEffect(focusComposer, []);
  useEffect(() => {
    if (!running) return;
    // In the capture phase, because an open tooltip would keep the key to itself.
    window.addEventListener("keydown", stopOnEscape, true);
    return () => window.removeEventListener("keydown", stopOnEscape, true);
  }, [running]);

  return (
    <div className="rounded-xl border border-line-strong bg-raised shadow-card has-[textarea:focus]:border-faint/70 has-[textarea:focus]:ring-3 has-[textarea:focus]:ring-hover">
      {draft.startsWith("/") && COMPACT_COMMAND.startsWith(draft.trim()) && (
        <p className="border-line border-b px-3.5 py-1.5 text-muted text-xs">{t("composer.compactHint")}</p>
      )}
      <div className="flex items-end">
        <textarea
          ref={composerInput}
          aria-label={t("composer.label")}
          placeholder={t(chat ? "composer.chatPlaceholder" : "composer.agentPlaceholder")}
          spellCheck={false}
          value={draft}
          onChange={({ target }) => useComposer.setState({ draft: target.value })}
          onKeyDown={sendOnEnter}
          className="field-sizing-content max-h-[28vh] min-w-0 flex-1 resize-none py-3 pl-3.5 text-base outline-none"
        />
        <Tooltip text={t(`composer.${action}Hint`)}>
          <button
            type="button"
            aria-label={t(`composer.${action}`)}
            disabled={!running && draft.trim() === ""}
            onClick={({ detail: clicks }) => {
              focusComposer();
              // A double click on Send would stop what it started.
              if (clicks > 1) return;
              void (running ? call("stop") : submitDraft());
            }}
            className="m-2.5 grid size-7 shrink-0 place-items-center rounded-full bg-ink text-on-ink outline-offset-2 enabled:hover:bg-ink/85 disabled:bg-active disabled:text-faint"
          >
            {running ? <Square className="size-2.5 fill-current" /> : <ArrowUp className="size-4" />}
          </button>
        </Tooltip>
      </div>
    </div>
  );
}
