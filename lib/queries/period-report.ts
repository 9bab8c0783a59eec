import { idsOf } from "@/lib/incidents/former-ids";
import type { PeriodReport, ReportEntry } from "@/lib/model/api/period-report";
import { RequestError } from "@/lib/model/errors";
import { groupBy } from "@/lib/model/group-by";
import type { IncidentRecord, Scope } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import { REPORT_SECTIONS, type ReportSection } from "@/lib/model/report-sections";
import { MINUTE, type Millis, toRfc3339 } from "@/lib/model/time";
import { mask } from "@/lib/reports/mask";
import { readMarks } from "@/lib/storage/marks";
import { readMarksSince } from "@/lib/storage/period-marks";
import { clusterKeys } from "./filter";
import { marksAround } from "./incident";
import { incidentView, labelOf, markView } from "./incident-view";
import { retitled } from "./masked-reports";
import { readUnseen } from "./period-unseen";
import { isOpen, type RatedIncident, worstFirst } from "./rated-incident";
import { listSources } from "./sources";
import { isChangeTo, LEAD_UP } from "./story";
import { type ViewerStore, visibleIncidents, visibleMarks } from "./viewer-store";

const MOST = { entries: 50, changes: 3 };
/** A fix can take this long to reach the controller, as with a rollout. */
const FAILS_AFTER_FIX = 2 * MINUTE;
const TURNS = { broke: "opened", recovered: "recovered", regressed: "regressed" } as const;

export interface PeriodWanted {
  /** How far back, in milliseconds. */
  since: number;
  cluster?: string[];
  mask?: boolean;
}

/** An entry before its incident is put into words, which has to wait for masking. */
interface Item extends Pick<ReportEntry, "id" | "times"> {
  time: Millis | null;
  changes: Mark[];
  notes: Mark[];
}

type Sections<T> = Record<ReportSection["key"], { total: number; entries: T[] }>;

export async function readPeriodReport(viewerStore: ViewerStore, wanted: PeriodWanted): Promise<PeriodReport> {
  const scopes = scopesFor(viewerStore, wanted.cluster);
  const incidents = (await visibleIncidents(viewerStore)).filter(
    ({ record, severity }) => severity !== "noise" && scopes.some(({ key }) => key === record.scope),
  );
  // A recording has its own present.
  const to =
    incidents.reduce((latest, { record }) => Math.max(latest, record.asOf ?? viewerStore.now), 0) || viewerStore.now;
  const from = Math.max(0, to - wanted.since);
  const sections = await readSections(viewerStore, scopes, worstFirst(incidents), from);

  const listed = new Set(Object.values(sections).flatMap(({ entries }) => entries.map(({ id }) => id)));
  const rated = new Map(incidents.filter(({ record }) => listed.has(record.id)).map((one) => [one.record.id, one]));
  const plain = {
    scopes,
    records: Array.from(rated.values(), ({ record }) => record),
    sections,
    unseen: await readUnseen(viewerStore, scopes, from, !wanted.cluster),
  };
  const shown = wanted.mask ? mask({ ...plain, names: await namesInSentences(viewerStore) }) : plain;
  const records = new Map(shown.records.map((record) => [record.id, wanted.mask ? retitled(record) : record]));
  const context = { now: viewerStore.now, scopes: new Map(shown.scopes.map((scope) => [scope.key, scope])) };

  const sectionOf = (key: ReportSection["key"]): PeriodReport["open"] => ({
    total: shown.sections[key].total,
    entries: shown.sections[key].entries.map(({ id, time, times, changes, notes }) => {
      const [incident, record] = [rated.get(id) as RatedIncident, records.get(id) as IncidentRecord];
      const { status, severity, mute } = incident;
      const [fix] = key === "open" ? incidentView({ ...incident, record, symptoms: [] }, context).fixes : [];
      return {
        ...{ id, cluster: labelOf(context.scopes.get(record.scope)), cause: record.cause, title: record.title },
        ...{ status, severity, at: toRfc3339(time), times, muted: mute !== null, firstFix: fix?.title },
        changes: changes.map(markView),
        // A note may be about anything, and so cannot be masked.
        notes: wanted.mask ? [] : notes.map(markView),
      };
    }),
  });
  return {
    ...{ version: 1, from: toRfc3339(from), to: toRfc3339(to), masked: Boolean(wanted.mask) },
    ...{ open: sectionOf("open"), regressed: sectionOf("regressed") },
    ...{ broke: sectionOf("broke"), recovered: sectionOf("recovered"), unseen: shown.unseen },
  };
}

