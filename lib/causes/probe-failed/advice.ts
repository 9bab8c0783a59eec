import { safe } from "@/lib/diagnosis/advice/draft";
import { namesOf } from "@/lib/diagnosis/advice/inspect";
import { describe, podLogs } from "@/lib/diagnosis/advice/kubectl";
import type { Advisor } from "@/lib/diagnosis/advisor";
import { confirmed, ruledOut } from "@/lib/diagnosis/checks";
import { found } from "@/lib/diagnosis/live/bounded-reader";
import { containerIn, restartsOf, uptimeOf } from "@/lib/diagnosis/live/containers";
import { suspectAmong } from "@/lib/diagnosis/logs/last-line-round";
import { describeLastLine } from "@/lib/diagnosis/logs/wording";
import { countOf, sentences } from "@/lib/diagnosis/prose";
import { isNoise } from "@/lib/incidents/severity";
import { textAt } from "@/lib/kube/fields";
import { isHeldBack } from "@/lib/kube/health/assessment";
import { describeRef } from "@/lib/model/ref";
import { MINUTE } from "@/lib/model/time";

/** A container that its liveness probe keeps killing is ready in between, so it has to stay up for this long. */
const STEADY = 3 * MINUTE;
/** The probe may be at fault, and an error in the log beside the point. */
const ASKS_AMISS = /connection refused|statuscode: 4\d\d|not found|no such file/;

export const advisor: Advisor = {
  async investigate({ record, liveResources, now }) {
    // A pod that is being stopped closes its ports before the kubelet stops probing them.
    if (liveResources.length > 0 && liveResources.every(({ lookup }) => found(lookup)?.metadata.deletionTimestamp)) {
      const check = ruledOut("A pod that should serve fails its probe", "Only pods that are being stopped fail it.");
      return { cause: "over", checks: [check] };
    }
    if (record.facts.variant !== "liveness") {
      const cause = liveResources.some(({ health }) => isHeldBack(health)) ? "present" : "unknown";
      // Every pod that starts fails a probe or two, which is not worth a request.
      const pods = isNoise(record) ? [] : liveResources.flatMap(({ lookup }) => found(lookup) ?? []);
      return { cause, checks: [], suspect: suspectAmong(pods) };
    }
    for (const { lookup, resource } of liveResources) {
      const pod = found(lookup);
      const status = pod && containerIn(pod);
      if (!pod || restartsOf(status) === 0 || uptimeOf(status, now) >= STEADY) continue;
      const detail = `${describeRef(resource.ref)} has had ${countOf(restartsOf(status), "restart")}, the last of them within three minutes.`;
      const killed = suspectAmong([pod], textAt(status, "name"), true);
      return {
        cause: "blocking",
        checks: [confirmed("The container is being restarted", detail)],
        // A program that is told to stop exits with a code of its own choice.
        suspect:
          killed && killed.container.state !== "out-of-memory"
            ? { pod, container: { ...killed.container, state: "killed" } }
            : killed,
      };
    }
    return { cause: "unknown", checks: [] };
  },

  advise({ record, subjects, fromLastLine = [] }) {
    const line = record.diagnosis?.lastLine;
    const compare = safe({
      title: `Compare the ${record.facts.variant ?? "failing"} probe of ${namesOf(subjects, "the pod")} with what the program serves`,
      detail: sentences(
        line && fromLastLine.length === 0 && describeLastLine(line),
        "The first command shows the probe's port, path and timing, and the second what the program says. If it is only slow to start, give it a startupProbe; do not remove the probe.",
      ),
      commands: [describe(subjects[0]?.ref), podLogs(subjects[0]?.ref, undefined, "--all-containers")],
      managedBy: subjects[0]?.notes?.managedBy,
    });
    return ASKS_AMISS.test(record.summary) ? [compare, ...fromLastLine] : [...fromLastLine, compare];
  },
};
