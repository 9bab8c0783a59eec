import { safe } from "@/lib/diagnosis/advice/draft";
import { namesOf } from "@/lib/diagnosis/advice/inspect";
import { describe, podLogs } from "@/lib/diagnosis/advice/kubectl";
import type { Advisor, Inquiry } from "@/lib/diagnosis/advisor";
import { confirmed, ruledOut } from "@/lib/diagnosis/checks";
import { found, seenIn } from "@/lib/diagnosis/live/bounded-reader";
import { hasSucceededSince } from "@/lib/diagnosis/live/cron-jobs";
import { type Suspect, suspectAmong } from "@/lib/diagnosis/logs/last-line-round";
import { timeAt } from "@/lib/kube/fields";
import { type KubeObject, ownerOf } from "@/lib/model/cluster";
import { describeRef } from "@/lib/model/ref";

const MAX_PODS = 20;

/** The latest pod that a Job has left behind. */
async function failedRun({ liveResources, cluster }: Inquiry): Promise<Suspect | undefined> {
  const job = liveResources.map(({ lookup }) => found(lookup)).findLast((object) => object?.kind === "Job");
  if (!job) return undefined;
  const { namespace, name } = job.metadata;
  const labelSelector = `job-name=${name}`;
  const pods = seenIn(await cluster.list({ kind: "Pod" }, { namespace, labelSelector, limit: MAX_PODS }));
  const createdAt = (pod: KubeObject): number => timeAt(pod, "metadata.creationTimestamp") ?? 0;
  return suspectAmong(pods.filter((pod) => ownerOf(pod)?.name === name).sort((a, b) => createdAt(b) - createdAt(a)));
}

export const advisor: Advisor = {
  async investigate(inquiry) {
    const { record, liveResources, cluster } = inquiry;
    const owner = liveResources.find((liveResource) => liveResource.owner)?.owner;
    const succeeded = await hasSucceededSince(owner, record.lastSeen, cluster);
    const suspect = succeeded ? undefined : await failedRun(inquiry);
    if (!owner || succeeded === undefined) return { cause: "unknown", checks: [], suspect };
    const title = `${describeRef(owner)} is still failing`;
    return succeeded
      ? { cause: "over", checks: [ruledOut(title, "A later run has succeeded.")] }
      : { cause: "blocking", checks: [confirmed(title, "No later run has succeeded.")], suspect };
  },

  advise({ record, subjects, fromLastLine = [] }) {
    const latest = subjects.at(-1)?.ref;
    const ranOut = record.facts.variant === "deadline";
    if (fromLastLine.length > 0 && !ranOut) {
      const detail = "A Job that has failed never runs again, so the corrected one has to be a new Job.";
      return [...fromLastLine, safe({ title: "Then run it again", detail, commands: [describe(latest)] })];
    }
    return [
      safe({
        title: ranOut
          ? `Make ${namesOf(subjects, "the Job")} faster, or raise its activeDeadlineSeconds`
          : `Read why ${namesOf(subjects, "the Job")} fails`,
        detail: ranOut
          ? "The deadline covers all its attempts, and the time that its pods wait to start."
          : "Its pods and their logs are kept only with restartPolicy: Never. A Job that has failed never runs again, so the corrected one has to be a new Job.",
        commands: [describe(latest), ranOut ? undefined : podLogs(latest, undefined, "--all-containers")],
        managedBy: subjects[0]?.notes?.managedBy,
      }),
    ];
  },
};
