import { type KubeObject, refOf } from "@/lib/model/cluster";
import type { Entry } from "@/lib/model/entry";
import { describeRef, type Ref, workloadOf } from "@/lib/model/ref";
import { numberOf, recordOf, textOf, timeOf } from "./fields";
import { identityOf } from "./identity";

const COMBINED = /^\(combined from similar events\): /;

/** Reads an event of either API, `v1` or `events.k8s.io/v1`. Null when it says nothing. */
export function entryFromEvent(event: KubeObject): Entry | null {
  const reason = textOf(event.reason);
  const text = textOf(event.message) ?? textOf(event.note);
  const message = text?.replace(COMBINED, "") ?? reason;
  if (message === undefined) return null;

  const type = textOf(event.type) ?? "Normal";
  const object = subjectOf(event);
  const series = recordOf(event.series);
  const count = numberOf(series.count) || numberOf(event.count) || numberOf(event.deprecatedCount) || 1;
  const since = timeOf(event.firstTimestamp) ?? timeOf(event.deprecatedFirstTimestamp) ?? timeOf(event.eventTime);
  const time =
    timeOf(series.lastObservedTime) ??
    timeOf(event.lastTimestamp) ??
    timeOf(event.deprecatedLastTimestamp) ??
    since ??
    timeOf(event.metadata.creationTimestamp);
  const reporter =
    textOf(recordOf(event.source ?? event.deprecatedSource).component) ??
    textOf(event.reportingComponent) ??
    textOf(event.reportingController);
  // A manager's own events are signed with its Lease identity, which is its pod's name and a UUID.
  const controller = reporter?.replace(/^(.+)_[\da-f-]{36}$/, (_, pod: string) => workloadOf(pod));

  return {
    witness: "event",
    format: "event",
    time: time ?? null,
    // Only Normal and Warning are valid, but some controllers write "Error".
    level: type.toLowerCase() === "normal" ? "info" : "warning",
    message,
    fields: { type },
    raw: `${[type, reason, object && describeRef(object)].filter(Boolean).join(" ")}: ${text ?? message}`,
    ...(controller && { controller }),
    ...(object && { object }),
    ...(reason && { reason }),
    series: { id: identityOf(event), count, ...(since && { since }) },
  };
}

function subjectOf(event: KubeObject): Ref | undefined {
  const subject = recordOf(event.involvedObject ?? event.regarding);
  const [kind, namespace, name] = [subject.kind, subject.namespace, subject.name].map(textOf);
  if (!name) return undefined;
  if (!kind) return { ...(namespace && { namespace }), name };
  return refOf({ apiVersion: textOf(subject.apiVersion) ?? "", kind, metadata: { name, namespace } });
}
