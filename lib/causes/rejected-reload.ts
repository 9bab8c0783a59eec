/** Checks and advice for a rejected reload, whatever the cause of the refusal. */
import { safe } from "@/lib/diagnosis/advice/draft";
import { controllerLogs, controllerPod, describe, show } from "@/lib/diagnosis/advice/kubectl";
import { type Findings, type Inquiry, withEvidence } from "@/lib/diagnosis/advisor";
import { confirmed, ruledOut, unknown } from "@/lib/diagnosis/checks";
import { seenIn, whyUnread } from "@/lib/diagnosis/live/bounded-reader";
import { containerIn } from "@/lib/diagnosis/live/containers";
import { listOf, sentences } from "@/lib/diagnosis/prose";
import { fields, list, number, type Of, ref } from "@/lib/diagnosis/shape";
import { reportsReload } from "@/lib/incidents/rejected-reload";
import { conditionOf } from "@/lib/kube/conditions";
import { timeAt } from "@/lib/kube/fields";
import { configMapsOf } from "@/lib/kube/pod-settings";
import { type KubeObject, LOG_TAIL } from "@/lib/model/cluster";
import { describeRef, workloadOf } from "@/lib/model/ref";
import { saying } from "./fix";

/** `readUntil` is how far the log is known to hold no later reload. */
const evidence = fields({ configMaps: list(ref) }, { readUntil: number });
type Evidence = Of<typeof evidence>;

const TITLE = "It still runs on its old configuration";
/** A log that has no times is read from its last mention of a reload. */
const MENTIONS_RELOAD = /\breload|\bloading of config/i;

async function investigate({ record, cluster, now, earlier }: Inquiry<Evidence>): Promise<Findings<Evidence>> {
  const [podRef, failedAt] = [controllerPod(record), record.lastSeen ?? 0];
  const container = record.origins.findLast(({ pod }) => pod === podRef?.name)?.container;
  if (!podRef?.namespace || !container) return { cause: "unknown", checks: [] };
  const { namespace, name } = podRef;
  const hasStartedSince = (pod: KubeObject): boolean =>
    conditionOf(pod, "Ready")?.status === "True" &&
    (timeAt(containerIn(pod, container), "state.running.startedAt") ?? 0) > failedAt;

  const lookup = await cluster.get(podRef);
  if (lookup.state === "unreadable") return { cause: "unknown", checks: [unknown(TITLE, lookup.reason)] };
  const pods = lookup.state === "found" ? [lookup.value] : seenIn(await cluster.list({ kind: "Pod" }, { namespace }));
  if (pods.some((pod) => workloadOf(pod.metadata.name) === workloadOf(name) && hasStartedSince(pod)))
    return { cause: "over", checks: [ruledOut(TITLE, "It has started anew since, and is ready.")] };
  if (lookup.state === "absent")
    return {
      cause: "unknown",
      checks: [unknown(TITLE, `${describeRef(podRef)} no longer exists.`)],
      evidence: earlier,
    };

  const configMaps = configMapsOf(lookup.value.spec).map((one) => ({ kind: "ConfigMap", namespace, name: one }));
  const readUntil = Math.max(earlier?.readUntil ?? 0, failedAt);
  const unproven = (why: string): Findings<Evidence> => ({
    cause: "unknown",
    checks: [unknown(TITLE, why)],
    evidence: { configMaps, readUntil },
  });
  const tail = await cluster.logTail({ namespace, pod: name, container });
  if (tail.state !== "found") return unproven(tail.state === "absent" ? "Its log is gone." : whyUnread(tail));
  const latest = tail.value.findLast(({ text }) => MENTIONS_RELOAD.test(text) || reportsReload(text));
  if (latest && reportsReload(latest.text) && (latest.time ?? failedAt) >= failedAt)
    return { cause: "over", checks: [ruledOut(TITLE, "Its log shows a later reload that succeeded.")] };
  const skipsLines = tail.value.length >= LOG_TAIL.lines && (tail.value[0]?.time ?? now) > readUntil;
  if (!latest && (skipsLines || cluster.isDump)) return unproven("It has logged too much since to tell.");
  return {
    cause: "blocking",
    checks: [confirmed(TITLE, "It has not restarted, and its log shows no later reload that succeeded.")],
    evidence: { configMaps, readUntil: now },
  };
}

export const rejectedReload = withEvidence(evidence, {
  investigate,

  advise({ record, evidence: live }) {
    const configMaps = live?.configMaps ?? [];
    return [
      safe({
        title: `Correct the configuration${configMaps.length === 1 ? ` in ${listOf(configMaps.map(describeRef))}` : " that was rejected"}`,
        detail: sentences(
          saying(record),
          "The program runs on with its old configuration, so the change has not taken effect. Do not restart it first: it would not start with this one. A mounted ConfigMap takes a minute or two to reach the pod.",
        ),
        commands:
          configMaps.length > 0
            ? configMaps.slice(0, 3).map((one) => show(one))
            : [describe(controllerPod(record)), controllerLogs(record)],
      }),
    ];
  },
});
