import type { Kysely, Migration } from "kysely";
import type { Database } from "../schema";

const INDEXES: [table: string, ...columns: string[]][] = [
  ["incidents", "scope"],
  ["incident_resources", "scope"],
  ["incident_aliases", "scope"],
  ["failures", "scope", "exemplar", "id"],
];

/** A collector finds its own rows without reading the fleet's. A SQLite store has one owner, and is spared the cost. */
export function scopeIndexes(engine: Database["engine"]): Migration {
  return {
    async up(db: Kysely<unknown>): Promise<void> {
      for (const [table, ...indexed] of engine === "postgres" ? INDEXES : []) {
        await db.schema.createIndex(`${table}_by_scope`).on(table).columns(indexed).execute();
      }
    },
  };
}
