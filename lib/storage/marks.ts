import type { Mark } from "@/lib/model/mark";
import { qualifiedName } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { bodiesOf } from "./rows";
import type { Sql, Tables } from "./schema";

export function markRow(scope: string, mark: Mark, now: Millis): Omit<Tables["marks"], "seq"> {
  return {
    scope,
    id: mark.id,
    type: mark.type,
    // A gap is found by its end, so that one which reaches into a range is shown.
    time: Math.floor(mark.until ?? mark.time),
    object_name: mark.object ? qualifiedName(mark.object) : null,
    workload: mark.workload ? qualifiedName(mark.workload) : null,
    incident_id: mark.incidentId ?? null,
    stored_at: now,
    body: JSON.stringify(mark),
  };
}

export interface MarkQuery {
  scope: string;
  /** Qualified names. A mark that matches any of the three lists is returned. */
  objects?: string[];
  workloads?: string[];
  incidentIds?: string[];
  from?: Millis;
  to?: Millis;
}

const MARKS_PER_LIST = 300;

/** Latest first. */
export async function readMarks(sql: Sql, { scope, from, to, ...subjects }: MarkQuery): Promise<Mark[]> {
  const lists = [
    ["object_name", subjects.objects],
    ["workload", subjects.workloads],
    ["incident_id", subjects.incidentIds],
  ] as const;
  const marks = new Map<string, Mark>();
  for (const [column, names] of lists) {
    if (!names?.length) continue;
    const rows = await sql
      .selectFrom("marks")
      .select(["scope", "body"])
      .where(column, "in", names.map(withoutNul))
      .where("time", ">=", Math.floor(from ?? 0))
      .where("time", "<=", Math.floor(to ?? Number.MAX_SAFE_INTEGER))
      // Written as an expression, or SQLite would scan the whole scope by its primary key.
      .where((row) => row(row("scope", "||", ""), "=", scope))
      .orderBy("time", "desc")
      .limit(MARKS_PER_LIST)
      .execute();
    for (const mark of bodiesOf<Mark>(rows)) marks.set(mark.id, mark);
  }
  return [...marks.values()].sort((a, b) => b.time - a.time);
}

function withoutNul(name: string): string {
  return name.replaceAll("\0", "");
}
