import type { Desktop } from "../../runtime/protocol/desktop.ts";

declare global {
  interface Window {
    desktop: Desktop;
  }
}
