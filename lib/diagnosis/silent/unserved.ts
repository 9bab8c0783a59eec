/** A Service that an object sends requests to, and that has nothing to answer them. */

import { conditionOf } from "@/lib/kube/conditions";
import { labelsAt, numberAt, timeAt } from "@/lib/kube/fields";
import { writtenAt } from "@/lib/kube/managed-fields";
import { type ServiceUse, serviceUsesOf } from "@/lib/kube/service-uses";
import { type ClusterReader, type KubeObject, ownerOf, refOf } from "@/lib/model/cluster";
import { describeRef, type Ref, refKey } from "@/lib/model/ref";
import type { SilentProblem } from "@/lib/model/silent-problem";
import { MINUTE, type Millis } from "@/lib/model/time";
import { seenIn } from "../live/bounded-reader";
import { type BackendCheck, checkBackend } from "../live/services";
import { podsLabelled } from "../live/workloads";
import { selects } from "../objects/selectors";
import { unique } from "../prose";
import { latestOf, silentProblem } from "./problem";

/** The objects of one application are applied in any order. */
const APPLYING = MINUTE;
/** As long as a Deployment may be unavailable, and as long as its rollout may take by default. */
const STARTING = { established: 5 * MINUTE, rollingOut: 10 * MINUTE };
const MOST_SERVICES = 20;

export interface Outage extends BackendCheck {
  /** The pods that it selects. Undefined where they cannot be read. */
  pods?: KubeObject[];
  /** It has no pods because none is wanted. */
  isAtRest: boolean;
}

/** Other controllers than Kubernetes' own scale to zero too: through ReplicaSets, or by removing pods that they own. */
async function isAtRest({ backend, service, workload }: BackendCheck, reader: ClusterReader): Promise<boolean> {
  if (workload || !service)
    return Boolean(backend.scaledToZero) || numberAt(workload, "status.desiredNumberScheduled") === 0;
  if (ownerOf(service)) return true;
  const matchLabels = labelsAt(service, "spec.selector");
  if (Object.keys(matchLabels).length === 0) return false;
  const sets = seenIn(
    await reader.list({ group: "apps", kind: "ReplicaSet" }, { namespace: service.metadata.namespace }),
  );
  const own = sets.filter(
    (set) =>
      ownerOf(set)?.kind !== "Deployment" && selects({ matchLabels }, labelsAt(set, "spec.template.metadata.labels")),
  );
  return own.length > 0 && own.every((set) => numberAt(set, "spec.replicas") === 0);
}

export async function checkOutage(service: Ref, reader: ClusterReader): Promise<Outage> {
  const check = await checkBackend(service, reader);
  if (check.backend.state !== "no-endpoints") return { ...check, isAtRest: false };
  const selector = labelsAt(check.service, "spec.selector");
  const pods = Object.keys(selector).length > 0 ? await podsLabelled(selector, service.namespace, reader) : [];
  return { ...check, pods, isAtRest: !pods?.length && (await isAtRest(check, reader)) };
}

/** A Service that is asked about by itself stands for whatever calls it. */
export function usesOf(object: KubeObject): ServiceUse[] {
  const isService = object.apiVersion === "v1" && object.kind === "Service";
  return isService ? [{ service: refOf(object), pointer: "", blocksWrites: false }] : serviceUsesOf(object);
}

function graceFor({ pods, workload, backend, isAtRest }: Outage, blocksWrites: boolean): number {
  if (isAtRest) return blocksWrites ? APPLYING : Number.POSITIVE_INFINITY;
  if (backend.state === "absent" || (!workload && pods?.length === 0)) return APPLYING;
  const progress = workload && conditionOf(workload, "Progressing");
  return progress?.status === "True" && progress.reason !== "NewReplicaSetAvailable"
    ? STARTING.rollingOut
    : STARTING.established;
}

function outageSince({ service, slices = [], workload, pods = [] }: Outage): Millis | undefined {
  const written = [service, workload, ...slices].flatMap((one) =>
    one ? [timeAt(one, "metadata.creationTimestamp"), writtenAt(one, "object")] : [],
  );
  const turned = pods.map(
    (pod) => timeAt(conditionOf(pod, "Ready"), "lastTransitionTime") ?? timeAt(pod, "metadata.creationTimestamp"),
  );
  return latestOf(...written, ...turned);
}

export async function findUnserved(user: KubeObject, reader: ClusterReader): Promise<SilentProblem[]> {
  const uses = usesOf(user).toSorted((a, b) => Number(b.blocksWrites) - Number(a.blocksWrites));
  const problems = unique(uses, ({ service }) => refKey(service))
    .slice(0, MOST_SERVICES)
    .map(async ({ service, blocksWrites, pointer }) => {
      const outage = await checkOutage(service, reader);
      const isAbsent = outage.backend.state === "absent";
      if (!isAbsent && outage.backend.state !== "no-endpoints") return [];
      const since = latestOf(
        outageSince(outage),
        timeAt(user, "metadata.creationTimestamp"),
        isAbsent ? writtenAt(user, "object") : undefined,
      );
      return silentProblem(user, {
        message: `${describeRef(service)} ${isAbsent ? "does not exist" : "has no ready endpoint"}`,
        episode: `${service.namespace}/${service.name}`,
        since,
        grace: pointer ? graceFor(outage, blocksWrites) : Number.POSITIVE_INFINITY,
        presumed: {
          cause: isAbsent ? "dependency-missing" : "no-endpoints",
          culprit: { type: "Service", namespace: service.namespace, name: service.name },
          facts: isAbsent ? { variant: "absent" } : {},
          stopsController: false,
        },
      });
    });
  return (await Promise.all(problems)).flat();
}
