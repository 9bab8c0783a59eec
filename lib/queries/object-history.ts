/** What belongs on one object's page. Others have had its name, and share its incidents. */
import { overlaps } from "@/lib/incidents/activity";
import { affects } from "@/lib/incidents/victims";
import type { Activity, IncidentRecord } from "@/lib/model/incident";
import type { ObjectInfo } from "@/lib/model/inventory";
import type { Mark } from "@/lib/model/mark";
import { qualifiedName, type Ref, refKey, sameObject } from "@/lib/model/ref";
import { type Millis, SECOND } from "@/lib/model/time";
import { readChildren, readObject } from "@/lib/storage/inventory";
import { readMarks } from "@/lib/storage/marks";
import { withLapses } from "./lapsed-mutes";
import { filterAsync, type ViewerStore, visibleMarks } from "./viewer-store";

const MAX_INCIDENTS = 100;
const MAX_FAILED_CHILDREN = 200;
/** Witnesses of one failure disagree by this much. */
const SAME_MOMENT = 2 * SECOND;

export interface PageSubject {
  scope: string;
  ref: Ref;
  /** Absent for one that is not watched. */
  object?: ObjectInfo;
  records: IncidentRecord[];
}

/** The failures of the object and of what it owns; all of them where it is the culprit, or logged them. */
function failuresOf({ ref, object }: PageSubject, { resources, activity }: IncidentRecord): Activity {
  const own = resources.filter((resource) => affects({ resources: [resource] }, ref));
  const spans = own.length > 0 ? own.flatMap((resource) => resource.activity) : activity;
  return spans.filter(([, end]) => end >= (object?.createdAt ?? 0)).sort(([a], [b]) => a - b);
}

/** Of an incident's openings and recoveries, oldest first, those of the episodes in which the object failed. */
export function ownEpisodes(marks: Mark[], failures: Activity, createdAt: Millis): Mark[] {
  const hasFailed = (from: Millis, to: Millis): boolean => overlaps(failures, from - SAME_MOMENT, to);
  return marks.filter(({ type, time }, index) => {
    if (time < createdAt) return false;
    if (type === "recovered") return hasFailed(marks[index - 1]?.time ?? 0, time);
    if (type === "opened") return hasFailed(time, time + SAME_MOMENT);
    const recoveredBefore = marks[index - 1]?.time ?? 0;
    return hasFailed(0, recoveredBefore) && hasFailed(time, marks[index + 1]?.time ?? Number.MAX_SAFE_INTEGER);
  });
}

/** Latest first. */
export async function readOwnMarks(viewerStore: ViewerStore, subject: PageSubject): Promise<Mark[]> {
  const { scope, ref, object } = subject;
  const records = subject.records.slice(0, MAX_INCIDENTS);
  const createdAt = object?.createdAt ?? 0;
  const marks = await readMarks(viewerStore.sql, {
    scope,
    objects: [qualifiedName(ref)],
    incidentIds: records.map(({ id }) => id),
  });
  const isLifecycle = ({ type }: Mark): boolean => type === "opened" || type === "recovered" || type === "regressed";
  const episodes = new Set(
    records.flatMap((record) => {
      const lifecycle = marks.filter((mark) => mark.incidentId === record.id && isLifecycle(mark)).reverse();
      return ownEpisodes(lifecycle, failuresOf(subject, record), createdAt);
    }),
  );
  const isOwn = (mark: Mark): boolean => {
    if (isLifecycle(mark)) return episodes.has(mark);
    if (mark.object && !sameObject(mark.object, object?.ref ?? ref)) return false;
    return mark.uid && object ? mark.uid === object.uid : mark.time >= createdAt;
  };
  return visibleMarks(viewerStore, scope, withLapses(viewerStore, records, marks).filter(isOwn));
}

/** What it owns directly, and whatever has failed further below it, as long as they exist. */
export async function readLivingChildren({ sql }: ViewerStore, { scope, ref, records }: PageSubject): Promise<Ref[]> {
  const gone = new Set<string>();
  const failed = records.flatMap(({ resources, diagnosis }) => {
    const goneKeys = new Set(diagnosis?.resources.flatMap(({ key, state }) => (state === "gone" ? key : [])));
    const owned = resources.filter(({ owner }) => owner && sameObject(owner, ref));
    for (const { key, ref: child, lastSeen } of owned)
      if (goneKeys.has(key) && (lastSeen ?? 0) <= (diagnosis?.at ?? 0)) gone.add(refKey(child));
    return owned.map((resource) => resource.ref);
  });
  const living = await filterAsync(
    failed.filter((child) => !gone.has(refKey(child))).slice(-MAX_FAILED_CHILDREN),
    async (child) => (await readObject(sql, scope, child))?.deletedAt === undefined,
  );
  return [...(await readChildren(sql, scope, ref)).map((child) => child.ref), ...living];
}
