import { X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { toggled, updateUrl } from "@/components/ui/url-state";
import { useOptionLabel } from "./facets";
import { CHIP_NAMES, FILTER_NAMES, selectedValues } from "./filters";

export function clearFilters(): void {
  updateUrl(Object.fromEntries(FILTER_NAMES.map((name) => [name, undefined])));
}

export function ActiveFilters(): ReactNode {
  const params = useSearchParams();
  const labelOf = useOptionLabel();
  const chips = CHIP_NAMES.flatMap((name) =>
    selectedValues(params, name).map((value, _, values) => ({
      name,
      value,
      label: labelOf(name, value),
      others: toggled(values, value),
    })),
  );
  if (chips.length === 0) return null;
  return (
    <div className="flex flex-wrap gap-1.5">
      {chips.map(({ name, value, label, others }) => (
        <Button
          key={`${name} ${value}`}
          small
          aria-label={`Remove the filter ${name} ${label}`}
          onClick={() => updateUrl({ [name]: others })}
          className="max-w-full"
        >
          <span className="font-normal text-muted">{name}</span>
          <span className="truncate">{label}</span>
          <X className="size-3 text-muted" />
        </Button>
      ))}
      <Button small variant="ghost" onClick={clearFilters}>
        Clear all
      </Button>
    </div>
  );
}