/** The clusters that are asked for, or else all of them, or else the demo. Imported files have no period. */
function scopesFor({ index, access }: ViewerStore, clusters: string[] | undefined): Scope[] {
  const known = [...index.scopes.values()].filter(({ key, type }) => type !== "files" && access.knowsOf(key));
  if (!clusters)
    return known.some(({ type }) => type === "cluster") ? known.filter(({ type }) => type === "cluster") : known;
  const keysOf = (names: string[]): string[] => clusterKeys(names, known);
  const missing = clusters.find((name) => !known.some(({ key }) => keysOf([name]).includes(key)));
  if (missing !== undefined) throw new RequestError("not-found", `There is no cluster ${missing} here.`);
  return known.filter(({ key }) => keysOf(clusters).includes(key));
}

async function readSections(
  viewerStore: ViewerStore,
  scopes: Scope[],
  incidents: RatedIncident[],
  from: Millis,
): Promise<Sections<Item>> {
  const { sql } = viewerStore;
  const marks = await Promise.all(scopes.map(({ key }) => readMarksSince(sql, key, Object.values(TURNS), from)));
  const turns = groupBy(marks.flat(), ({ incidentId, type }) => [`${incidentId} ${type}`]);
  const timesOf = (key: ReportSection["key"], incident: RatedIncident): (Millis | null)[] => {
    const { record } = incident;
    if (key === "open") return isOpen(incident) ? [record.regressedAt ?? record.firstSeen] : [];
    const marked = turns.get(`${record.id} ${TURNS[key]}`)?.map(({ time }) => time) ?? [];
    return key === "recovered" ? [...provedBySymptoms(incident).filter((time) => time >= from), ...marked] : marked;
  };

  const noted = new Set<string>();
  const sections: Partial<Sections<Item>> = {};
  for (const { key } of REPORT_SECTIONS) {
    const all = incidents.filter((incident) => timesOf(key, incident).length > 0);
    const entries: Item[] = [];
    for (const incident of all.slice(0, MOST.entries)) {
      const { record } = incident;
      const times = timesOf(key, incident);
      const [time = null] = times;
      const own = await readMarks(sql, { scope: record.scope, incidentIds: idsOf(record) });
      const notes = noted.has(record.id) ? [] : own.filter(({ type }) => type === "note").reverse();
      noted.add(record.id);
      const range = time === null || key === "open" ? undefined : rangeBefore(key, record, time, own);
      const nearby = range ? await marksAround(viewerStore, record, range) : [];
      const changes = nearby.filter((mark) => isChangeTo(record, mark)).slice(0, MOST.changes);
      entries.push({
        id: record.id,
        time,
        times: times.length,
        changes,
        notes: await visibleMarks(viewerStore, record.scope, notes),
      });
    }
    sections[key] = { total: all.length, entries };
  }
  return sections as Sections<Item>;
}

/** An incident that no check can judge recovers when its symptoms do, and has no mark for that. */
function provedBySymptoms({ record, status, symptoms }: RatedIncident): Millis[] {
  if (status !== "recovered" || record.announced === "recovered") return [];
  return [Math.max(record.lastSeen ?? 0, ...symptoms.map(({ diagnosis }) => diagnosis?.at ?? 0))];
}

/** Where to look for the change behind a turn. It is after the turn before, so that no change both breaks and mends. */
function rangeBefore(
  key: keyof typeof TURNS,
  record: IncidentRecord,
  time: Millis,
  own: Mark[],
): { from: Millis; to: Millis } {
  const turnBefore =
    own.find((mark) => mark.time < time && Object.values<string>(TURNS).includes(mark.type))?.time ?? 0;
  if (key !== "recovered") return { from: Math.max(time - LEAD_UP.before, turnBefore), to: time + LEAD_UP.after };
  const lastFailure = Math.min(record.activity.findLast(([start]) => start <= time)?.[1] ?? 0, time);
  const brokeUntil = Math.min(turnBefore + LEAD_UP.after, Math.max(lastFailure, turnBefore + 1));
  return { from: Math.max(lastFailure - FAILS_AFTER_FIX, brokeUntil), to: time };
}

/** Masking learns names from fields, and those of blind spots are only in their sentences. */
async function namesInSentences(viewerStore: ViewerStore): Promise<object[]> {
  const sources = await listSources(viewerStore);
  return [
    { by: viewerStore.access.viewer?.name },
    ...sources.flatMap(({ namespace, workload, readIn = [] }) => [
      { namespace, workload },
      ...readIn.map((one) => ({ namespace: one })),
    ]),
  ];
}
