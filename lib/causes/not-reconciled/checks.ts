import type { Findings, Inquiry, Judge } from "@/lib/diagnosis/advisor";
import { confirmed, type Observation, ruledOut, unknown } from "@/lib/diagnosis/checks";
import { findControllerInCharge } from "@/lib/diagnosis/live/controller-in-charge";
import { type Idleness, idleness, idlenessOf, whyStopped } from "@/lib/diagnosis/live/idleness";
import { culpritRef } from "@/lib/diagnosis/objects/subject";
import { sentences } from "@/lib/diagnosis/prose";
import { fields, type Of, ref, text } from "@/lib/diagnosis/shape";
import { hasProvisionerAnswered } from "@/lib/diagnosis/silent/unprovisioned";
import { describeBacklog, TAKE_UP, unattendedWorkOf } from "@/lib/diagnosis/silent/unreconciled";
import { managerOf } from "@/lib/ecosystems";
import { awaitedProvisionerOf } from "@/lib/kube/backlog";
import { writtenAt } from "@/lib/kube/managed-fields";
import { type ClusterReader, type KubeObject, refOf } from "@/lib/model/cluster";
import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef, type Ref } from "@/lib/model/ref";

/** `how` is a sentence on how it is known to be in charge. */
const controller = fields({ ref, how: text }, { idle: idleness, managedBy: text });
export type Controller = Of<typeof controller>;

export const evidence = fields({}, { controller });
type Evidence = Of<typeof evidence>;

const WORKLOAD = /^(?:Deployment|StatefulSet|DaemonSet)$/;

export function workloadAtFault(record: IncidentRecord): (Ref & { kind: string }) | undefined {
  const culprit = culpritRef(record);
  return culprit && WORKLOAD.test(culprit.kind) ? { ...culprit, group: "apps" } : undefined;
}

function judgeOf(idle: Idleness | undefined, cluster: ClusterReader): Judge {
  return async (object) => {
    if (object.kind === "PersistentVolumeClaim") {
      const provisioner = awaitedProvisionerOf(object);
      const isWaiting = provisioner && !(await hasProvisionerAnswered(object, cluster));
      return isWaiting
        ? { isFailing: true, detail: `has no event from ${provisioner}` }
        : { isFailing: false, detail: "no longer waits to be taken up" };
    }
    const backlog = unattendedWorkOf(object, idle);
    return backlog
      ? { isFailing: true, detail: describeBacklog(object, backlog) }
      : { isFailing: false, detail: "no longer waits to be taken up" };
  };
}

async function howInCharge(workload: KubeObject, { record, lead, cluster, now }: Inquiry): Promise<string> {
  if (record.facts.variant === "provisioner")
    return "It is inferred to be the provisioner, from its name or its settings.";
  const found = lead && (await findControllerInCharge(cluster, lead, { now }));
  if (found?.workload.metadata.uid !== workload.metadata.uid || !found) return "";
  return `It is ${found.basis === "proved" ? "" : "inferred to be "}in charge, because ${found.because}.`;
}

function withoutController(check: Observation, { cluster }: Inquiry): Findings<Evidence> {
  return { cause: "unknown", checks: [check], judge: judgeOf(undefined, cluster) };
}

export async function investigate(inquiry: Inquiry<Evidence>): Promise<Findings<Evidence>> {
  const { record, cluster, now, earlier, liveResources } = inquiry;
  const culprit = workloadAtFault(record);
  if (!culprit) {
    const detail =
      "No workload that Retrace can see has the rights or the name for it. It may run outside the cluster.";
    return withoutController(unknown("The controller is not installed", detail), inquiry);
  }
  const title = `${describeRef(culprit)} is idle`;
  const lookup = await cluster.get(culprit);
  if (lookup.state === "unreadable") return withoutController(unknown(title, lookup.reason), inquiry);
  if (lookup.state === "absent") return withoutController(confirmed(title, "It no longer exists."), inquiry);

  const workload = lookup.value;
  const objects = liveResources.flatMap(({ lookup }) => (lookup.state === "found" ? lookup.value : []));
  const waiting = objects.find((object) => unattendedWorkOf(object, undefined)) ?? objects[0];
  const idle =
    waiting && record.facts.variant !== "provisioner"
      ? await idlenessOf(workload, waiting, cluster, now)
      : await whyStopped(workload, cluster);
  const how = earlier?.controller?.how ?? (await howInCharge(workload, inquiry));
  const findings = {
    evidence: { controller: { ref: refOf(workload), how, idle, managedBy: managerOf(workload)?.description } },
    judge: judgeOf(idle, cluster),
    waitsFor: [refOf(workload)],
  };
  const isStarting = now - Math.max(writtenAt(workload, "object"), writtenAt(workload, "status")) < TAKE_UP;
  if (idle) {
    // Its pod is on its way after the fix.
    const isComingBack =
      isStarting && idle.reason === "not-ready" && writtenAt(workload, "status") > (record.lastSeen ?? 0);
    return {
      ...findings,
      cause: isComingBack ? "gone" : "present",
      checks: [confirmed(title, sentences(`It ${idle.detail}.`, how))],
    };
  }
  const check = ruledOut(
    title,
    sentences("It is running, and nothing shows that it stands by or watches other namespaces.", how),
  );
  return { ...findings, cause: isStarting ? "gone" : "present", checks: [check] };
}
