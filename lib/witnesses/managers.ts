import type { KubeObject } from "@/lib/model/cluster";
import type { Millis } from "@/lib/model/time";
import { recordOf, recordsOf, textOf, timeOf } from "./fields";

export interface Write {
  manager?: string;
  time: Millis;
}

/** The latest write by a manager that owns something under a top-level field. Times are whole seconds. */
export function lastWriteTo({ metadata }: KubeObject, field: string): Write | undefined {
  let latest: Write | undefined;
  for (const entry of recordsOf(metadata.managedFields)) {
    const time = timeOf(entry.time);
    if (time === undefined || !(`f:${field}` in recordOf(entry.fieldsV1))) continue;
    if (!latest || time >= latest.time) latest = { manager: textOf(entry.manager), time };
  }
  return latest;
}
