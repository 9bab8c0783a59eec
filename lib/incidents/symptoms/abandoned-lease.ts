import { groupBy } from "@/lib/model/group-by";
import { type IncidentRecord, isCrashLoop, isLogged } from "@/lib/model/incident";
import { isUndecided } from "../severity";
import { endsWith, type Link, speakersOf } from "./link";
import { RESTART_BACKOFF, reportedWorkloads } from "./stopped-process";

export function isAbandonedLease({ facts }: IncidentRecord): boolean {
  return facts.variant === "abandoned";
}

/** The names of the workloads that it keeps from running. A probe also fails while a pod starts or stops. */
function workloadsStoppedBy(record: IncidentRecord): string[] {
  if (isAbandonedLease(record) || record.cause === "probe-failed" || record.disposition === "harmless") return [];
  const crashing =
    isCrashLoop(record) || record.stopsController ? [...reportedWorkloads(record), ...speakersOf(record)] : [];
  const unstarted = record.resources.flatMap(({ ref, owner }) =>
    ref.kind === "Pod" && owner && !isLogged(record) ? owner.name : [],
  );
  return [...crashing.flatMap((workload) => workload.split("/")[1] ?? []), ...unstarted];
}

/** Nobody renews a Lease while the workload that held it cannot run. A holder's name starts with its pod's. */
export function* abandonedLeases(incidents: IncidentRecord[], setAside: IncidentRecord[]): Iterable<Link> {
  const leases = incidents.filter(isAbandonedLease);
  if (leases.length === 0) return;
  const undecided = setAside.filter(isUndecided);
  const byWorkload = [...groupBy([...incidents, ...undecided], workloadsStoppedBy)];
  for (const symptom of leases) {
    const cause = byWorkload
      .flatMap(([workload, own]) => (symptom.facts.holder?.startsWith(`${workload}-`) ? own : []))
      .find((record) => endsWith(symptom, record, RESTART_BACKOFF));
    if (cause) yield { symptom, cause, reason: "Its holder cannot run." };
  }
}
