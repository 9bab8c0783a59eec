import type { Share } from "@/lib/incidents/shares";
import { type Millis, toRfc3339 } from "@/lib/model/time";
import type { Grouping, Incident, IncidentGroup, Overview } from "@/lib/model/views";
import { blockKey, inBlocks } from "./blocks";
import { histogramOf } from "./charts";
import { countFailures, type Match } from "./count";
import { type IncidentFilter, matchesOf } from "./filter";
import { type Heading, headingsOf } from "./grouping";
import { incidentView } from "./incident-view";
import { type PageRequest, pageOf, type Rank } from "./page";
import { type RatedIncident, rankOf } from "./rated-incident";
import { type ViewerStore, visibleByScope, visibleIncidents } from "./viewer-store";

const INCIDENTS_IN_PANEL = 100;

export async function findMatches(viewerStore: ViewerStore, filter: IncidentFilter): Promise<Match[]> {
  return matchesOf(await visibleIncidents(viewerStore), filter, viewerStore.index.scopes.values());
}

type Ranked = Match & { rank: Rank };

const rankedBlocks = inBlocks<Ranked[]>();

function withRanks(matches: Match[]): Ranked[] {
  return matches.map(({ rated, shares }) => ({ rated, shares, rank: rankOf(rated) }));
}

function pageOfIncidents(
  { now, index: { scopes } }: ViewerStore,
  matches: Ranked[],
  range: IncidentFilter,
  page: PageRequest,
): { incidents: Incident[]; nextCursor: string | null } {
  const { items, nextCursor } = pageOf(matches, ({ rank }) => rank, page);
  return {
    incidents: items.map(({ rated, shares }) => incidentView(rated, { now, scopes, range }, shares)),
    nextCursor,
  };
}

export async function listIncidents(
  viewerStore: ViewerStore,
  filter: IncidentFilter,
  page: PageRequest,
): Promise<{ incidents: Incident[]; nextCursor: string | null }> {
  const scopes = [...viewerStore.index.scopes.values()];
  const blocks = rankedBlocks(await visibleByScope(viewerStore), blockKey(filter, scopes), (block) =>
    withRanks(matchesOf(block, filter, scopes)),
  );
  return pageOfIncidents(viewerStore, ([] as Ranked[]).concat(...blocks), filter, page);
}

/** A healthy controller prints noise by the dozen, which would drown what matters. */
export function aboveNoise(matches: Match[]): Match[] {
  return matches.filter(({ rated }) => rated.severity !== "noise");
}

/** The rows and the chart of one resource or controller. As on the overview, the chart leaves out the folded noise. */
export function panelOf(
  viewerStore: ViewerStore,
  matches: Match[],
): { incidents: Incident[] } & Pick<Overview, "histogram"> {
  return {
    incidents: pageOfIncidents(viewerStore, withRanks(matches), {}, { limit: INCIDENTS_IN_PANEL }).incidents,
    histogram: histogramOf(aboveNoise(matches), {}, viewerStore.now),
  };
}

interface Group {
  heading: Heading;
  worst: RatedIncident;
  rank: number;
  incidents: Set<RatedIncident>;
  shares: Share[];
  /** Those that are in another group too. */
  shared: Share[];
  lastSeen: Millis | null;
}

function groupsOf(matches: Match[], by: Grouping): Group[] {
  const groups = new Map<string, Group>();
  for (const { rated, shares } of matches) {
    const [rank] = rankOf(rated);
    for (const share of shares) {
      const { lastSeen } = (by !== "cause" && share.resource) || rated.record;
      const headings = headingsOf(by, share, rated);
      for (const heading of headings) {
        const group = groups.get(heading.value) ?? newGroup(heading, rated, rank);
        groups.set(heading.value, group);
        if (rank < group.rank) Object.assign(group, { worst: rated, rank });
        if ((lastSeen ?? 0) > (group.lastSeen ?? 0)) group.lastSeen = lastSeen;
        group.incidents.add(rated);
        group.shares.push(share);
        if (headings.length > 1) group.shared.push(share);
      }
    }
  }
  return [...groups.values()];
}

function newGroup(heading: Heading, worst: RatedIncident, rank: number): Group {
  return { heading, worst, rank, incidents: new Set(), shares: [], shared: [], lastSeen: null };
}

export async function listGroups(
  viewerStore: ViewerStore,
  filter: IncidentFilter,
  by: Grouping,
  page: PageRequest,
): Promise<{ groups: IncidentGroup[]; nextCursor: string | null }> {
  const { items, nextCursor } = pageOf(
    groupsOf(await findMatches(viewerStore, filter), by),
    ({ rank, shares, heading }) => [rank, -countFailures(shares, filter), heading.value],
    page,
  );
  const groups = items.map(({ heading, worst, incidents, shares, shared, lastSeen }) => ({
    ...heading,
    severity: worst.severity,
    incidentCount: incidents.size,
    failureCount: countFailures(shares),
    countInRange: countFailures(shares, filter),
    sharedCount: countFailures(shared, filter),
    lastSeen: toRfc3339(lastSeen),
  }));
  return { groups, nextCursor };
}
