import { t } from "i18next";
import { toProblem } from "../../../../runtime/protocol/problems.ts";
import { useWindow } from "../../../app/window-store.ts";
import { call } from "../../../app/worker.ts";
import type { SessionRef } from "../store.ts";
import { documentOf } from "./document.ts";
import { toHtml } from "./html.ts";
import { toMarkdown } from "./markdown.ts";

const WRITERS = { md: toMarkdown, html: toHtml };

export async function saveExport(session: SessionRef, format: keyof typeof WRITERS): Promise<void> {
  const copy = await call("readSession", { file: session.file });
  if (!copy) return;
  const title = session.title || t("sidebar.untitled");
  let text = "";
  for (const piece of WRITERS[format](documentOf(title, session.workspace, copy))) {
    text += piece;
    // Each answer is parsed, which for a long session would hold the page for a second.
    await scheduler.yield();
  }
  await window.desktop
    .saveTextFile({ name: `${title}.${format}`, text })
    .catch((error) => useWindow.setState({ problem: toProblem(error) }));
}
