import type { Grid } from "@/lib/incidents/activity";
import type { IncidentRecord } from "@/lib/model/incident";
import { leavesOutOnlyNoise } from "@/lib/model/rating";
import { FACETS, type Facet, type Overview } from "@/lib/model/views";
import { SPLITS } from "./belonging";
import { blockKey, inBlocks } from "./blocks";
import { type CountsByCause, countByCause, gridOver, histogramFrom, outermost, spanOf } from "./charts";
import { countFailures, type Match } from "./count";
import { createNarrowing, type IncidentFilter, TRAITS, type Trait, testsFor } from "./filter";
import type { RatedIncident } from "./rated-incident";
import { type ViewerStore, visibleByScope } from "./viewer-store";

const MAX_FACET_VALUES = 200;
const TRAIT_NAMES = Object.keys(TRAITS) as Trait[];

type Counts = Pick<Overview["facets"][Facet][number], "count" | "countInRange">;
type Options = Record<Facet, Map<string, Counts>>;

/** The overview of some incidents. Parts add up. */
interface Part {
  options: Options;
  hidden: Overview["hidden"];
  matches: Match[];
  countInRange: number;
  outermost: IncidentRecord[];
  /** As last drawn. */
  chart?: { grid: Grid; counts: CountsByCause };
}

const partsOf = inBlocks<Part>();

function noOptions(): Options {
  return Object.fromEntries(FACETS.map((facet) => [facet, new Map()])) as Options;
}

function add(options: Map<string, Counts>, value: string, incidents: number, failures: number): void {
  const option = options.get(value);
  if (!option) return void options.set(value, { count: incidents, countInRange: failures });
  option.count += incidents;
  option.countInRange += failures;
}

function createCounting({ index }: ViewerStore, filter: IncidentFilter): (incidents: RatedIncident[]) => Part {
  const tests = testsFor(filter, index.scopes.values());
  const narrow = createNarrowing(filter);
  const splitFacets = (["namespace", "controller"] as const).map(
    (facet) => [facet, createNarrowing({ ...filter, [facet]: undefined })] as const,
  );
  return (incidents) => {
    const part: Part = {
      options: noOptions(),
      hidden: { noise: 0, muted: 0 },
      matches: [],
      countInRange: 0,
      outermost: [],
    };
    const { options, hidden, matches } = part;
    for (const rated of incidents) {
      const failed = tests.filter(([, passes]) => !passes(rated));
      if (failed.some(([name]) => name === "other")) continue;
      const failsOnly = (one: string, other?: string): boolean =>
        failed.every(([name]) => name === one || name === other);
      for (const [facet, narrowByOthers] of failed.length === 0 ? splitFacets : []) {
        for (const [value, among] of SPLITS[facet](rated)) {
          const own = narrowByOthers(rated, among);
          if (own.length > 0) add(options[facet], value, 1, countFailures(own, filter));
        }
      }

      const shares = narrow(rated);
      if (shares.length === 0) continue;
      const failures = countFailures(shares, filter);
      for (const trait of TRAIT_NAMES) if (failsOnly(trait)) add(options[trait], TRAITS[trait](rated), 1, failures);
      if (failed.length === 0) {
        matches.push({ rated, shares });
        part.countInRange += failures;
      } else if (failsOnly("severity") && rated.severity === "noise") hidden.noise += 1;
      else if (rated.mute && failsOnly("muted", leavesOutOnlyNoise(filter.severity) ? "severity" : undefined))
        hidden.muted += 1;
    }
    part.outermost = outermost(matches.map(({ rated }) => rated.record));
    return part;
  };
}

function chartOf(part: Part, filter: IncidentFilter, grid: Grid): CountsByCause {
  const drawn = part.chart?.grid;
  if (!part.chart || drawn?.from !== grid.from || drawn.step !== grid.step || drawn.length !== grid.length)
    part.chart = { grid, counts: countByCause(part.matches, filter, grid) };
  return part.chart.counts;
}

export async function readOverview(viewerStore: ViewerStore, filter: IncidentFilter): Promise<Overview> {
  const { index, now } = viewerStore;
  const byScope = await visibleByScope(viewerStore);
  const parts = partsOf(byScope, blockKey(filter, index.scopes.values()), createCounting(viewerStore, filter));
  const sum = (of: (part: Part) => number): number => parts.reduce((total, part) => total + of(part), 0);

  const valuesOf = (facet: Facet): Overview["facets"][Facet] => {
    const all = new Map<string, Counts>();
    for (const { options } of parts) {
      for (const [value, { count, countInRange }] of options[facet]) add(all, value, count, countInRange);
    }
    const labelOf = (value: string): string => (facet === "cluster" ? (index.scopes.get(value)?.name ?? value) : value);
    return Array.from(all, ([value, counts]) => ({ value, label: labelOf(value), ...counts }))
      .sort((a, b) => b.count - a.count || (a.label < b.label ? -1 : 1))
      .slice(0, MAX_FACET_VALUES);
  };
  const span = spanOf(
    parts.flatMap((part) => part.outermost),
    filter,
    now,
  );
  const grid = span && gridOver(span);
  return {
    total: sum(({ matches }) => matches.length),
    countInRange: sum(({ countInRange }) => countInRange),
    hidden: { noise: sum(({ hidden }) => hidden.noise), muted: sum(({ hidden }) => hidden.muted) },
    histogram:
      grid &&
      histogramFrom(
        parts.map((part) => chartOf(part, filter, grid)),
        grid,
      ),
    facets: Object.fromEntries(FACETS.map((facet) => [facet, valuesOf(facet)])) as Overview["facets"],
  };
}
