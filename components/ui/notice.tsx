import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TEXT_TONES, type Tone, WASH_TONES } from "./badge";

interface NoticeProps {
  tone: Tone;
  icon: LucideIcon;
  title?: string;
  role?: "alert" | "status";
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, icon: Icon, title, role, action, children }: NoticeProps): ReactNode {
  return (
    <div role={role} className={clsx("flex items-start gap-2.5 rounded-md px-3 py-2", WASH_TONES[tone])}>
      <Icon className={clsx("mt-[3px]", TEXT_TONES[tone])} />
      <div className="min-w-0 flex-1 text-soft wrap-anywhere">
        {title && <strong className="font-semibold text-ink">{title} </strong>}
        {children}
      </div>
      {action && <div className="-my-[3px] flex">{action}</div>}
    </div>
  );
}
