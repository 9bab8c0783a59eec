/** A claim that was handed to a provisioner, which has not answered. */
import { awaitedProvisionerOf } from "@/lib/kube/backlog";
import { listAt, textAt, timeAt } from "@/lib/kube/fields";
import { writtenAt } from "@/lib/kube/managed-fields";
import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import type { SilentProblem } from "@/lib/model/silent-problem";
import { found } from "../live/bounded-reader";
import { whyStopped } from "../live/idleness";
import { imagesOf, listWorkloads } from "../live/workloads";
import { argumentsOf, containersOf } from "../objects/controller-scope";
import { sharedWords } from "../objects/similar";
import { culpritOf, latestOf, silentProblem } from "./problem";
import { BUSY, stoppedSince, TAKE_UP } from "./unreconciled";

/** Every driver has these in its name. */
const OF_ANY_DRIVER = /\b(?:csi|storage|provisioner|driver)\b/g;

/** It reports a failed provisioning of its own when a claim is applied before its class. */
const BINDER = "persistentvolume-controller";

/** Provisioners announce each attempt in an event. Undefined where events cannot be read. */
export async function hasProvisionerAnswered(
  { metadata }: KubeObject,
  reader: ClusterReader,
): Promise<boolean | undefined> {
  const options = {
    namespace: metadata.namespace,
    fieldSelector: `involvedObject.kind=PersistentVolumeClaim,involvedObject.name=${metadata.name}`,
  };
  const events = found(await reader.list({ group: "", kind: "Event" }, options));
  // Those of an earlier claim of the same name may still be there.
  const own = events?.filter(
    (event) => !metadata.uid || (textAt(event, "involvedObject.uid") ?? metadata.uid) === metadata.uid,
  );
  return own?.some(
    (event) => textAt(event, "reason")?.startsWith("Provisioning") && textAt(event, "source.component") !== BINDER,
  );
}

/** The workload that is given the provisioner's name, or else a provisioner that is named like it. */
export async function findProvisioner(provisioner: string, reader: ClusterReader): Promise<KubeObject | undefined> {
  const workloads = await listWorkloads(reader);
  const isGivenName = (workload: KubeObject): boolean =>
    containersOf(workload)
      .flatMap((container) => [
        ...argumentsOf(container),
        ...listAt(container, "env").map((one) => textAt(one, "value")),
      ])
      .some((word) => word === provisioner || word?.endsWith(`=${provisioner}`));
  const namesOf = (workload: KubeObject): string[] => [workload.metadata.name, ...imagesOf(workload)];
  const provisions = (workload: KubeObject): boolean => namesOf(workload).some((name) => name.includes("provisioner"));
  // The first label is the driver's own. The rest is its maker's domain, which other drivers share.
  const own = (provisioner.split("/")[1] ?? provisioner.split(".")[0] ?? "").replace(OF_ANY_DRIVER, "");
  return (
    workloads.find((workload) => provisions(workload) && isGivenName(workload)) ??
    workloads.find((workload) => provisions(workload) && sharedWords([own], namesOf(workload)) > 0) ??
    workloads.find((workload) => workload.kind !== "DaemonSet" && isGivenName(workload))
  );
}

export async function findUnprovisioned(claim: KubeObject, reader: ClusterReader): Promise<SilentProblem[]> {
  const provisioner = awaitedProvisionerOf(claim);
  if (!provisioner || (await hasProvisionerAnswered(claim, reader)) !== false) return [];
  const workload = await findProvisioner(provisioner, reader);
  const idle = workload && (await whyStopped(workload, reader));
  const problem = silentProblem(claim, {
    message: `It was handed to the provisioner ${provisioner}, which has not answered`,
    episode: "",
    since: latestOf(
      timeAt(claim, "metadata.creationTimestamp"),
      writtenAt(claim, "object"),
      stoppedSince(workload && { workload, idle }),
    ),
    grace: workload && !idle ? BUSY : TAKE_UP,
    presumed: {
      cause: "not-reconciled",
      culprit: workload ? culpritOf(workload) : { type: "Provisioner", name: provisioner },
      facts: { variant: "provisioner" },
      stopsController: idle !== undefined,
    },
  });
  return [problem];
}
