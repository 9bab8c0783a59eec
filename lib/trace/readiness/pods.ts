import { type Draft, look } from "@/lib/diagnosis/advice/draft";
import { destructive } from "@/lib/diagnosis/advice/guard";
import { describe } from "@/lib/diagnosis/advice/kubectl";
import { found } from "@/lib/diagnosis/live/bounded-reader";
import { failingContainer } from "@/lib/diagnosis/logs/failing-container";
import { listOf } from "@/lib/diagnosis/prose";
import { conditionOf } from "@/lib/kube/conditions";
import { listAt, numberAt, textAt, timeAt } from "@/lib/kube/fields";
import { type KubeObject, refOf } from "@/lib/model/cluster";
import { describeRef } from "@/lib/model/ref";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import type { Loader } from "../loader";
import type { Readiness } from "./readiness";

/** A container with no probe is ready from its start, also when it will crash again in a moment. */
const STEADY_AFTER = 10 * SECOND;

/** Until then, a pod that is not ready may only be starting. */
const STARTS_WITHIN = MINUTE;

/** What a pod waits for where none of its containers is in trouble, and it has no error. */
function awaited(pod: KubeObject): Pick<Readiness, "summary" | "ownFix"> {
  const ownFix = (title: string, detail: string): Draft => look({ title, detail, commands: [describe(refOf(pod))] });
  const gates = listAt(pod, "spec.schedulingGates").flatMap((gate) => textAt(gate, "name") ?? []);
  if (gates.length > 0) {
    return {
      summary: `is held at the scheduling gate ${listOf(gates)}`,
      ownFix: ownFix(
        `See why the controller behind ${listOf(gates)} holds the pod back`,
        "No scheduler looks at a pod until its gates have been removed, as a queue does once it admits the pod.",
      ),
    };
  }
  if (!textAt(pod, "spec.nodeName")) {
    const scheduler = textAt(pod, "spec.schedulerName") ?? "default-scheduler";
    return {
      summary: `has had no answer from the scheduler ${scheduler}`,
      ownFix: ownFix(
        `Check that the scheduler ${scheduler} is running`,
        "A scheduler answers within seconds, also when no node fits. Only the one that spec.schedulerName names does.",
      ),
    };
  }
  if (conditionOf(pod, "ContainersReady")?.status !== "True") return { summary: "has yet to start its containers" };
  const unmet = listAt(pod, "spec.readinessGates")
    .flatMap((gate) => textAt(gate, "conditionType") ?? [])
    .filter((type) => conditionOf(pod, type)?.status !== "True");
  if (unmet.length === 0) return { summary: "has ready containers, and is not marked ready" };
  return {
    summary: `is running, and waits for the readiness gate ${listOf(unmet)}`,
    ownFix: ownFix(
      `See why ${listOf(unmet)} is not True`,
      "Another controller sets that condition, as that of a load balancer does once the pod passes its health check.",
    ),
  };
}

function byContainers(pod: KubeObject, own: Readiness, now: Millis): Readiness {
  const statuses = [...listAt(pod, "status.initContainerStatuses"), ...listAt(pod, "status.containerStatuses")];
  const hasJustCrashed = (status: unknown): boolean =>
    Boolean(numberAt(status, "lastState.terminated.exitCode")) &&
    now - (timeAt(status, "state.running.startedAt") ?? 0) < STEADY_AFTER;
  const crashed = statuses.find(hasJustCrashed);
  const failing = failingContainer(pod, textAt(crashed, "name"), crashed !== undefined);
  if (pod.metadata.deletionTimestamp || (own.state === "ready" && !crashed)) return own;
  if (!failing) {
    if (own.state === "failing")
      return { ...own, message: own.message ?? textAt(pod, "status.message"), hasOwnError: true };
    return own.hasOwnError ? own : { ...own, message: undefined, ...awaited(pod) };
  }
  const { name, state } = failing;
  if (state === "initializing") return { ...own, summary: `is waiting for its init container ${name}` };
  if (state === "unready") return { ...own, summary: `is running, and its container ${name} is not ready` };
  const status = statuses.find((one) => textAt(one, "name") === name);
  const code = numberAt(status, "state.terminated.exitCode") ?? numberAt(status, "lastState.terminated.exitCode");
  const fate = state === "out-of-memory" ? "was killed at its memory limit" : `exited with code ${code}`;
  return { state: "failing", summary: `has a container, ${name}, that ${fate}`, since: own.since, hasOwnError: true };
}

/** Its StatefulSet, where that has a newer template and will not replace this pod before it has become ready. */
async function waitingSetOf(pod: KubeObject, loader: Loader): Promise<KubeObject | undefined> {
  const { namespace, name, labels } = pod.metadata;
  const owner = listAt(pod, "metadata.ownerReferences").find((one) => textAt(one, "kind") === "StatefulSet");
  const [setName, revision] = [textAt(owner, "name"), labels?.["controller-revision-hash"]];
  if (!setName || !revision || textAt(owner, "apiVersion") !== "apps/v1") return undefined;
  const set = found(await loader.get({ group: "apps", kind: "StatefulSet", namespace, name: setName }));
  const ordinal = Number(name.slice(setName.length + 1)) - (numberAt(set, "spec.ordinals.start") ?? 0);
  const isOutdated =
    (textAt(set, "status.updateRevision") ?? revision) !== revision &&
    ordinal >= (numberAt(set, "spec.updateStrategy.rollingUpdate.partition") ?? 0);
  const replacesIt =
    textAt(set, "spec.podManagementPolicy") === "Parallel" && textAt(set, "spec.updateStrategy.type") !== "OnDelete";
  return isOutdated && !replacesIt ? set : undefined;
}

function replacePod(pod: KubeObject, set: KubeObject): Draft {
  const ref = refOf(pod);
  return destructive(
    {
      title: `Delete ${describeRef(ref)}, so that it is made from the new template`,
      detail: `${describeRef(refOf(set))} has been changed since, and does not replace a pod that is not ready. The new pod gets the same name and claims.`,
      loses: "What the pod keeps in its containers and ephemeral volumes.",
    },
    [{ subject: { ref }, destruction: { action: "delete" } }],
  );
}

export async function ofPod(pod: KubeObject, own: Readiness, loader: Loader, now: Millis): Promise<Readiness> {
  const readiness = byContainers(pod, own, now);
  const { state, summary, message = "", since = now } = readiness;
  const isStuck = state === "failing" || (state === "progressing" && now - since > STARTS_WITHIN);
  // Its successor would wait for the same claims.
  const mayBeReplaced = isStuck && !pod.metadata.deletionTimestamp && !/persistentvolumeclaim/i.test(message);
  const set = mayBeReplaced ? await waitingSetOf(pod, loader) : undefined;
  return set
    ? { ...readiness, summary: `is left from an earlier template, and ${summary}`, ownFix: replacePod(pod, set) }
    : readiness;
}
