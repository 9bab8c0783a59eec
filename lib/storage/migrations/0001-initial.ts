import type { CreateTableBuilder, Kysely, Migration } from "kysely";
import type { Database } from "../schema";

type Table = CreateTableBuilder<string, string>;

function columns(type: "text" | "bigint", ...names: string[]): (table: Table) => Table {
  return (table) => names.reduce((built, name) => built.addColumn(name, type, (column) => column.notNull()), table);
}

function optional(...names: string[]): (table: Table) => Table {
  return (table) => names.reduce((built, name) => built.addColumn(name, "text"), table);
}

const TABLES: Record<string, { key: string[]; text: string[]; numbers?: string[]; nullable?: string[] }> = {
  counters: { key: ["name"], text: ["name"], numbers: ["value"] },
  scopes: { key: ["key"], text: ["key", "name", "type"], numbers: ["seen_at"], nullable: ["context"] },
  incidents: { key: ["id"], text: ["id", "scope", "body"], numbers: ["seq", "stored_at"] },
  incident_resources: { key: ["incident_id", "key"], text: ["incident_id", "scope", "body"], numbers: ["key", "seq"] },
  incident_aliases: { key: ["alias"], text: ["alias", "scope", "incident_id"] },
  incident_removals: { key: ["id"], text: ["id"], numbers: ["seq", "stored_at"] },
  marks: {
    key: ["scope", "id"],
    text: ["scope", "id", "type", "body"],
    numbers: ["time", "seq", "stored_at"],
    nullable: ["object_name", "workload", "incident_id"],
  },
  objects: {
    key: ["scope", "key"],
    text: ["scope", "key", "name", "body"],
    numbers: ["stored_at"],
    nullable: ["owner_name"],
  },
  sources: { key: ["scope", "key"], text: ["scope", "key", "body"] },
  controllers: { key: ["scope", "key"], text: ["scope", "key", "body"] },
  cursors: { key: ["scope", "key"], text: ["scope", "key", "body"], numbers: ["stored_at"], nullable: ["incident_id"] },
  mutes: { key: ["incident_id"], text: ["incident_id", "body"] },
  snapshots: {
    key: ["id"],
    text: ["id", "scope", "incident_id"],
    numbers: ["created_at", "masked"],
    nullable: ["created_by", "body"],
  },
};

const INDEXES: [table: string, ...columns: string[]][] = [
  ["incidents", "seq"],
  ["incident_resources", "seq"],
  ["incident_aliases", "incident_id"],
  ["incident_removals", "seq"],
  ["failures", "incident_id", "time", "id"],
  ["failures", "incident_id", "resource_key", "time"],
  ["marks", "object_name", "time"],
  ["marks", "workload", "time"],
  ["marks", "incident_id", "time"],
  ["marks", "seq"],
  ["objects", "name"],
  ["objects", "owner_name"],
  ["snapshots", "incident_id"],
];

export function initial(engine: Database["engine"]): Migration {
  return {
    async up(db: Kysely<{ counters: { name: string; value: number } }>): Promise<void> {
      for (const [name, { key, text, numbers = [], nullable = [] }] of Object.entries(TABLES)) {
        await (db.schema.createTable(name) as Table)
          .$call(columns("bigint", ...numbers))
          .$call(optional(...nullable))
          .$call(columns("text", ...text))
          .addPrimaryKeyConstraint(`${name}_key`, key)
          .execute();
      }
      await (db.schema.createTable("failures") as Table)
        .addColumn("id", engine === "sqlite" ? "integer" : "bigserial", (column) => column.primaryKey())
        .$call(columns("bigint", "resource_key", "time", "exemplar", "stored_at"))
        .$call(columns("text", "scope", "incident_id", "body"))
        .execute();
      for (const [table, ...indexed] of INDEXES) {
        await db.schema
          .createIndex(`${table}_by_${indexed.join("_")}`)
          .on(table)
          .columns(indexed)
          .execute();
      }
      await db.insertInto("counters").values({ name: "changes", value: 0 }).execute();
    },
  };
}
