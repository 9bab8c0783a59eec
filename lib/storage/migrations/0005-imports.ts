import { deflateSync } from "node:zlib";
import type { Kysely, Migration } from "kysely";
import { groupBy } from "@/lib/model/group-by";
import { bodiesOf } from "../rows";
import type { Sql } from "../schema";

const SCOPE = "files";
const EARLIER = "earlier";

export const imports: Migration = {
  async up(db: Kysely<unknown>): Promise<void> {
    await db.schema
      .createTable("imports")
      .addColumn("id", "text", (column) => column.primaryKey())
      .addColumn("scope", "text", (column) => column.notNull())
      .addColumn("stored_at", "bigint", (column) => column.notNull())
      .addColumn("body", "text", (column) => column.notNull())
      .execute();
    await db.schema
      .createTable("import_journals")
      .addColumn("import_id", "text", (column) => column.notNull())
      .addColumn("number", "bigint", (column) => column.notNull())
      .addColumn("scope", "text", (column) => column.notNull())
      .addColumn("incident_id", "text", (column) => column.notNull())
      .addColumn("body", "text", (column) => column.notNull())
      .addPrimaryKeyConstraint("import_journals_key", ["import_id", "number"])
      .execute();
    await db.schema
      .createIndex("import_journals_by_incident_id")
      .on("import_journals")
      .columns(["incident_id", "import_id"])
      .execute();
    await adoptEarlierImports(db as unknown as Sql);
  },
};

/** Nothing says which of the files gave which failure, so they become one import, whose journal is its incidents as they stand. */
async function adoptEarlierImports(db: Sql): Promise<void> {
  const scope = await db.selectFrom("scopes").select("seen_at").where("key", "=", SCOPE).executeTakeFirst();
  if (!scope) return;
  const rowsOf = async (table: "sources" | "incidents"): Promise<{ body: string }[]> =>
    db.selectFrom(table).select("body").where("scope", "=", SCOPE).execute();
  const files = bodiesOf<{ id: string; type: string; name: string }>(await rowsOf("sources")).filter(
    ({ type }) => type === "file",
  );
  const names = files.map(({ name }) => name).sort();
  const body = JSON.stringify({
    id: EARLIER,
    name: names.join(", ") || "Earlier imports",
    importedAt: scope.seen_at,
    mergedAt: scope.seen_at,
    by: null,
    lines: null,
    warnings:
      files.length > 1 ? ["An earlier version imported these files, so they can only be removed together."] : [],
    sourceIds: files.map(({ id }) => id),
  });
  await db.insertInto("imports").values({ id: EARLIER, scope: SCOPE, stored_at: scope.seen_at, body }).execute();

  const cursors = groupBy(
    await db.selectFrom("cursors").select(["key", "body", "incident_id"]).where("scope", "=", SCOPE).execute(),
    ({ incident_id }) => [incident_id ?? ""],
  );
  for (const [number, head] of bodiesOf<{ id: string }>(await rowsOf("incidents")).entries()) {
    const resources = db.selectFrom("incident_resources").select("body").where("incident_id", "=", head.id);
    const aliases = db.selectFrom("incident_aliases").select("alias").where("incident_id", "=", head.id);
    const page = {
      record: { ...head, resources: bodiesOf(await resources.orderBy("key").execute()) },
      aliases: (await aliases.execute()).map(({ alias }) => alias),
      cursors: cursors.get(head.id)?.map(({ key, body }) => [key, JSON.parse(body)]),
    };
    const packed = deflateSync(JSON.stringify(page)).toString("base64");
    await db
      .insertInto("import_journals")
      .values({ import_id: EARLIER, number, scope: SCOPE, incident_id: head.id, body: packed })
      .execute();
  }
}
