import { caution, type Draft, forAuthor, safe } from "@/lib/diagnosis/advice/draft";
import { namesOf } from "@/lib/diagnosis/advice/inspect";
import { onObject, show } from "@/lib/diagnosis/advice/kubectl";
import { type Case, type Inquiry, withEvidence } from "@/lib/diagnosis/advisor";
import { confirmed, ruledOut, unknown } from "@/lib/diagnosis/checks";
import { found } from "@/lib/diagnosis/live/bounded-reader";
import { listWorkloads, writesAs } from "@/lib/diagnosis/live/workloads";
import { describeWriter, writersOf } from "@/lib/diagnosis/live/writers";
import { listOf, sentences } from "@/lib/diagnosis/prose";
import { dictionary, fields, list, number, type Of, ref, text } from "@/lib/diagnosis/shape";
import { managerOf } from "@/lib/ecosystems";
import { numberAt } from "@/lib/kube/fields";
import { type KubeObject, refOf } from "@/lib/model/cluster";
import type { Facts } from "@/lib/model/finding";
import { describeRef } from "@/lib/model/ref";
import { formatDuration, parseDuration, SECOND } from "@/lib/model/time";

const writer = fields({ ref, manager: text, replicas: number }, { managedBy: text });
type Writer = Of<typeof writer>;
/** By uid: what the two managers' entries were, and since when they have been that. */
const stillness = dictionary(fields({ stamp: text, since: number }, {}));
const evidence = fields({ writers: list(writer), stillness }, {});
type Evidence = Of<typeof evidence>;

const SHORTEST_TRUCE = 30 * SECOND;
const MISSED_TURNS = 4;
/** Kubernetes' own autoscaler writes under this name. */
const CONTROL_PLANE = "kube-controller-manager";

function managersIn({ manager }: Facts): string[] {
  return manager?.split(",") ?? [];
}

/** Each turn moves the field from one's entry to the other's, or at least raises the generation. */
function stampOf({ metadata }: KubeObject, managers: string[]): string {
  const entries = metadata.managedFields?.filter(
    ({ manager = "", subresource }) => managers.includes(manager) && subresource !== "status",
  );
  return [metadata.generation, ...(entries ?? []).map(({ manager, time }) => `${manager} ${time}`)].join();
}

async function workloadsOf(managers: string[], { cluster, lead }: Inquiry): Promise<Writer[]> {
  const workloads = await listWorkloads(cluster, lead?.metadata.namespace);
  return managers.flatMap((manager) => {
    const [only, ...others] = workloads.filter((one) => numberAt(one, "spec.replicas") !== 0 && writesAs(one, manager));
    // A DaemonSet cannot be scaled.
    if (!only || others.length > 0 || only.kind === "DaemonSet") return [];
    return {
      ref: refOf(only),
      manager,
      replicas: numberAt(only, "spec.replicas") ?? 1,
      managedBy: managerOf(only)?.description,
    };
  });
}

function stopWriter({ ref, manager, replicas, managedBy }: Writer): Draft {
  return caution({
    title: `Or stop ${describeRef(ref)} until then`,
    detail: `By its name it is what writes as "${manager}". Stopping it ends the fight, and all its other work too. It has ${replicas} now, to scale back to.`,
    commands: [onObject(["scale"], ref, [`--current-replicas=${replicas}`, "--replicas=0"])],
    managedBy,
  });
}

function leaveToOne({ record, subjects }: Case): Draft {
  const { field = "the field" } = record.facts;
  const managers = managersIn(record.facts);
  const isAutoscaled = field === "spec.replicas" && managers.includes(CONTROL_PLANE);
  return safe({
    title: isAutoscaled
      ? `Leave spec.replicas of ${namesOf(subjects)} to its autoscaler`
      : `Let only one writer set ${field}`,
    detail: sentences(
      isAutoscaled
        ? `Take replicas out of what "${managers.find((manager) => manager !== CONTROL_PLANE)}" applies. With a client-side apply the count falls to 1 once, until the autoscaler's next turn.`
        : `Take it out of the configuration of ${managers.map((manager) => `"${manager}"`).join(" or ") || "one of them"}, or give both the same value.`,
      "Editing the object changes nothing, since both write it again.",
    ),
    commands: [show(subjects[0]?.ref, "--show-managed-fields")],
  });
}

export const advisor = withEvidence(evidence, {
  async investigate(inquiry) {
    const { record, now, earlier, liveResources, lead } = inquiry;
    const { field, period = "0s" } = record.facts;
    const managers = managersIn(record.facts);
    const truce = Math.max(SHORTEST_TRUCE, MISSED_TURNS * (parseDuration(period) ?? 0));
    const stillness = { ...earlier?.stillness };
    const objects = liveResources.flatMap(({ lookup }) => found(lookup) ?? []);
    for (const object of objects) {
      const [uid, stamp] = [object.metadata.uid ?? "", stampOf(object, managers)];
      if (stillness[uid]?.stamp !== stamp) stillness[uid] = { stamp, since: now };
    }
    // A watch that has lost its connection reports no turns either, so the object itself must have stood still.
    const isFoughtOver = ({ metadata }: KubeObject): boolean =>
      now - Math.max(stillness[metadata.uid ?? ""]?.since ?? now, record.lastSeen ?? 0) < truce;
    const title = `${listOf(managers)} keep setting ${field} back`;
    const writes = (lead ? writersOf(lead) : [])
      .filter(({ manager }) => managers.includes(manager))
      .map(describeWriter);
    const check = objects.some(isFoughtOver)
      ? confirmed(
          title,
          sentences(
            `Retrace saw it undone ${record.count} times, about every ${period}.`,
            writes.length > 0 && `Its managedFields list ${listOf(writes)}.`,
            `It is over once neither has written for ${formatDuration(truce)}.`,
          ),
        )
      : lead
        ? ruledOut(title, `Neither has written for ${formatDuration(truce)}.`)
        : unknown(title, "The object was not read.");
    return {
      cause: "present",
      checks: [check],
      evidence: { stillness, writers: earlier?.writers ?? (await workloadsOf(managers, inquiry)) } satisfies Evidence,
      judge: async (object) =>
        isFoughtOver(object)
          ? { isFailing: true, detail: "has not settled" }
          : { isFailing: false, detail: "has settled" },
    };
  },

  advise: (found) => [
    leaveToOne(found),
    ...(found.evidence?.writers.map(stopWriter) ?? []),
    forAuthor({
      title: "Write only the fields that the controller owns",
      detail:
        "Use server-side apply without forcing, and leave out what others set. A second writer then gets a conflict, which is logged, instead of starting a fight.",
    }),
  ],
});
