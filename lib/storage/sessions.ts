import type { Kysely } from "kysely";
import type { Millis } from "@/lib/model/time";
import type { Sql } from "./schema";

interface SessionRow {
  id: string;
  expires_at: Millis;
  renew_at: Millis;
  /** Encrypted. */
  body: string;
}

function withSessions(sql: Sql): Kysely<{ sessions: SessionRow }> {
  return sql.withTables<{ sessions: SessionRow }>() as unknown as Kysely<{ sessions: SessionRow }>;
}

/** Expired sessions are swept out whenever a new one comes. */
export async function insertSession(sql: Sql, session: SessionRow, now: Millis): Promise<void> {
  await withSessions(sql).deleteFrom("sessions").where("expires_at", "<=", now).execute();
  await withSessions(sql).insertInto("sessions").values(session).execute();
}

export function readSession(sql: Sql, id: string, now: Millis): Promise<SessionRow | undefined> {
  const select = withSessions(sql).selectFrom("sessions").selectAll();
  return select.where("id", "=", id).where("expires_at", ">", now).executeTakeFirst();
}

/** True for exactly one of the callers that read the same row. */
export async function postponeRenewal(sql: Sql, { id, renew_at }: SessionRow, until: Millis): Promise<boolean> {
  const update = withSessions(sql).updateTable("sessions").set({ renew_at: until });
  const { numUpdatedRows } = await update.where("id", "=", id).where("renew_at", "=", renew_at).executeTakeFirst();
  return numUpdatedRows > 0;
}

export async function updateSession(
  sql: Sql,
  id: string,
  change: Pick<SessionRow, "renew_at" | "body">,
): Promise<void> {
  await withSessions(sql).updateTable("sessions").set(change).where("id", "=", id).execute();
}

/** Returns its body. */
export async function deleteSession(sql: Sql, id: string): Promise<string | undefined> {
  const [deleted] = await withSessions(sql).deleteFrom("sessions").where("id", "=", id).returning("body").execute();
  return deleted?.body;
}
