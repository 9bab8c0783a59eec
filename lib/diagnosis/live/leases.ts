import { numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { writtenAt } from "@/lib/kube/managed-fields";
import type { KubeObject } from "@/lib/model/cluster";
import type { IncidentRecord } from "@/lib/model/incident";
import { qualifiedName, type Ref } from "@/lib/model/ref";
import { formatDuration, MINUTE, SECOND } from "@/lib/model/time";
import { type Draft, safe } from "../advice/draft";
import { destructive } from "../advice/guard";
import { controllerLogs, getAll, show } from "../advice/kubectl";
import type { CauseState, Inquiry } from "../advisor";
import { confirmed, type Observation, ruledOut, unknown } from "../checks";
import { objectNotes, takeNotes } from "../objects/notes";
import { culpritRef, subjectOf } from "../objects/subject";
import { sentences, timestamp } from "../prose";
import { fields, flag, type Of, text } from "../shape";
import { found } from "./bounded-reader";

/** A Lease that nobody renews. */
export const deadLease = fields({ notes: objectNotes, holder: text, renewTime: text, expired: flag }, {});
type DeadLease = Of<typeof deadLease>;

/** Most leaders renew every few seconds, however long their Lease lasts. */
const USUAL_RENEWAL_GAP = MINUTE;
/** The slowest in common use renew once a minute, and go on leading for four minutes when they cannot. */
const LONGEST_RENEW_DEADLINE = 5 * MINUTE;
/** A dump is written over minutes, so its Lease may have been read well before its end. */
export const LONGEST_DUMP = 10 * MINUTE;
const USUAL_RENEW_DEADLINE = 10 * SECOND;

export function leaseOf(record: IncidentRecord): (Ref & { kind: string }) | undefined {
  const lease = culpritRef(record, "Lease") ?? record.resources.find(({ ref }) => ref.kind === "Lease")?.ref;
  return lease && { ...lease, group: "coordination.k8s.io", kind: "Lease" };
}

/** A holder is usually `<hostname>_<uuid>`, and the hostname a pod's name, except under hostNetwork. */
async function podOf(holder: string, lease: KubeObject, { cluster }: Inquiry): Promise<KubeObject | undefined> {
  return found(
    await cluster.get({ kind: "Pod", namespace: lease.metadata.namespace, name: holder.split("_")[0] ?? holder }),
  );
}

export async function checkLease(
  inquiry: Inquiry,
): Promise<{ cause: CauseState; checks: Observation[]; dead?: DeadLease }> {
  const { record, cluster, now } = inquiry;
  const ref = leaseOf(record);
  if (!ref)
    return { cause: "unknown", checks: [unknown("Nobody renews the Lease", "The failure does not name its Lease.")] };
  const title = `Nobody renews Lease ${qualifiedName(ref)}`;
  const lookup = await cluster.get(ref);
  if (lookup.state === "unreadable") return { cause: "unknown", checks: [unknown(title, lookup.reason)] };
  if (lookup.state === "absent")
    return { cause: "unknown", checks: [ruledOut(title, "It no longer exists, so any replica can lead.")] };

  const lease = lookup.value;
  const holder = textAt(lease, "spec.holderIdentity");
  if (!holder) {
    // Any running replica takes a released Lease within seconds.
    const cause = now - writtenAt(lease, "object") < USUAL_RENEWAL_GAP ? "clearing" : "unknown";
    return { cause, checks: [unknown(title, "It is released, and no replica has taken it yet.")] };
  }

  const renewedAt = timeAt(lease, "spec.renewTime") ?? 0;
  const age = cluster.isDump && now - renewedAt <= LONGEST_DUMP ? 0 : now - renewedAt;
  const duration = (numberAt(lease, "spec.leaseDurationSeconds") ?? 15) * SECOND;
  const pod = await podOf(holder, lease, inquiry);
  const phase = textAt(pod, "status.phase") ?? "phase unknown";
  const when = cluster.isDump ? `at ${timestamp(renewedAt)}` : `${formatDuration(age)} ago`;
  const held = `It is held by ${holder}${pod ? ` (pod ${pod.metadata.name}, ${phase})` : ""}, and was last renewed ${when}.`;
  const isFresh = age <= Math.min(duration, USUAL_RENEWAL_GAP);
  if (isFresh && renewedAt > (record.lastSeen ?? 0)) {
    return { cause: "over", checks: [ruledOut(title, `${held} Other replicas are healthy standbys.`)] };
  }
  // A slow leader's Lease is short enough to wait out, and breaking it could make two leaders.
  const mayBeSlow = phase === "Running" || duration <= LONGEST_RENEW_DEADLINE;
  // A watch of the Lease has already seen it stand still, where the incident is that nobody renews it.
  const seenStill = record.cause === "lease-held" && record.stopsController && age > USUAL_RENEW_DEADLINE;
  if (mayBeSlow ? age <= Math.min(duration, LONGEST_RENEW_DEADLINE) : isFresh && !seenStill) {
    const later = cluster.isDump ? "Only a later look" : "The next check";
    return { cause: "unknown", checks: [unknown(title, `${held} ${later} shows whether renewals go on.`)] };
  }
  const expired = age > duration;
  const outlook = expired
    ? "It has expired and nobody has taken it, so no replica is running or able to write it."
    : `No other replica may lead for at least another ${formatDuration(duration - age)}.`;
  const dead = {
    notes: await takeNotes(lease, cluster),
    holder,
    renewTime: textAt(lease, "spec.renewTime") ?? "",
    expired,
  };
  return { cause: "blocking", checks: [confirmed(title, sentences(held, outlook))], dead };
}

export function reviveLeader(record: IncidentRecord, { notes, holder, renewTime, expired }: DeadLease): Draft {
  const lease = notes.ref;
  if (expired) {
    return safe({
      title: "Get a replica of the controller running",
      detail:
        "The Lease has expired, so any replica could take it, and clearing it would change nothing. Find out why none is running, or why none can write it.",
      commands: [
        getAll({ kind: "pods", namespace: lease.namespace }, "-o", "wide"),
        show(lease),
        controllerLogs(record),
      ],
    });
  }
  return destructive(
    {
      title: `Release Lease ${qualifiedName(lease)} from its dead holder`,
      detail: `${holder} has stopped renewing it, and the other replicas wait until it expires. Make sure that the holder is really dead, and not just cut off from the API server. The patch is refused if the Lease has been renewed or has changed hands since it was checked.`,
      loses: `The lock that keeps a second leader out. If ${holder} is still working, two leaders act at once and can undo each other's writes.`,
    },
    [{ subject: subjectOf(notes), destruction: { action: "clear-lease", holder, renewTime } }],
  );
}
