import { COMMAND_NAMESPACE, type Run } from "@/lib/model/command";
import { qualifiedName } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { readMarks } from "./marks";
import type { Sql } from "./schema";

/** When the same command was started before this run, oldest first. */
export async function readStarts(sql: Sql, scope: string, { name, startedAt }: Run): Promise<Millis[]> {
  const workloads = [qualifiedName({ namespace: COMMAND_NAMESPACE, name })];
  const marks = await readMarks(sql, { scope, workloads, to: startedAt - 1 });
  return marks.flatMap(({ type, time }) => (type === "restart" ? [time] : [])).reverse();
}
