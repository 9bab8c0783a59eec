import type { Mark, MarkType } from "@/lib/model/mark";
import type { Millis } from "@/lib/model/time";
import { bodiesOf } from "./rows";
import type { Sql } from "./schema";

export const MOST_PERIOD_MARKS = 20_000;

/** Latest first. */
export async function readMarksSince(sql: Sql, scope: string, types: MarkType[], from: Millis): Promise<Mark[]> {
  const rows = await sql
    .selectFrom("marks")
    .select("body")
    .where("scope", "=", scope)
    .where("type", "in", types)
    .where("time", ">=", Math.floor(from))
    .orderBy("time", "desc")
    .limit(MOST_PERIOD_MARKS)
    .execute();
  return bodiesOf<Mark>(rows);
}

/** When the oldest mark that is still kept was stored. */
export async function readTimelineStart(sql: Sql, scope: string): Promise<Millis | undefined> {
  const row = await sql
    .selectFrom("marks")
    .select(({ fn }) => fn.min("stored_at").as("start"))
    .where("scope", "=", scope)
    .executeTakeFirst();
  return row?.start ? Number(row.start) : undefined;
}
