import { hotLoop } from "@/lib/causes/hot-loop";
import { fixesForLoop } from "@/lib/causes/hot-loop/advice";
import { fingerprintOf, incidentId, subjectOf } from "@/lib/incidents/fingerprint";
import { FILES_SCOPE } from "@/lib/model/incident";
import { describeRef, refKey } from "@/lib/model/ref";
import { type Millis, toRfc3339 } from "@/lib/model/time";
import type { IncidentReport } from "@/lib/model/views";
import { redact } from "@/lib/parsing/redact";
import { describeLoop } from "@/lib/reconciles/describe-loop";
import { HotLoopDetector, type Run } from "@/lib/reconciles/hot-loops";
import { AttemptSpotter } from "@/lib/reconciles/spotter";
import { counted } from "@/lib/reports/phrases";

const MOST_LOOPS = 1000;

/** Keeps each object's longest hot run in logs that have an end. */
export class LoopsInFiles {
  private readonly longest = new Map<string, Run>();
  private readonly spotter = new AttemptSpotter(Date.now());
  private readonly detector = new HotLoopDetector((run) => {
    const subject = `${run.controller}|${refKey(run.object)}`;
    const known = this.longest.get(subject);
    if (known ? run.count > known.count : this.longest.size < MOST_LOOPS) this.longest.set(subject, run);
  });

  read(line: string): void {
    const sighting = this.spotter.spot(line);
    if (sighting) this.detector.seeLine(sighting);
  }

  /** Longest first. */
  loops(): Run[] {
    return [...this.longest.values()].sort((a, b) => b.count - a.count);
  }
}

/** One incident for each controller and kind, so that its id holds when a test names its objects at random. */
export function hotLoopReports(loops: Run[], now: Millis): IncidentReport[] {
  const bySubject = new Map<string, [Run, ...Run[]]>();
  for (const loop of loops) {
    const subject = subjectOf(loop.controller, loop.object.kind);
    bySubject.set(subject, [...(bySubject.get(subject) ?? []), loop] as [Run, ...Run[]]);
  }
  return [...bySubject].map(([subject, group]) => report(subject, group, now));
}

function report(subject: string, loops: [Run, ...Run[]], now: Millis): IncidentReport {
  const [longest] = loops;
  const { summary, facts } = describeLoop(longest);
  const fingerprint = fingerprintOf({ cause: hotLoop.id, culprit: null, template: "" }, subject);
  const who = longest.controller ? `The ${longest.controller.replace(/-controller$/, "")} controller` : "A controller";
  const what = loops.length > 1 ? counted(loops.length, "object") : describeRef(longest.object);
  return {
    createdAt: toRfc3339(now),
    timeline: null,
    failures: loops.slice(0, 5).map((loop, index) => ({
      id: String(index),
      time: toRfc3339(loop.from),
      witness: "log",
      repeats: loop.count,
      resource: loop.object,
      summary: describeLoop(loop).summary,
      raw: redact(loop.sample ?? ""),
    })),
    incident: {
      id: incidentId(FILES_SCOPE.key, fingerprint),
      cluster: null,
      cause: hotLoop.id,
      causeTitle: hotLoop.title,
      culprit: null,
      title: `${who} reconciles ${what} in a hot loop.`,
      status: "failing",
      severity: "warning",
      count: loops.reduce((sum, { count }) => sum + count, 0),
      firstSeen: toRfc3339(Math.min(...loops.map(({ from }) => from))),
      lastSeen: toRfc3339(Math.max(...loops.map(({ to }) => to))),
      controllers: [...new Set(loops.flatMap(({ controller }) => controller ?? []))],
      resources: loops.map(({ object, count }) => ({ ...object, count })),
      resourceCount: loops.length,
      checks: [],
      fixes: fixesForLoop(facts).map(({ lines: _, ...fix }) => ({ ...fix, commands: [] })),
      summary,
      regressed: false,
      mute: null,
      sparkline: [],
      explanation: hotLoop.explanation,
      chain: [],
      facts,
      grouping: { fingerprint, reason: "One controller loops on objects of one kind." },
      workloads: [],
      nextRetryAt: null,
      precededBy: [],
      related: [],
      recording: false,
    },
  };
}
