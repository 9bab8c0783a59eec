import { Relations } from "@/lib/incidents/relations";
import { hasUnattributed } from "@/lib/model/access";
import { type IncidentRecord, isCrashLoop } from "@/lib/model/incident";
import { sameObject } from "@/lib/model/ref";
import type { Failure, IncidentReport, MarkView, RelatedIncident } from "@/lib/model/views";
import { detailView } from "./detail-view";
import { rateIncident } from "./rated-incident";
import { marksIn } from "./report-marks";
import { timelineView } from "./timeline-view";
import { filterAsync, type ViewerStore, visibleMarks, withoutHiddenEvidence } from "./viewer-store";

export function hidesFailures(subject: IncidentRecord, visible: IncidentRecord): boolean {
  return visible.resources.length < subject.resources.length || hasUnattributed(visible) !== hasUnattributed(subject);
}

/** A frozen report of `subject` for a reader who may see `visible` of it. */
export async function narrowReport(
  viewerStore: ViewerStore,
  frozen: IncidentReport,
  subject: IncidentRecord,
  visible: IncidentRecord,
): Promise<IncidentReport> {
  const isWhole = visible === subject && !(await quotesHiddenLog(viewerStore, frozen, subject));
  const report = isWhole ? frozen : redraw(viewerStore, frozen, subject, visible);
  const { incident, timeline, failures } = report;
  const { scope } = subject;
  const readable = (marks: MarkView[] = []): Promise<MarkView[]> => visibleMarks(viewerStore, scope, marks);
  const related = await filterAsync(frozen.incident.related, (other) => isWhollyVisible(viewerStore, other, visible));
  const isRelated = ({ id }: { id: string }): boolean => related.some((other) => other.id === id);
  const { root, symptoms } = incident;
  return {
    ...report,
    incident: {
      ...incident,
      precededBy: await readable(incident.precededBy),
      history: incident.history && (await readable(incident.history)),
      related,
      root: root && isRelated(root) ? root : undefined,
      symptoms: symptoms?.filter(isRelated),
    },
    timeline: timeline && {
      ...timeline,
      marks: await readable(timeline.marks),
      lanes: await Promise.all(timeline.lanes.map(async (lane) => ({ ...lane, marks: await readable(lane.marks) }))),
    },
    failures:
      frozen.masked && (await readsAllEvidence(viewerStore, subject))
        ? failures
        : await withoutHiddenEvidence(viewerStore, scope, failures),
  };
}

/** A crash loop's title can quote the container's last line. */
async function quotesHiddenLog(
  { access }: ViewerStore,
  frozen: IncidentReport,
  subject: IncidentRecord,
): Promise<boolean> {
  if (frozen.masked || !isCrashLoop(subject) || frozen.incident.facts.reason === undefined) return false;
  return !(await access.canReadLogs(subject.scope, { namespace: subject.culprit?.namespace }));
}

/** The report as it would have been for this reader at the time. Notes go with any failure that is hidden. */
function redraw(
  { index: { scopes } }: ViewerStore,
  frozen: IncidentReport,
  subject: IncidentRecord,
  visible: IncidentRecord,
): IncidentReport {
  const { createdAt, failures } = frozen;
  const now = Date.parse(createdAt);
  const alone = new Relations([]);
  const isCut = hidesFailures(subject, visible);
  const marks = marksIn(frozen).filter(({ type }) => !(isCut && type === "note"));
  const isShown = ({ resource }: Failure): boolean =>
    !isCut || (resource !== null && visible.resources.some(({ ref }) => sameObject(ref, resource)));
  return {
    createdAt,
    incident: detailView(rateIncident(visible, now, alone.folding), { now, scopes }, alone, marks),
    timeline: timelineView(visible, {}, now, marks),
    failures: failures.filter(isShown),
    // Evidence that was left out may be of hidden resources, which this reader must not learn of.
    moreEvidence: !isCut && frozen.moreEvidence,
  };
}

/** A frozen title and reason may name any resource of either incident. */
async function isWhollyVisible(
  { index, access }: ViewerStore,
  { id }: RelatedIncident,
  own: IncidentRecord,
): Promise<boolean> {
  const stored = own.partial ? undefined : await index.find(id);
  const record = stored && (await access.narrow(stored));
  return Boolean(record && !record.partial);
}

/** For a masked report, whose failures no longer say where they came from. */
async function readsAllEvidence(
  { access }: ViewerStore,
  { scope, origins, resources }: IncidentRecord,
): Promise<boolean> {
  const answers = await Promise.all([
    ...(origins.length > 0 ? origins : [{}]).map((origin) => access.canReadLogs(scope, origin)),
    ...resources.map(({ ref: { namespace } }) => access.canRead(scope, { kind: "Event", namespace })),
  ]);
  return !answers.includes(false);
}
