import { incidentId } from "@/lib/incidents/fingerprint";
import { FILES_SCOPE } from "@/lib/model/incident";
import type { IncidentDetail } from "@/lib/model/views";

/** An id holds its cluster's key, and CI makes a new cluster for each run. A baseline has the ids that `analyze` gives. */
export function withPortableIds(incidents: IncidentDetail[]): IncidentDetail[] {
  const ids = new Map(incidents.map(({ id, grouping }) => [id, incidentId(FILES_SCOPE.key, grouping.fingerprint)]));
  return incidents.map((incident) => ({
    ...incident,
    id: ids.get(incident.id) ?? incident.id,
    // A symptom that did not fail in this run has no say in it.
    symptoms: incident.symptoms?.flatMap((symptom) => {
      const id = ids.get(symptom.id);
      return id ? [{ ...symptom, id }] : [];
    }),
  }));
}
