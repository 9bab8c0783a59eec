import { FULL_ACCESS } from "@/lib/model/access";
import { applyFilter } from "@/lib/queries/filter";
import { readDetail } from "@/lib/queries/incident";
import type { IncidentIndex } from "@/lib/queries/incident-index";
import { type Reading, visibleIncidents } from "@/lib/queries/reading";
import type { Sql } from "@/lib/storage/schema";
import type { Incidents } from "./news";

/** The pages' own queries. Whoever configures a receiver runs this Retrace, and so may see everything. */
export function storedIncidents(sql: Sql, index: IncidentIndex, baseUrl: string): Incidents {
  const reading = (): Reading => ({ sql, index, access: FULL_ACCESS, now: Date.now() });
  return {
    baseUrl,
    async matching(match) {
      await index.refresh();
      const filter = { ...match, severity: match.severity ?? ["critical", "warning"], muted: false };
      return new Map(
        applyFilter(await visibleIncidents(reading()), filter, index.scopes.values()).map(({ record, status }) => [
          record.id,
          status,
        ]),
      );
    },
    exists: async (id) => (await index.find(id))?.id === id,
    async detail(id) {
      const record = await index.find(id);
      return record && readDetail(reading(), record);
    },
  };
}
