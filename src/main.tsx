import "./app/zod-config.ts";
import "./features/desktop/follow-preferences.ts";
import "./i18n/index.ts";
import "./themes/index.ts";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { App } from "./app/app.tsx";
import { connectToWorker } from "./app/worker.ts";
import { joinDesktop } from "./features/desktop/join-desktop.ts";
import { PaletteHost } from "./features/palette/palette-host.tsx";

joinDesktop();
void connectToWorker();
const root = document.getElementById("root");
const page = (
  <>
    <App />
    <PaletteHost />
  </>
);
// Chromium caches only the code that has run when this script ends, so the first render is part of it.
if (root) flushSync(() => createRoot(root).render(page));
