import type { Sql } from "./schema";

/**
 * Takes the next number of the change sequence, inside a transaction. The row stays locked until the commit, so
 * numbers become visible in order, and a reader that has seen N has seen everything below it.
 */
export async function nextChange(transaction: Sql): Promise<number> {
  const { value } = await transaction
    .updateTable("counters")
    .set((row) => ({ value: row("value", "+", 1) }))
    .where("name", "=", "changes")
    .returning("value")
    .executeTakeFirstOrThrow();
  return value;
}

export async function latestChange(sql: Sql): Promise<number> {
  const { value } = await sql
    .selectFrom("counters")
    .select("value")
    .where("name", "=", "changes")
    .executeTakeFirstOrThrow();
  return value;
}
