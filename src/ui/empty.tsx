import type { ReactNode } from "react";

/** `detail` is the system's own words for an error, set apart from what to do about it. */
export function Empty({ detail, children }: { detail?: string | undefined; children: ReactNode }): ReactNode {
  return (
    <div role="status" className="wrap-anywhere m-auto max-w-80 p-4 text-center">
      <p className="text-balance break-keep text-muted">{children}</p>
      {detail && <p className="verbatim mt-3 font-mono text-2xs text-faint">{detail}</p>}
    </div>
  );
}
