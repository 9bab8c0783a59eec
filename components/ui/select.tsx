import { ChevronDown } from "lucide-react";
import type { ReactNode } from "react";

interface SelectProps {
  label: string;
  options: [value: string, label: string][];
  value: string;
  onChange(value: string): void;
}

export function Select({ label, options, value, onChange }: SelectProps): ReactNode {
  return (
    <span className="relative flex max-w-full min-w-0 items-center">
      <select
        aria-label={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="field appearance-none truncate pr-7 font-medium sm:max-w-96"
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
      <ChevronDown className="pointer-events-none absolute right-2 text-muted" />
    </span>
  );
}
