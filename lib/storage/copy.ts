import { sql } from "kysely";
import { UserError } from "@/lib/model/errors";
import { latestChange } from "./changes";
import { putRows } from "./rows";
import type { Database, Sql, Tables } from "./schema";

const ROWS_PER_READ = 512;
/** A migrated database has rows in these already. */
const BOOKKEEPING = ["migrations", "migrations_lock", "counters"];

/**
 * Copies a SQLite store into an empty PostgreSQL one, whole or not at all. Both must be migrated. Tables are found by
 * looking, so none that a later migration adds can be forgotten. Returns the number of rows in each.
 */
export async function copyStore(source: Database, target: Database): Promise<Map<string, number>> {
  const tables = (await source.sql.introspection.getTables())
    .map(({ name }) => name)
    .filter((name) => !BOOKKEEPING.includes(name));

  return target.sql.transaction().execute(async (db) => {
    await sql`lock table ${sql.join([...tables, "counters"].map((name) => sql.table(name)))} in exclusive mode`.execute(
      db,
    );
    for (const table of tables) {
      const { rows } = await sql`select 1 from ${sql.table(table)} limit 1`.execute(db);
      if (rows.length > 0)
        throw new UserError(`${target.label} already holds data (in ${table}), and is untouched; copy into a new one.`);
    }

    const counts = new Map<string, number>();
    for (const table of tables) counts.set(table, await copyTable(source.sql, db, table));
    await db
      .updateTable("counters")
      .set({ value: await latestChange(source.sql) })
      .where("name", "=", "changes")
      .execute();
    await sql`select setval(pg_get_serial_sequence('failures', 'id'), max(id)) from failures`.execute(db);
    return counts;
  });
}

async function copyTable(source: Sql, target: Sql, table: string): Promise<number> {
  let copied = 0;
  let after = 0;
  for (;;) {
    const { rows } = await sql<{ copy_position: number }>`
      select rowid as copy_position, * from ${sql.table(table)}
      where rowid > ${after} order by rowid limit ${ROWS_PER_READ}`.execute(source);
    const last = rows.at(-1);
    if (!last) return copied;
    await putRows(target, table as keyof Tables, rows.map(({ copy_position: _, ...row }) => row) as never[]);
    copied += rows.length;
    after = last.copy_position;
  }
}
