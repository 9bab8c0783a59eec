/** A custom object can be free of trouble, and still be on its way. */
import { look } from "@/lib/diagnosis/advice/draft";
import { describe } from "@/lib/diagnosis/advice/kubectl";
import { ecosystemOfObject } from "@/lib/ecosystems";
import { at, numberAt, textAt } from "@/lib/kube/fields";
import { type KubeObject, refOf } from "@/lib/model/cluster";
import type { Readiness } from "./readiness";
import { RUNNING } from "./workloads";

/** Kinds that are meant to end, so that "Running" is not their goal. */
const RUN = /^(?!Cron|Scheduled).*(?:Run|Job|Workflow|Experiment|Backup|Restore|Build|Migration)$/;
const PARTITIONS = ["spec.updateStrategy.partition", "spec.updateStrategy.rollingUpdate.partition"];

/** By the fields that custom workloads take over from a Deployment. */
function lagOf(object: KubeObject): string | undefined {
  const { generation = 0 } = object.metadata;
  // Some write the number as text, which `assess` does not compare.
  const observed = Number(textAt(object, "status.observedGeneration"));
  if (observed < generation) return `is at generation ${generation}, and its controller has reported on ${observed}`;
  const wanted = numberAt(object, "spec.replicas") ?? 0;
  const [ready = wanted, updated = wanted] = ["ready", "updated"].map((word) =>
    numberAt(object, `status.${word}Replicas`),
  );
  if (ready < wanted) return `has ${ready} of ${wanted} replicas ready`;
  const keepsOldOnes =
    PARTITIONS.some((path) => at(object, path)) || at(object, "spec.updateStrategy.type") === "OnDelete";
  return updated < wanted && !keepsOldOnes ? `has updated ${updated} of ${wanted} replicas` : undefined;
}

export function ofCustom(object: KubeObject, own: Readiness): Readiness {
  const unapplied = own.hasOwnError ? undefined : ecosystemOfObject(object)?.unapplied?.(object);
  if (unapplied) {
    const ownFix = look({ ...unapplied.fix, commands: [describe(refOf(object))] });
    return { state: "progressing", summary: unapplied.summary, ownFix };
  }
  if (own.state !== "ready") return own;
  const phase = textAt(object, "status.phase") ?? textAt(object, "status.state");
  if (RUN.test(object.kind) && phase?.toLowerCase() === "running") return { ...own, ...RUNNING };
  const lag = lagOf(object);
  return lag ? { ...own, state: "progressing", summary: lag } : own;
}
