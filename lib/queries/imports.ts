import type { ImportRecord } from "@/lib/model/import";
import { FILES_SCOPE, type IncidentRecord } from "@/lib/model/incident";
import { toRfc3339 } from "@/lib/model/time";
import type { ImportLabel, ImportSummary } from "@/lib/model/views";
import { incidentsByImport, readImports } from "@/lib/storage/imports";
import type { ViewerStore } from "./viewer-store";

function labelOf({ id, name, importedAt }: ImportRecord): ImportLabel {
  return { id, name, importedAt: toRfc3339(importedAt) };
}

/** Latest first. Files belong to no cluster, so only administrators see them. */
export async function listImports({ sql, access }: ViewerStore): Promise<ImportSummary[]> {
  if (!access.isAdmin) return [];
  const incidents = await incidentsByImport(sql);
  return (await readImports(sql)).reverse().map((record) => {
    const { id, by, lines, warnings } = record;
    return { ...labelOf(record), by, lines, warnings, incidentIds: incidents.get(id) ?? [] };
  });
}

/** The imports that gave something to an incident, oldest first. */
export async function importsOf(
  { sql }: ViewerStore,
  { id, scope }: IncidentRecord,
): Promise<ImportLabel[] | undefined> {
  if (scope !== FILES_SCOPE.key) return undefined;
  const givers = await incidentsByImport(sql, id);
  return (await readImports(sql)).filter((record) => givers.has(record.id)).map(labelOf);
}
