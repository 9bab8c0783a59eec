import type { Migration } from "kysely";

export const cursorIncidents: Migration = {
  up: (db) => db.schema.alterTable("cursors").addColumn("incident_id", "text").execute(),
};
