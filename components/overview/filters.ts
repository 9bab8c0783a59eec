import { type Query, withQuery } from "@/components/api/addresses";
import { leavesOutOnlyNoise } from "@/lib/model/rating";
import { FACETS, GROUPINGS, type Grouping } from "@/lib/model/views";

const PAGE_SIZE = 50;

export const CHIP_NAMES = [...FACETS, "resource", "workload"] as const;
export const FILTER_NAMES = [...CHIP_NAMES, "q", "from", "to"] as const;

export function selectedValues(params: URLSearchParams, name: string): string[] {
  return params
    .getAll(name)
    .flatMap((value) => value.split(","))
    .filter(Boolean);
}

export function groupingOf(params: URLSearchParams): Grouping | undefined {
  return GROUPINGS.find((grouping) => grouping === params.get("by"));
}

/** The API's filters for the page's URL. Noise and muted incidents are folded away, except from a search. */
export function filtersOf(params: URLSearchParams): Query {
  const filters: Query = Object.fromEntries(FILTER_NAMES.map((name) => [name, params.getAll(name)]));
  if (params.get("q")) return filters;
  return { ...filters, muted: "false", ...(params.get("severity") ? {} : { severity: "critical,warning" }) };
}

/** The muted fold holds muted noise too, which would otherwise be in neither fold. */
export function mutedFiltersOf(params: URLSearchParams): Query {
  const chosen = selectedValues(params, "severity");
  return { ...filtersOf(params), muted: "true", severity: leavesOutOnlyNoise(chosen) ? undefined : chosen };
}

export function overviewPath(filters: Query): string {
  return withQuery("/overview", filters);
}

export function listPath(filters: Query, by?: Grouping): string {
  return withQuery(by ? "/groups" : "/incidents", { ...filters, by, limit: PAGE_SIZE });
}
