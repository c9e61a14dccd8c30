import { clsx } from "clsx";
import { CircleAlert, CircleCheck, Info } from "lucide-react";
import type { ReactNode } from "react";

const TONES = {
  info: { Icon: Info, box: "border-line bg-inset", icon: "text-muted", role: "status" },
  success: { Icon: CircleCheck, box: "border-success/20 bg-success/6", icon: "text-success", role: "status" },
  danger: { Icon: CircleAlert, box: "border-danger/20 bg-danger/6", icon: "text-danger", role: "alert" },
};

interface NoticeProps {
  tone: keyof typeof TONES;
  children: string;
  /** Buttons: beside the text, or below it where room is short. */
  actions?: ReactNode;
  /** A button in the corner. */
  corner?: ReactNode;
}

export function Notice({ tone, children, actions, corner }: NoticeProps): ReactNode {
  const { Icon, box, icon, role } = TONES[tone];
  return (
    <div role={role} className={clsx("flex gap-2.5 rounded-lg border px-3 py-2.5 text-left", box)}>
      <Icon className={clsx("mt-0.75", icon)} />
      <div className="flex min-w-0 flex-1 flex-wrap items-start gap-x-4 gap-y-2.5">
        <p className="verbatim max-h-25 grow basis-72 overflow-y-auto">{children}</p>
        <div className="-my-0.5 flex gap-2 empty:hidden">{actions}</div>
      </div>
      {corner && <div className="-my-0.5 -mr-1">{corner}</div>}
    </div>
  );
}
