import { pendingDeletes } from "@/lib/diagnosis/objects/pending-deletes";
import { isCulpritOf } from "@/lib/incidents/concerns";
import type { Entry } from "@/lib/model/entry";
import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef, sameObject } from "@/lib/model/ref";
import { type Blockage, hidesItsCause, pathOf } from "./blocker";
import { checked, failuresOf, type Witnesses } from "./evidence";
import type { Vertex } from "./graph";

/** The failure that an object would report if its controller said what it waits for. */
function waitingEntry(waiter: Vertex, { ref, readiness }: Vertex, { now }: Witnesses): Entry {
  const { group, kind, namespace, name } = ref;
  const message = `${describeRef(ref)} ${readiness.summary}`;
  return {
    witness: "condition",
    format: "condition",
    time: now,
    level: "error",
    message,
    raw: message,
    fields: {},
    object: waiter.ref,
    presumed: {
      cause: "dependency-missing",
      culprit: { type: kind, ...(namespace && { namespace }), name },
      facts: { variant: readiness.state === "missing" ? "absent" : "not-ready", targetName: name, targetGroup: group },
      stopsController: false,
    },
  };
}

/**
 * The incident whose fix ends a blockage. A blocker that is absent or switched off has no failure of its own, so its
 * incident is that of whatever waits for it. Fixes come from incidents alone, since those guard pending deletes.
 */
export async function incidentBehind(
  root: Vertex,
  blockage: Blockage,
  witnesses: Witnesses,
): Promise<IncidentRecord | undefined> {
  const { blocker } = blockage;
  const { object, readiness, ref } = blocker;
  const isRunning = readiness.intended && readiness.state === "progressing";
  if (readiness.ownFix || isRunning) return undefined;
  const failures = object && !readiness.intended ? await failuresOf(object, witnesses) : [];
  // Words that only sum up hidden trouble are no ground for a fix.
  const own = failures.find(({ summary }) => !(hidesItsCause(blocker) && summary === readiness.message));
  if (own && own.cause !== "unknown") return own;

  const waiters = pathOf(root, blockage).slice(0, -1).reverse();
  const isPassive = !object || readiness.intended;
  const pointsAtBlocker = (record: IncidentRecord): boolean =>
    isCulpritOf(record, ref) || (record.diagnosis?.waitsFor.some((other) => sameObject(other, ref)) ?? false);
  for (const waiter of waiters.slice(0, isPassive ? 2 : 1)) {
    const ofWaiter = waiter.object ? await failuresOf(waiter.object, witnesses) : [];
    // A Job says why it gave up on a pod, which has nothing to say once it has ended.
    const found = ofWaiter.find((record) =>
      isPassive ? pointsAtBlocker(record) : !own && readiness.state === "failing" && record.cause !== "unknown",
    );
    if (found) return found;
  }
  const [waiter] = waiters;
  return isPassive && waiter ? (await checked([waitingEntry(waiter, blocker, witnesses)], witnesses))[0] : own;
}

/** The incidents of the objects on the way whose deletes wait for the blocker, unless `record` guards those already. */
export async function deletesBehind(
  root: Vertex,
  blockage: Blockage,
  record: IncidentRecord | undefined,
  witnesses: Witnesses,
): Promise<IncidentRecord[]> {
  const guarded = (record && pendingDeletes(record)?.terminating) ?? [];
  const deleted = pathOf(root, blockage).filter(
    ({ object, ref }) => object?.metadata.deletionTimestamp && !guarded.some((one) => sameObject(one.ref, ref)),
  );
  const records = await Promise.all(
    deleted.map((waiter) => checked([waitingEntry(waiter, blockage.blocker, witnesses)], witnesses)),
  );
  return records.flat();
}
