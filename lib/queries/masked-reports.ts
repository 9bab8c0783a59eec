import { titleOf } from "@/lib/causes/title";
import { fold } from "@/lib/incidents/fold";
import { Relations } from "@/lib/incidents/relations";
import { victimsOf } from "@/lib/incidents/victims";
import type { IncidentRecord, Scope } from "@/lib/model/incident";
import type { IncidentReport } from "@/lib/model/views";
import { mask } from "@/lib/reports/mask";
import { detailView } from "./detail-view";
import { rateIncident } from "./rated-incident";
import { marksIn } from "./report-marks";
import { timelineView } from "./timeline-view";

/**
 * The reports with one set of pseudonyms. Each is made again from its masked record, so its title, fixes and whatever
 * else is derived never meet a real name. Notes and surrounding lines are left out, since they may be about anything.
 * `records` holds those of the reports and of the incidents that they mention, and may hold others.
 */
export function maskReports(
  reports: IncidentReport[],
  records: readonly IncidentRecord[],
  scopes: Iterable<Scope>,
): IncidentReport[] {
  const mentioned = new Set(
    reports.flatMap(({ incident }) =>
      [incident, ...incident.related, ...(incident.symptoms ?? [])].map(({ id }) => id),
    ),
  );
  const needed = records.filter(({ id }) => mentioned.has(id));
  const recorded = new Set(needed.map(({ id }) => id));
  const masked = mask({
    scopes: [...scopes].filter(({ key }) => needed.some(({ scope }) => scope === key)),
    records: needed,
    reports: reports.map((report) => ({
      createdAt: report.createdAt,
      id: report.incident.id,
      known: report.incident.known,
      moreEvidence: report.moreEvidence,
      listed: report.incident.resources.length,
      mute: report.incident.mute,
      marks: marksIn(report).filter(({ type }) => type !== "note"),
      failures: report.failures.map(({ surroundings: _, ...failure }) => failure),
      // A hot loop has no record to be made from.
      incident: recorded.has(report.incident.id) ? undefined : report.incident,
    })),
  });

  const byId = new Map(masked.records.map((record) => [record.id, retitled(record)]));
  const byKey = new Map(masked.scopes.map((scope) => [scope.key, scope]));
  const relations = new Relations([...byId.values()], fold(records).among(byId));
  return masked.reports.flatMap(
    ({ createdAt, id, known, listed, mute, marks, failures, moreEvidence, incident }): IncidentReport[] => {
      const record = byId.get(id);
      if (!record) return incident ? [{ createdAt, incident, timeline: null, failures, masked: true }] : [];
      const now = Date.parse(createdAt);
      const context = { now, scopes: byKey, allResources: true };
      const detail = detailView({ ...rateIncident(record, now, relations.folding), mute }, context, relations, marks);
      const resources = detail.resources.slice(0, listed);
      const timeline = timelineView(record, {}, now, marks);
      return [{ createdAt, incident: { ...detail, resources, known }, timeline, failures, moreEvidence, masked: true }];
    },
  );
}

export function retitled(record: IncidentRecord): IncidentRecord {
  return { ...record, title: titleOf({ ...record, resources: victimsOf(record) }) };
}
