import { fingerprintOf, incidentId, subjectOf } from "@/lib/incidents/fingerprint";
import type { Fix } from "@/lib/model/diagnosis";
import { FILES_SCOPE } from "@/lib/model/incident";
import { describeRef } from "@/lib/model/ref";
import { formatDuration, type Millis, SECOND, toRfc3339 } from "@/lib/model/time";
import type { IncidentReport } from "@/lib/model/views";
import { redact } from "@/lib/parsing/redact";
import { counted } from "@/lib/reports/phrases";
import type { HotLoop } from "./hot-loops";

const HOT_LOOP = "hot-loop";

const EXPLANATION =
  "A reconcile keeps causing the next one. Usually it writes something that differs every time, such as a timestamp " +
  "in the status, and its own watch then queues the object again. No error need appear, but it wastes the " +
  "controller's workers and loads the API server.";

const FIXES: Fix[] = [
  {
    title: "Write only what has changed",
    risk: "safe",
    audience: "author",
    detail:
      "Watch the object to see which field changes on each pass, then skip the write when the desired state equals " +
      "the stored one. Look for timestamps, lists built from maps, and fields that the API server defaults.",
    commands: [],
  },
  {
    title: "Wait before looking again",
    risk: "safe",
    audience: "author",
    detail: "If the reconciler is polling for something, give it a delay of seconds, or watch what it waits for.",
    commands: [],
    snippet: "return ctrl.Result{RequeueAfter: 10 * time.Second}, nil",
  },
];

/** One incident for each controller and kind, so that its id holds when a test names its objects at random. */
export function hotLoopReports(loops: HotLoop[], now: Millis): IncidentReport[] {
  const bySubject = new Map<string, [HotLoop, ...HotLoop[]]>();
  for (const loop of loops) {
    const subject = subjectOf(loop.controller, loop.object.kind);
    bySubject.set(subject, [...(bySubject.get(subject) ?? []), loop] as [HotLoop, ...HotLoop[]]);
  }
  return [...bySubject].map(([subject, group]) => report(subject, group, now));
}

function describeLoop({ object, reconciles, from, to }: HotLoop): string {
  const span = formatDuration(Math.max(SECOND, to - from));
  return `${describeRef(object)} was reconciled ${counted(reconciles, "time")} in ${span} without a pause.`;
}

function report(subject: string, loops: [HotLoop, ...HotLoop[]], now: Millis): IncidentReport {
  const [longest] = loops;
  const fingerprint = fingerprintOf({ cause: HOT_LOOP, culprit: null, template: "" }, subject);
  const who = longest.controller ? `The ${longest.controller.replace(/-controller$/, "")} controller` : "A controller";
  const what = loops.length > 1 ? counted(loops.length, "object") : describeRef(longest.object);
  return {
    createdAt: toRfc3339(now),
    timeline: null,
    failures: loops.slice(0, 5).map((loop, index) => ({
      id: String(index),
      time: toRfc3339(loop.from),
      witness: "log",
      repeats: loop.reconciles,
      resource: loop.object,
      summary: describeLoop(loop),
      raw: redact(loop.sample),
    })),
    incident: {
      id: incidentId(FILES_SCOPE.key, fingerprint),
      cluster: null,
      cause: HOT_LOOP,
      causeTitle: "An object is reconciled without pause",
      culprit: null,
      title: `${who} reconciles ${what} in a hot loop.`,
      status: "failing",
      severity: "warning",
      count: loops.reduce((sum, { reconciles }) => sum + reconciles, 0),
      firstSeen: toRfc3339(Math.min(...loops.map(({ from }) => from))),
      lastSeen: toRfc3339(Math.max(...loops.map(({ to }) => to))),
      controllers: [...new Set(loops.flatMap(({ controller }) => controller ?? []))],
      resources: loops.map(({ object, reconciles }) => ({ ...object, count: reconciles })),
      resourceCount: loops.length,
      checks: [],
      fixes: FIXES,
      summary: describeLoop(longest),
      regressed: false,
      mute: null,
      sparkline: [],
      explanation: EXPLANATION,
      chain: [],
      facts: {},
      grouping: { fingerprint, reason: "One controller loops on objects of one kind." },
      workloads: [],
      nextRetryAt: null,
      precededBy: [],
      related: [],
      recording: false,
    },
  };
}
