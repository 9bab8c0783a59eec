import { leavesOutOnlyNoise } from "@/lib/model/rating";
import { FACETS, type Facet, type Overview } from "@/lib/model/views";
import { SPLITS } from "./belonging";
import { histogramOf } from "./charts";
import { countFailures, type Match } from "./count";
import { createNarrowing, type IncidentFilter, TRAITS, type Trait, testsFor } from "./filter";
import { type ViewerStore, visibleIncidents } from "./viewer-store";

const MAX_FACET_VALUES = 200;

type Option = Overview["facets"][Facet][number];

export async function readOverview(viewerStore: ViewerStore, filter: IncidentFilter): Promise<Overview> {
  const { scopes } = viewerStore.index;
  const tests = testsFor(filter, scopes.values());
  const narrow = createNarrowing(filter);
  const splitFacets = (["namespace", "controller"] as const).map(
    (facet) => [facet, createNarrowing({ ...filter, [facet]: undefined })] as const,
  );
  const options = new Map(FACETS.map((facet) => [facet, new Map<string, Option>()]));
  const hidden = { noise: 0, muted: 0 };
  const matches: Match[] = [];

  function tally(facet: Facet, value: string, failures: number): void {
    const label = facet === "cluster" ? (scopes.get(value)?.name ?? value) : value;
    const option = options.get(facet)?.get(value) ?? { value, label, count: 0, countInRange: 0 };
    options.get(facet)?.set(value, option);
    option.count += 1;
    option.countInRange += failures;
  }

  for (const rated of await visibleIncidents(viewerStore)) {
    const failed = tests.flatMap(([name, passes]) => (passes(rated) ? [] : [name]));
    const failsOnly = (...names: string[]): boolean => failed.every((name) => names.includes(name));
    for (const [facet, narrowByOthers] of failsOnly() ? splitFacets : []) {
      for (const [value, among] of SPLITS[facet](rated)) {
        const own = narrowByOthers(rated, among);
        if (own.length > 0) tally(facet, value, countFailures(own, filter));
      }
    }

    const shares = failed.includes("other") ? [] : narrow(rated);
    if (shares.length === 0) continue;
    const failures = countFailures(shares, filter);
    for (const trait of Object.keys(TRAITS) as Trait[]) {
      if (failsOnly(trait)) tally(trait, TRAITS[trait](rated), failures);
    }
    if (failsOnly()) matches.push({ rated, shares });
    else if (failsOnly("severity") && rated.severity === "noise") hidden.noise += 1;
    else if (rated.mute && failsOnly("muted", ...(leavesOutOnlyNoise(filter.severity) ? ["severity"] : [])))
      hidden.muted += 1;
  }

  const valuesOf = (facet: Facet): Option[] =>
    [...(options.get(facet)?.values() ?? [])]
      .sort((a, b) => b.count - a.count || (a.label < b.label ? -1 : 1))
      .slice(0, MAX_FACET_VALUES);
  return {
    total: matches.length,
    countInRange: matches.reduce((total, { shares }) => total + countFailures(shares, filter), 0),
    hidden,
    histogram: histogramOf(matches, filter, viewerStore.now),
    facets: Object.fromEntries(FACETS.map((facet) => [facet, valuesOf(facet)])) as Overview["facets"],
  };
}
