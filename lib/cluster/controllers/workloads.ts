import { labelsAt, numberAt, recordAt } from "@/lib/kube/fields";
import type { KubeObject } from "@/lib/model/cluster";
import { qualifiedName } from "@/lib/model/ref";
import type { Controller, ControllerDiscovery } from "./discovery";
import { type Pod, summarisePod } from "./pod";

export const WORKLOAD_KINDS = ["Deployment", "StatefulSet", "DaemonSet"];

/** What a workload itself says, which its pods cannot: how many it should have, and what the next one will run. */
export interface Declared {
  ready: number;
  desired: number;
  template: Pod;
}

export type DeclaredController = Controller & { declared?: Declared };

/** No pod's name has a colon. */
const TEMPLATE = "template:";

/** Shows each workload's template to discovery as one more pod, so that a controller with no pod is still found. */
export class Workloads {
  private readonly declared = new Map<string, Declared>();

  constructor(private readonly discovery: ControllerDiscovery) {}

  /** Each of these says whether a controller may have changed. */
  upsert(workload: KubeObject): boolean {
    const pod = templateOf(workload);
    const [ready, desired] =
      workload.kind === "DaemonSet"
        ? ["status.numberReady", "status.desiredNumberScheduled"]
        : ["status.readyReplicas", "spec.replicas"];
    const template = summarisePod(pod);
    this.declared.set(keyOf(template.workload), {
      ready: numberAt(workload, ready) ?? 0,
      desired: numberAt(workload, desired) ?? 0,
      template,
    });
    return this.discovery.upsertPod(pod);
  }

  remove(workload: KubeObject): boolean {
    const pod = templateOf(workload);
    this.declared.delete(keyOf({ ...workload.metadata, kind: workload.kind }));
    this.discovery.select(pod, false);
    return this.discovery.removePod(pod);
  }

  /** A workload that `-l` has selected a pod of stays selected when its pods are gone. */
  selectOwnerOf(pod: KubeObject): void {
    const { kind, namespace, name } = summarisePod(pod).workload;
    this.discovery.select(templateOf({ apiVersion: "apps/v1", kind, metadata: { namespace, name } }), true);
  }

  /** Takes the templates out of the pods again. */
  declare(controller: Controller): DeclaredController {
    return {
      ...controller,
      pods: controller.pods.filter(({ name }) => !name.startsWith(TEMPLATE)),
      declared: this.declared.get(keyOf(controller.workload)),
    };
  }
}

function keyOf(workload: { kind: string; namespace?: string; name: string }): string {
  return `${workload.kind} ${qualifiedName(workload)}`;
}

function templateOf(workload: KubeObject): KubeObject {
  const { apiVersion, kind, metadata } = workload;
  const { namespace, name, uid = "" } = metadata;
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      namespace,
      name: `${TEMPLATE}${kind}:${name}`,
      labels: labelsAt(workload, "spec.template.metadata.labels"),
      annotations: labelsAt(workload, "spec.template.metadata.annotations"),
      ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
    },
    // Without the host's network, since a template is no candidate for a Lease that a host holds.
    spec: { ...recordAt(workload, "spec.template.spec"), hostNetwork: false },
  };
}
