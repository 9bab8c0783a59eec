import type { ReactNode } from "react";

interface SegmentedProps<T extends string> {
  label: string;
  options: Partial<Record<T, string>>;
  value: T;
  onChange(value: NoInfer<T>): void;
}

export function Segmented<T extends string>({ label, options, value, onChange }: SegmentedProps<T>): ReactNode {
  return (
    <fieldset aria-label={label} className="inline-flex shrink-0 rounded-md bg-hover p-0.5">
      {(Object.keys(options) as T[]).map((option) => (
        <button
          key={option}
          type="button"
          aria-pressed={option === value}
          onClick={() => onChange(option)}
          className="h-6 flex-auto rounded-[5px] px-1.5 sm:px-2 text-xs font-medium whitespace-nowrap text-muted hover:text-ink aria-pressed:bg-surface aria-pressed:text-ink aria-pressed:ring-1 aria-pressed:ring-line-strong"
        >
          {options[option]}
        </button>
      ))}
    </fieldset>
  );
}
