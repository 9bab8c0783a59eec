import { caution, type Draft, look } from "@/lib/diagnosis/advice/draft";
import { addAt } from "@/lib/diagnosis/advice/kubectl";
import { type Judge, withEvidence } from "@/lib/diagnosis/advisor";
import { confirmed } from "@/lib/diagnosis/checks";
import { backend, restoreBackend } from "@/lib/diagnosis/live/services";
import { workloadsIn } from "@/lib/diagnosis/live/workloads";
import { likelyMeant } from "@/lib/diagnosis/objects/similar";
import { culpritRef } from "@/lib/diagnosis/objects/subject";
import { sentences } from "@/lib/diagnosis/prose";
import { dictionary, fields, type Of, ref, text } from "@/lib/diagnosis/shape";
import { checkOutage, type Outage, usesOf } from "@/lib/diagnosis/silent/unserved";
import { managerOf } from "@/lib/ecosystems";
import { labelsAt } from "@/lib/kube/fields";
import { type ClusterReader, type KubeObject, refOf } from "@/lib/model/cluster";
import { describeRef, type Ref, sameObject } from "@/lib/model/ref";

const meantWorkload = fields({ ref, selector: dictionary(text) }, { managedBy: text });
type MeantWorkload = Of<typeof meantWorkload>;

const MOST_PODS = 10;

function describeSelector(selector: Record<string, string>): string {
  return Object.entries(selector)
    .map((pair) => pair.join("="))
    .join();
}

/** The one workload whose labels the selector misses by a slip, or else the one that has the Service's name. */
async function workloadMeantBy(service: KubeObject, cluster: ClusterReader): Promise<MeantWorkload | undefined> {
  const wanted = Object.entries(labelsAt(service, "spec.selector"));
  const workloads = await workloadsIn(service.metadata.namespace, cluster);
  const near = workloads.filter((workload) => {
    const labels = labelsAt(workload, "spec.template.metadata.labels");
    return wanted.every(([key, value]) => labels[key] === value || likelyMeant(value, [labels[key] ?? ""]));
  });
  const meant = near.length === 1 ? near[0] : workloads.find(({ metadata }) => metadata.name === service.metadata.name);
  const selector = labelsAt(meant, "spec.selector.matchLabels");
  if (!meant || Object.keys(selector).length === 0) return undefined;
  return { ref: refOf(meant), selector, managedBy: managerOf(service)?.description };
}

function correctSelector(service: Ref, { ref, selector, managedBy }: MeantWorkload): Draft {
  return caution({
    title: `Point ${describeRef(service)} at the pods of ${describeRef(ref)}`,
    detail: `Its selector matches no pod, and those have ${describeSelector(selector)}. Make sure that they are the ones meant: they get its traffic at once.`,
    commands: [addAt(service, "/spec/selector", selector)],
    managedBy,
  });
}

function judgeOf({ backend: { service, state }, isAtRest }: Outage): Judge {
  return async (object) => {
    const uses = usesOf(object).filter((use) => sameObject(use.service, service));
    if (uses.length === 0) return { isFailing: false, detail: "no longer uses the Service" };
    if (state === "unknown") return undefined;
    return state === "ready"
      ? { isFailing: false, detail: "has a ready endpoint to send to" }
      : { isFailing: true, detail: `has nothing to send to${isAtRest ? ", since no pod is wanted" : ""}` };
  };
}

export const advisor = withEvidence(fields({ backend }, { meant: meantWorkload }), {
  async investigate({ record, cluster }) {
    const culprit = culpritRef(record, "Service");
    if (!culprit) return { cause: "unknown", checks: [] };
    const outage = await checkOutage(culprit, cluster);
    const { backend, service, workload, pods, checks, waitsFor } = outage;
    const selector = describeSelector(labelsAt(service, "spec.selector"));
    const selectsNothing = service && selector && !workload && pods?.length === 0;
    const meant = selectsNothing ? await workloadMeantBy(service, cluster) : undefined;
    const mismatch = sentences(
      `No pod has ${selector}.`,
      meant && `Those of ${describeRef(meant.ref)} have ${describeSelector(meant.selector)}.`,
    );
    return {
      cause: backend.state === "ready" ? "gone" : backend.state === "unknown" ? "unknown" : "present",
      checks: [...checks, ...(selectsNothing ? [confirmed("Its selector matches no pod", mismatch)] : [])],
      evidence: { backend, meant },
      judge: judgeOf(outage),
      waitsFor: [...waitsFor, ...(pods ?? []).slice(0, MOST_PODS).map(refOf)],
    };
  },

  advise({ record, evidence }) {
    const service = culpritRef(record, "Service");
    if (!service)
      return [
        look({
          title: "Get a ready pod behind each Service",
          detail: "Check that their selectors match pods that are ready.",
        }),
      ];
    // A router notices endpoints by itself.
    const restore = { ...restoreBackend(evidence?.backend ?? { service, state: "unknown" }), thenRetry: false };
    return [evidence?.meant && correctSelector(service, evidence.meant), restore];
  },
});
