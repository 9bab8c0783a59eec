import { overlaps } from "@/lib/incidents/activity";
import { type Share, withoutRepeats } from "@/lib/incidents/shares";
import { presentFor } from "@/lib/incidents/status";
import type { Scope } from "@/lib/model/incident";
import type { Ref } from "@/lib/model/ref";
import type { Facet, Grouping } from "@/lib/model/views";
import { SPLITS, sharesOn } from "./belonging";
import { allShares, countedShares, endsOf, isBounded, type Match, type Range } from "./count";
import { headingsOf } from "./grouping";
import { isOpen, type RatedIncident } from "./rated-incident";
import { searchIncidents } from "./search";

export type { Range };

export interface IncidentFilter extends Partial<Record<Facet, string[]>>, Range {
  resource?: Ref;
  /** Each as `namespace/name`. */
  workload?: string[];
  group?: { by: Grouping; value: string };
  q?: string;
  muted?: boolean;
}

/** The facets in which an incident has one value, for all of its failures. */
export const TRAITS = {
  cluster: ({ record }: RatedIncident): string => record.scope,
  severity: ({ severity }: RatedIncident): string => severity,
  status: ({ status }: RatedIncident): string => status,
  cause: ({ record }: RatedIncident): string => record.cause,
};
export type Trait = keyof typeof TRAITS;

type Test = [name: Trait | "muted" | "other", passes: (rated: RatedIncident) => boolean];

/** A test for each filter that takes or leaves a whole incident, so that a facet can be counted with its own left out. */
export function testsFor(filter: IncidentFilter, scopes: Iterable<Scope>): Test[] {
  const { q, muted } = filter;
  const tests: Test[] = [];
  const known = [...scopes];
  const cluster = filter.cluster && clusterKeys(filter.cluster, known);
  for (const trait of Object.keys(TRAITS) as Trait[]) {
    const wanted = trait === "cluster" ? cluster : filter[trait];
    if (wanted?.length) tests.push([trait, (rated) => wanted.includes(TRAITS[trait](rated))]);
  }
  if (muted !== undefined) tests.push(["muted", ({ mute }) => (mute !== null) === muted]);
  if (isBounded(filter)) tests.push(["other", (rated) => wasActive(rated, filter)]);
  if (q) tests.push(["other", searchIncidents(q, known)]);
  return tests;
}

/** Narrows some of an incident's shares by the filters that can take a part of it. With none left, it does not match. */
export function createNarrowing(filter: IncidentFilter): (rated: RatedIncident, among?: Share[]) => Share[] {
  const { resource, group } = filter;
  const selectors = (["namespace", "controller", "workload"] as const).flatMap((name) => {
    const wanted = filter[name];
    if (!wanted?.length) return [];
    return (rated: RatedIncident): Share[] => {
      const split = SPLITS[name](rated);
      return wanted.flatMap((value) => split.get(value) ?? []);
    };
  });
  if (resource) selectors.push((rated) => sharesOn(rated, resource));
  if (selectors.length === 0 && !group)
    return ({ record }, among) => (among ? withoutRepeats(among) : countedShares(record));
  // A facet narrows the same incident once for each of its values.
  let last: { rated: RatedIncident; selections: Set<Share>[] } | undefined;
  return (rated, among = allShares(rated.record)) => {
    if (last?.rated !== rated) last = { rated, selections: selectors.map((select) => new Set(select(rated))) };
    const { selections } = last;
    const shares = withoutRepeats(among.filter((share) => selections.every((selected) => selected.has(share))));
    if (!group) return shares;
    return shares.filter((share) => headingsOf(group.by, share, rated).some(({ value }) => value === group.value));
  };
}

export function matchesOf(ratedIncidents: RatedIncident[], filter: IncidentFilter, scopes: Iterable<Scope>): Match[] {
  const tests = testsFor(filter, scopes);
  const narrow = createNarrowing(filter);
  return ratedIncidents
    .filter((rated) => tests.every(([, passes]) => passes(rated)))
    .map((rated) => ({ rated, shares: narrow(rated) }))
    .filter(({ shares }) => shares.length > 0);
}

export function applyFilter(
  ratedIncidents: RatedIncident[],
  filter: IncidentFilter,
  scopes: Iterable<Scope>,
): RatedIncident[] {
  return matchesOf(ratedIncidents, filter, scopes).map(({ rated }) => rated);
}

/** A cluster can be given by its key or by its name. */
export function clusterKeys(keysOrNames: string[], scopes: Iterable<Scope>): string[] {
  return [...keysOrNames, ...[...scopes].filter(({ name }) => keysOrNames.includes(name)).map(({ key }) => key)];
}

/** An incident that is still open is active since its last failure too, as it is while its controller backs off. */
function wasActive(rated: RatedIncident, range: Range): boolean {
  const { record } = rated;
  const { lastSeen } = record;
  if (lastSeen === null) return false;
  const [from, to] = endsOf(range);
  const present = presentFor(record, Number.POSITIVE_INFINITY) ?? lastSeen;
  if (lastSeen <= to && from <= (isOpen(rated) ? present : lastSeen)) return true;
  return from <= lastSeen && allShares(record).some(({ activity }) => overlaps(activity, from, to));
}
