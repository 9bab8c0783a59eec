import { diagnose } from "@/lib/causes/diagnose";
import { proofOf } from "@/lib/diagnosis/proof";
import { unique } from "@/lib/diagnosis/prose";
import type { ClusterReader } from "@/lib/model/cluster";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { IncidentRecord } from "@/lib/model/incident";
import { classKey, classOf } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { notingReader } from "./noting-reader";

const MAX_CLASSES = 100;

/** A round of checks that also says what it read, which decides who may see them. */
export async function diagnoseTraced(record: IncidentRecord, cluster: ClusterReader, now: Millis): Promise<Diagnosis> {
  const { reader, read } = notingReader(cluster);
  const diagnosis = await diagnose(record, reader, now, cluster);
  const { heldUp = [] } = proofOf({ ...record, diagnosis });
  // A round builds on the one before.
  const exact = unique(
    [...(record.diagnosis?.read ?? []), ...read().objects, ...heldUp.map(({ ref }) => classOf(ref))],
    classKey,
  );
  const bounded =
    exact.length > MAX_CLASSES
      ? unique(
          exact.map(({ group, kind }) => ({ group, kind })),
          classKey,
        )
      : exact;
  return { ...diagnosis, read: bounded };
}
