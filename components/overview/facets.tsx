import { useSearchParams } from "next/navigation";
import { type ReactNode, useMemo, useState } from "react";
import { useServerStatus } from "@/components/api/hooks";
import { causeLabel } from "@/components/incidents/signals";
import { counted, formatCount } from "@/components/ui/numbers";
import { SteadyArea, useSteadyRows } from "@/components/ui/steady-rows";
import { toggled, updateUrl } from "@/components/ui/url-state";
import { SEVERITIES, STATUSES } from "@/lib/model/incident";
import { FACETS, type Facet, type Overview } from "@/lib/model/views";
import { selectedValues } from "./filters";

type Option = Overview["facets"][Facet][number];

const SHOWN_AT_FIRST = 6;
const SHOWN_AT_MOST = 50;

/** A cluster is named from the server's status, since a facet lists it only while it has a match. */
export function useOptionLabel(): (filter: string, value: string, label?: string) => string {
  const clusters = useServerStatus()?.clusters;
  return (filter, value, label = value) => {
    if (filter === "cluster") return clusters?.find(({ key }) => key === value)?.name ?? label;
    return ["cause", "status", "severity"].includes(filter) ? causeLabel(value) : label;
  };
}

function FacetGroup({ facet, options, request }: { facet: Facet; options: Option[]; request: string }): ReactNode {
  const selected = selectedValues(useSearchParams(), facet);
  const [narrowing, setNarrowing] = useState<string>();
  const { rows } = useSteadyRows(options, { request, keyOf: ({ value }) => value, refresh: (_, latest) => latest });
  const absent = selected.filter((value) => !rows.some((option) => option.value === value));
  const labelOf = useOptionLabel();
  const all = [...rows, ...absent.map((value) => ({ value, label: value, count: 0, countInRange: 0 }))].map(
    (option) => ({
      ...option,
      label: labelOf(facet, option.value, option.label),
    }),
  );
  const shown =
    narrowing === undefined
      ? all.filter(({ value }, index) => index < SHOWN_AT_FIRST || selected.includes(value))
      : all
          .filter(({ value, label }) => `${value} ${label}`.toLowerCase().includes(narrowing.toLowerCase()))
          .slice(0, SHOWN_AT_MOST);
  if (all.length === 0) return null;

  return (
    <fieldset className="min-w-0">
      <legend className="caption mb-1 px-2 capitalize">{facet}</legend>
      {narrowing !== undefined && all.length > 2 * SHOWN_AT_FIRST && (
        <input
          aria-label={`Find a ${facet}`}
          placeholder={`Find a ${facet}`}
          value={narrowing}
          onChange={(event) => setNarrowing(event.target.value)}
          className="field mb-1 h-7 w-full text-xs"
        />
      )}
      {shown.map(({ value, label, count, countInRange }) => (
        <label
          key={value}
          title={`${label}: ${counted(count, "incident")}, ${counted(countInRange, "failure")}`}
          className="flex h-6.5 cursor-pointer items-center gap-2 rounded-md px-2 text-soft hover:bg-hover has-checked:font-medium has-checked:text-ink"
        >
          <input
            type="checkbox"
            checked={selected.includes(value)}
            onChange={() => updateUrl({ [facet]: toggled(selected, value) })}
            className="checkbox"
          />
          <span className="truncate">{label}</span>
          <span className="ml-auto text-xs font-normal text-muted tabular-nums">{formatCount(count)}</span>
        </label>
      ))}
      {(narrowing !== undefined || shown.length < all.length) && (
        <button
          type="button"
          onClick={() => setNarrowing(narrowing === undefined ? "" : undefined)}
          className="h-6 pl-7.5 text-xs text-muted hover:text-ink"
        >
          {narrowing === undefined ? `${formatCount(all.length - shown.length)} more` : "Fewer"}
        </button>
      )}
    </fieldset>
  );
}

function ordered(options: Option[], order: readonly string[]): Option[] {
  return options.toSorted((a, b) => order.indexOf(a.value) - order.indexOf(b.value));
}

export function Facets({ facets, request }: { facets: Overview["facets"]; request: string }): ReactNode {
  const inOrder = useMemo(
    () => ({ ...facets, severity: ordered(facets.severity, SEVERITIES), status: ordered(facets.status, STATUSES) }),
    [facets],
  );
  return (
    <SteadyArea className="grid gap-4">
      {FACETS.map((facet) => (
        <FacetGroup key={facet} facet={facet} options={inOrder[facet]} request={request} />
      ))}
    </SteadyArea>
  );
}
