import type { MouseEvent, ReactNode } from "react";
import { DESKTOP_CALLS } from "../../runtime/protocol/desktop.ts";

/** Opens outside the app. An address that main would refuse gives plain text, so that nothing looks clickable in vain. */
export function ExternalLink({ href, children }: { href?: string | undefined; children?: ReactNode }): ReactNode {
  const url = DESKTOP_CALLS.openExternal.input.safeParse(href).data;
  if (!url) return <span>{children}</span>;

  const open = (event: MouseEvent): void => {
    event.preventDefault();
    // An image inside a link is a link inside a link.
    event.stopPropagation();
    void window.desktop.openExternal(url);
  };

  return (
    <a
      href={url}
      title={url}
      draggable={false}
      onClick={open}
      className="rounded-xs text-accent underline decoration-accent/35 underline-offset-2 outline-offset-1 hover:decoration-accent"
    >
      {children}
    </a>
  );
}
