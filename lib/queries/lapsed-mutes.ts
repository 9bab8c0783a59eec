import { mutedIdOf } from "@/lib/incidents/former-ids";
import { lapseMark } from "@/lib/incidents/mute";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import type { ViewerStore } from "./viewer-store";

/** A history with the entries for these incidents' mutes that ended by themselves, which are not stored. Latest first. */
export function withLapses({ index, now }: ViewerStore, records: IncidentRecord[], marks: Mark[]): Mark[] {
  const lapses = records.flatMap((record) => {
    // The size of the whole incident decides this, which someone who sees a part must not learn.
    const mute = record.partial ? undefined : index.mutes.get(mutedIdOf(record, index.mutes));
    return (mute && lapseMark(mute, record, now)) ?? [];
  });
  return [...lapses, ...marks].sort((a, b) => b.time - a.time);
}
