import { safe } from "@/lib/diagnosis/advice/draft";
import { describe, podLogs } from "@/lib/diagnosis/advice/kubectl";
import type { Advisor } from "@/lib/diagnosis/advisor";
import { confirmed, ruledOut } from "@/lib/diagnosis/checks";
import { found } from "@/lib/diagnosis/live/bounded-reader";
import { containerIn, uptimeOf } from "@/lib/diagnosis/live/containers";
import { suspectAmong } from "@/lib/diagnosis/logs/last-line-round";
import { describeLastLine } from "@/lib/diagnosis/logs/wording";
import { sentences } from "@/lib/diagnosis/prose";
import { refOf } from "@/lib/model/cluster";
import { describeRef } from "@/lib/model/ref";
import { formatDuration } from "@/lib/model/time";

const TITLE = "The init container is still running";

export const advisor: Advisor = {
  async investigate({ record, liveResources, now }) {
    const existing = liveResources.flatMap(({ lookup }) => found(lookup) ?? []).filter(({ kind }) => kind === "Pod");
    const pods = existing.filter(({ metadata }) => !metadata.deletionTimestamp);
    if (pods.length === 0) return { cause: "unknown", checks: [] };
    const suspect = suspectAmong(pods, record.facts.container);
    if (!suspect) return { cause: "gone", checks: [ruledOut(TITLE, "It has finished.")] };
    const { pod, container } = suspect;
    if (container.state !== "initializing") return { cause: "unknown", checks: [], suspect };
    const uptime = formatDuration(uptimeOf(containerIn(pod, container.name), now));
    const detail = `Container ${container.name} of ${describeRef(refOf(pod))} has run for ${uptime}.`;
    return { cause: "blocking", checks: [confirmed(TITLE, detail)], suspect };
  },

  advise({ record, subjects, fromLastLine = [] }) {
    const { container } = record.facts;
    const [line, pod] = [record.diagnosis?.lastLine, subjects[0]?.ref];
    return [
      ...fromLastLine,
      safe({
        title: `Provide what ${container ? `init container ${container}` : "the init container"} waits for`,
        detail: sentences(
          line && fromLastLine.length === 0 && describeLastLine(line),
          "The first command shows what it runs. The pod goes on by itself once that ends. If it is only slow, as a restore is, nothing needs doing.",
        ),
        commands: [describe(pod), podLogs(pod, container)],
      }),
    ];
  },
};
