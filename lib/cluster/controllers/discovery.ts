import type { KubeObject } from "@/lib/model/cluster";
import { qualifiedName } from "@/lib/model/ref";
import { MINUTE, type Millis } from "@/lib/model/time";
import { findLeaseHolders, type Holding, type Lease } from "./lease-holders";
import { type Pod, summarisePod } from "./pod";
import { type AccountRights, Rights } from "./rights";

/** A controller outlives its last pod by this long, to span a rollout that stops the old one first. */
const MEMORY = 10 * MINUTE;

export interface Controller {
  workload: Pod["workload"];
  /** Oldest first. */
  pods: Pod[];
  foundBy: string[];
  selected: boolean;
  holding?: Holding;
}

interface Scope {
  namespaces: string[];
  selector?: string;
  /** Retrace's own pod, as `namespace/name`. */
  self?: string;
}

/** What is known of pods, Leases and rights, and which workloads that makes controllers. */
export class ControllerDiscovery {
  readonly rights = new Rights();
  /** Both are keyed by `namespace/name`. */
  private readonly pods = new Map<string, Pod>();
  private readonly leases = new Map<string, Lease>();
  private readonly selected = new Set<string>();
  /** Losing its Lease or its rights is how a controller fails, so it stays one. */
  private readonly remembered = new Map<string, { foundBy: string[]; lease?: Lease; seenAt: Millis }>();

  constructor(private readonly scope: Scope) {}

  /** Each of these says whether the list of controllers, or the state of one, may have changed. */
  upsertPod(object: KubeObject): boolean {
    const key = qualifiedName(object.metadata);
    const pod = summarisePod(object);
    const before = this.pods.get(key);
    this.pods.set(key, pod);
    const watched = this.remembered.has(qualifiedName(pod.workload)) || this.selected.has(key);
    return watched || before?.uid !== pod.uid || before.reputation !== pod.reputation;
  }

  removePod({ metadata }: KubeObject): boolean {
    return this.pods.delete(qualifiedName(metadata));
  }

  select({ metadata }: KubeObject, selected: boolean): boolean {
    const key = qualifiedName(metadata);
    if (selected === this.selected.has(key)) return false;
    if (selected) this.selected.add(key);
    else this.selected.delete(key);
    return true;
  }

  upsertLease({ metadata, spec }: KubeObject): boolean {
    const holder = typeof spec?.holderIdentity === "string" ? spec.holderIdentity : "";
    const key = qualifiedName(metadata);
    if (this.leases.get(key)?.holder === holder) return false;
    this.leases.set(key, { namespace: metadata.namespace ?? "", name: metadata.name, holder });
    return true;
  }

  removeLease({ metadata }: KubeObject): boolean {
    return this.leases.delete(qualifiedName(metadata));
  }

  /** Those that matter most come first. */
  controllers(now: Millis): Controller[] {
    const workloads = this.podsByWorkload();
    const holdings = findLeaseHolders(this.leases.values(), workloads);
    const accounts = this.rights.byAccount();
    const controllers: Controller[] = [];
    for (const [key, pods] of workloads) {
      const pod = pods.at(-1);
      if (!pod) continue;
      const rights = accounts.get(`${pod.namespace}/${pod.serviceAccount}`);
      const before = this.remembered.get(key);
      const holding = holdings.get(key) ?? (before?.lease && { lease: before.lease });
      const signs = pod.reputation === "infrastructure" ? [] : signsOf(pod, holding, rights);
      const foundBy = signs.length > 0 ? signs : (before?.foundBy ?? []);
      const unaided = foundBy.length > 0 && (before !== undefined || this.isInScope(pod, rights));
      if (unaided) this.remembered.set(key, { foundBy, lease: holding?.lease, seenAt: now });
      const selected = pods.filter((candidate) => this.selected.has(qualifiedName(candidate)));
      if (!unaided && selected.length === 0) continue;
      controllers.push({
        workload: pod.workload,
        pods: unaided ? pods : selected,
        foundBy: [...foundBy, ...(selected.length > 0 ? [`matches -l ${this.scope.selector}`] : [])],
        selected: selected.length > 0,
        holding,
      });
    }
    for (const [key, { seenAt }] of this.remembered)
      if (!workloads.has(key) && now - seenAt > MEMORY) this.remembered.delete(key);
    return controllers.sort((a, b) => rank(a) - rank(b));
  }

  hasPod(uid: string): boolean {
    for (const pod of this.pods.values()) if (pod.uid === uid) return true;
    return false;
  }

  private podsByWorkload(): Map<string, Pod[]> {
    const workloads = new Map<string, Pod[]>();
    for (const [name, pod] of this.pods) {
      if (pod.reputation === "retrace" || name === this.scope.self) continue;
      const key = qualifiedName(pod.workload);
      const siblings = workloads.get(key);
      if (siblings) siblings.push(pod);
      else workloads.set(key, [pod]);
    }
    for (const pods of workloads.values()) pods.sort((a, b) => a.createdAt - b.createdAt);
    return workloads;
  }

  /** Failures in a namespace are mostly logged by controllers elsewhere, so those that can act on it count too. */
  private isInScope(pod: Pod, rights: AccountRights | undefined): boolean {
    const { namespaces } = this.scope;
    if (namespaces.length === 0 || namespaces.includes(pod.namespace) || pod.reputation === "control-plane")
      return true;
    if (!this.rights.known) return true;
    return rights !== undefined && (rights.everywhere || namespaces.some((name) => rights.namespaces.has(name)));
  }
}

function signsOf(
  { reputation, addOn }: Pod,
  holding: Holding | undefined,
  rights: AccountRights | undefined,
): string[] {
  const group = rights?.customGroup;
  return [
    reputation === "control-plane" && "part of the control plane",
    holding && `elects a leader with Lease ${qualifiedName(holding.lease)}`,
    group && `has rights over ${group === "*" ? "every API group" : group}`,
    reputation === "labelled" && "labelled as a controller",
    reputation === "named" && "named like a controller",
    addOn && `part of the cluster's ${addOn}`,
  ].filter((sign) => typeof sign === "string");
}

/** Nothing else says that it is a controller. */
export function isOnlyAddOn({ pods, foundBy, selected }: Controller): boolean {
  return !selected && foundBy.length === 1 && pods.at(-1)?.addOn !== undefined;
}

function rank(controller: Controller): number {
  const { selected, pods, holding } = controller;
  if (selected) return 0;
  if (isOnlyAddOn(controller)) return 5;
  if (pods[0]?.reputation === "control-plane") return 1;
  if (holding) return 2;
  // One agent on each of many nodes must not crowd out the rest.
  return pods[0]?.workload.kind === "DaemonSet" ? 4 : 3;
}
