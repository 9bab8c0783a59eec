import type { Kysely, Migration } from "kysely";

export const notifications: Migration = {
  async up(db: Kysely<unknown>): Promise<void> {
    await db.schema
      .createTable("notification_cursors")
      .addColumn("receiver", "text", (column) => column.primaryKey())
      .addColumn("seq", "bigint", (column) => column.notNull())
      .execute();
    await db.schema
      .createTable("notification_incidents")
      .addColumn("receiver", "text", (column) => column.notNull())
      .addColumn("incident_id", "text", (column) => column.notNull())
      .addColumn("body", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("notification_incidents_key", ["receiver", "incident_id"])
      .execute();
    await db.schema
      .createTable("notification_outbox")
      .addColumn("receiver", "text", (column) => column.notNull())
      .addColumn("position", "bigint", (column) => column.notNull())
      .addColumn("body", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("notification_outbox_key", ["receiver", "position"])
      .execute();
  },
};
