import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

export type Tone = "neutral" | "accent" | "danger" | "caution" | "good";

export const TEXT_TONES: Record<Tone, string> = {
  neutral: "text-muted",
  accent: "text-accent",
  danger: "text-danger",
  caution: "text-caution",
  good: "text-good",
};

export const WASH_TONES: Record<Tone, string> = {
  neutral: "bg-hover",
  accent: "bg-accent-wash",
  danger: "bg-danger-wash",
  caution: "bg-caution-wash",
  good: "bg-good-wash",
};

/** How a state is shown. It has a word and a shape, so that colour is never the only signal. */
export interface Signal {
  label: string;
  icon: LucideIcon;
  tone: Tone;
  hint?: string;
}

/** `bare` leaves out the background, for dense rows. */
export function Badge({ label, icon: Icon, tone, hint, bare }: Signal & { bare?: boolean }): ReactNode {
  return (
    <span
      title={hint}
      className={clsx(
        "inline-flex shrink-0 items-center gap-1 text-xs font-medium whitespace-nowrap",
        TEXT_TONES[tone],
        bare ? "h-5" : ["h-5.5 rounded-md px-1.5", WASH_TONES[tone]],
      )}
    >
      <Icon className="size-3" strokeWidth={2.4} />
      {label}
    </span>
  );
}

export function SignalIcon({ label, icon: Icon, tone, className }: Signal & { className?: string }): ReactNode {
  return (
    <Icon role="img" aria-label={label} aria-hidden={false} className={clsx("size-4", TEXT_TONES[tone], className)}>
      <title key="title">{label}</title>
    </Icon>
  );
}
