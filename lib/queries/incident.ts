import { idsOf } from "@/lib/incidents/former-ids";
import { hasUnattributed } from "@/lib/model/access";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import { qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import { toRfc3339 } from "@/lib/model/time";
import type { Failure, IncidentDetail, IncidentReport, Resource, Timeline } from "@/lib/model/views";
import { readFailures } from "@/lib/storage/failures";
import { readMarks } from "@/lib/storage/marks";
import { detailView } from "./detail-view";
import type { Range } from "./filter";
import { importsOf } from "./imports";
import { failureView, resourceView } from "./incident-view";
import { withLapses } from "./lapsed-mutes";
import { listedResources, resourceRank } from "./listed-resources";
import { decodeCursor, encodeCursor, type PageRequest, pageOf } from "./page";
import { relationsOf } from "./relations";
import { LEAD_UP, objectsOf, workloadsInStory } from "./story";
import { timelineView } from "./timeline-view";
import { foldedIn, rateForViewer, type ViewerStore, visibleMarks, withoutHiddenEvidence } from "./viewer-store";

const FAILURES_IN_REPORTS = 100;

export async function marksAround(viewerStore: ViewerStore, record: IncidentRecord, range: Range): Promise<Mark[]> {
  const marks = await readMarks(viewerStore.sql, {
    scope: record.scope,
    objects: objectsOf(record).map(qualifiedName),
    workloads: workloadsInStory(record).map(qualifiedName),
    incidentIds: [record.id],
    ...range,
  });
  return visibleMarks(viewerStore, record.scope, marks);
}

export async function readDetail(viewerStore: ViewerStore, record: IncidentRecord): Promise<IncidentDetail> {
  const start = record.regressedAt ?? record.firstSeen;
  const leadUp =
    start === null
      ? []
      : await marksAround(viewerStore, record, { from: start - LEAD_UP.before, to: start + LEAD_UP.after });
  const own = await readMarks(viewerStore.sql, { scope: record.scope, incidentIds: idsOf(record) });
  const kept = own.filter(({ incidentId, type }) => incidentId === record.id || type === "note");
  const marks = [
    ...withLapses(viewerStore, [record], await visibleMarks(viewerStore, record.scope, kept)),
    ...leadUp.filter(({ incidentId }) => !incidentId),
  ];
  const context = { now: viewerStore.now, scopes: viewerStore.index.scopes };
  const relations = await relationsOf(viewerStore, record);
  const detail = detailView(rateForViewer(viewerStore, record, relations.folding), context, relations, marks);
  return { ...detail, imports: await importsOf(viewerStore, record) };
}

export async function listResources(
  viewerStore: ViewerStore,
  record: IncidentRecord,
  page: PageRequest,
): Promise<{ resources: Resource[]; nextCursor: string | null }> {
  const rated = rateForViewer(viewerStore, record, (await foldedIn(viewerStore, record.scope)).folding);
  const { items, nextCursor } = pageOf(listedResources(rated), resourceRank, page);
  return { resources: items.map(resourceView), nextCursor };
}

export async function readTimeline(
  viewerStore: ViewerStore,
  record: IncidentRecord,
  range: Range,
): Promise<Timeline | null> {
  const from = range.from ?? (record.firstSeen ?? 0) - LEAD_UP.before;
  const marks = withLapses(viewerStore, [record], await marksAround(viewerStore, record, { from }));
  return timelineView(record, range, viewerStore.now, marks);
}

export async function listFailures(
  viewerStore: ViewerStore,
  record: IncidentRecord,
  { resource, from, to, limit, cursor }: Range & PageRequest & { resource?: Ref },
): Promise<{ failures: Failure[]; nextCursor: string | null }> {
  // For someone who signs in, no more than was reviewed: a resource may have joined since the record was read.
  const isUnlimited = !resource && !viewerStore.access.viewer;
  const unattributed = !resource && hasUnattributed(record) ? [null] : [];
  const wanted = record.resources.filter(
    ({ ref, owner }) => !resource || sameObject(ref, resource) || (owner && sameObject(owner, resource)),
  );
  const stored = await readFailures(viewerStore.sql, {
    incidentId: record.id,
    resourceKeys: isUnlimited ? undefined : [...wanted.map(({ key }) => key), ...unattributed],
    from,
    to,
    before: cursor === undefined ? undefined : decodeCursor<[number, number]>(cursor, [0, 0]),
    limit: limit + 1,
  });
  const refs = new Map(wanted.map(({ key, ref }) => [key, ref]));
  const failures = stored
    .slice(0, limit)
    .map((failure) => failureView(String(failure.id), failure, refs.get(failure.resourceKey ?? -1)));
  const last = stored.length > limit ? stored[limit - 1] : undefined;
  return {
    failures: await withoutHiddenEvidence(viewerStore, record.scope, failures),
    nextCursor: last ? encodeCursor(last.position) : null,
  };
}

export async function readReport(viewerStore: ViewerStore, record: IncidentRecord): Promise<IncidentReport> {
  const { failures, nextCursor } = await listFailures(viewerStore, record, { limit: FAILURES_IN_REPORTS });
  return {
    createdAt: toRfc3339(viewerStore.now),
    incident: await readDetail(viewerStore, record),
    timeline: await readTimeline(viewerStore, record, {}),
    failures,
    moreEvidence: nextCursor !== null,
  };
}
