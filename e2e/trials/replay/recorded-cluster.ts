import type { V1ClusterRole, V1PodStatus, V1RoleBinding } from "@kubernetes/client-node";
import type { AccessQuestion, ApiResource, KubeObject } from "@/lib/model/cluster";
import { type Millis, SECOND } from "@/lib/model/time";
import { keyOf, type Observation } from "../recording/format";

export interface Change {
  type: "MODIFIED" | "DELETED";
  object: KubeObject;
  before?: KubeObject;
}

export interface LogLine {
  at: Millis;
  text: string;
}

/** The state of a recorded cluster at the present moment of its replay. */
export class RecordedCluster {
  served: ApiResource[] = [];
  /** A watch resumes from an index into these. */
  readonly changes: Change[] = [];
  readonly listeners = new Set<() => void>();
  private readonly objects = new Map<string, KubeObject>();
  private readonly logs = new Map<string, LogLine[]>();
  private reviewable: string[] = [];

  apply(seen: Observation): void {
    if ("served" in seen) this.served = seen.served;
    else if ("reviewable" in seen) this.reviewable = seen.reviewable;
    else if ("log" in seen) this.logOf(seen.log).push(seen);
    else if ("put" in seen) {
      this.changes.push({ type: "MODIFIED", object: seen.put, before: this.objects.get(keyOf(seen.put)) });
      this.objects.set(keyOf(seen.put), seen.put);
    } else if ("deleted" in seen) {
      const object = this.objects.get(seen.deleted);
      this.objects.delete(seen.deleted);
      if (object) this.changes.push({ type: "DELETED", object });
    }
    for (const listener of this.listeners) listener();
  }

  all(): KubeObject[] {
    return [...this.objects.values()];
  }

  logOf(container: string): LogLine[] {
    const lines = this.logs.get(container) ?? [];
    this.logs.set(container, lines);
    return lines;
  }

  /** The lines of one run of a container, going by the times in its pod's status, which are in whole seconds. */
  runOf(address: { namespace?: string; pod?: string; container: string | null; previous: boolean }) {
    const { namespace, pod: name = "", container, previous } = address;
    const pod = this.objects.get(keyOf({ apiVersion: "v1", kind: "Pod", metadata: { namespace, name } }));
    const { initContainerStatuses = [], containerStatuses = [] } = (pod?.status ?? {}) as V1PodStatus;
    const { state, lastState } =
      [...initContainerStatuses, ...containerStatuses].find((one) => one.name === container) ?? {};
    const run = (previous ? undefined : (state?.running ?? state?.terminated)) ?? lastState?.terminated;
    if (!run) return undefined;
    const from = Date.parse(String(run.startedAt)) || 0;
    const to = "finishedAt" in run ? Date.parse(String(run.finishedAt)) + SECOND : Number.POSITIVE_INFINITY;
    return this.logOf(`${namespace}/${name}/${container}`).filter(({ at }) => at >= from && at < to);
  }

  /** After the recording its last state stands, and for a Lease that has not expired, that is to be renewed. */
  renewLeases(now: Millis): void {
    for (const lease of this.all()) {
      const expiry = Date.parse(String(lease.spec?.renewTime)) + Number(lease.spec?.leaseDurationSeconds) * SECOND;
      if (lease.kind !== "Lease" || !(now < expiry)) continue;
      const metadata = { ...lease.metadata, resourceVersion: String(now) };
      this.apply({ at: now, put: { ...lease, metadata, spec: { ...lease.spec, renewTime: new Date(now).toJSON() } } });
    }
  }

  /** What RBAC would answer; undefined for a resource on which the recorded roles are not complete. */
  allows({ user, verb, group, resource, subresource, namespace }: AccessQuestion): boolean | undefined {
    const path = subresource ? `${resource}/${subresource}` : resource;
    if (!this.reviewable.includes(`${group}/${path}`)) return undefined;
    return this.all().some((binding) => {
      const { roleRef, subjects } = binding as Partial<V1RoleBinding>;
      const scope = binding.metadata.namespace;
      if (!roleRef || (scope && scope !== namespace)) return false;
      if (!subjects?.some((one) => user === `system:serviceaccount:${one.namespace ?? scope}:${one.name}`))
        return false;
      const metadata = { name: roleRef.name, namespace: roleRef.kind === "Role" ? scope : undefined };
      const role = this.objects.get(keyOf({ apiVersion: binding.apiVersion, kind: roleRef.kind, metadata }));
      return (role as V1ClusterRole | undefined)?.rules?.some(
        (rule) => rule.apiGroups?.includes(group) && rule.resources?.includes(path) && rule.verbs.includes(verb),
      );
    });
  }
}
