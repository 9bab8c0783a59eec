import type { Check, Diagnosis } from "@/lib/model/diagnosis";
import type { Entry, Origin } from "@/lib/model/entry";
import { currentVerdict, type IncidentRecord, isLogged, type ResourceRecord } from "@/lib/model/incident";
import { describeRef, type Ref, refKey } from "@/lib/model/ref";
import { formatDuration, type Millis, SECOND, toRfc3339 } from "@/lib/model/time";
import { describeLoop } from "@/lib/reconciles/describe-loop";
import { HotLoopDetector, type Run } from "@/lib/reconciles/hot-loops";
import type { Ledger } from "./ledger";

const REPORT_EVERY = 2 * SECOND;
/** A loop never pauses for more than a second. */
const CALM = 5 * SECOND;
/** For a controller that has not been seen to reconcile: time to be built, to start and to take its Lease. */
const START_UP = 20 * SECOND;
const STILL_CURRENT = 3 * CALM;
const MOST_AT_ONCE = 1000;

/** A log that is being read. */
export interface Hearing {
  origin: Origin;
  /** When its first line came. Unset while its stream is broken. */
  since?: Millis;
  reconcilesSince?: Millis;
}

/** Turns hot runs into incidents, and closes those once whatever saw the loop has seen it stay away. */
export class LiveLoops {
  readonly detector: HotLoopDetector = new HotLoopDetector((run) => {
    if (this.grown.size < MOST_AT_ONCE) this.grown.set(run, this.detector.runsAround(run.object));
  });
  readonly logs = new Set<Hearing>();
  /** Each with the runs around it then, which the edit that ends a loop would otherwise take away. */
  private readonly grown = new Map<Run, Run[]>();
  private readonly reportedAt = new WeakMap<Run, Millis>();
  /** The incidents that have not recovered, with when each last grew by our own clock. */
  private readonly open = new Map<IncidentRecord, Millis>();
  private watchedSince: Millis | undefined;

  constructor(
    private readonly ledger: Ledger,
    now: Millis,
  ) {
    for (const record of ledger.records()) {
      if (record.cause === "hot-loop" && currentVerdict(record) !== "recovered") this.open.set(record, now);
    }
  }

  tick(now: Millis, isWatching: () => boolean): void {
    this.report(now, REPORT_EVERY);
    if (this.open.size === 0) return;
    this.watchedSince = isWatching() ? (this.watchedSince ?? now) : undefined;
    for (const [record, grewAt] of this.open) if (now - grewAt >= CALM) this.judgeCalm(record, now);
  }

  /** Counts the runs that have grown, each at most once in an interval. */
  report(now: Millis, interval: Millis = 0): void {
    const changed = new Set<IncidentRecord>();
    for (const [run, beside] of this.grown) {
      if (now - (this.reportedAt.get(run) ?? 0) < interval) continue;
      this.grown.delete(run);
      this.reportedAt.set(run, now);
      const record = this.ledger.add(entryOf(run, beside));
      if (record) changed.add(record);
    }
    for (const record of changed) {
      this.open.set(record, now);
      // What was read back from an old log is not known to go on.
      if (now - (record.lastSeen ?? now) > STILL_CURRENT)
        this.conclude(record, now, "unproven", { result: "unknown", detail: record.summary });
      else this.conclude(record, now, "present", { result: "confirmed", detail: record.summary });
    }
  }

  private judgeCalm(record: IncidentRecord, now: Millis): void {
    const isWatched = this.watchedSince !== undefined && now - this.watchedSince >= CALM;
    const isHeard = [...this.logs].some(
      (log) => isAtWork(log, now) && record.origins.some((own) => isSameWorkload(own, log.origin)),
    );
    const calm = `It has not looped for ${formatDuration(CALM)}`;
    if (isLogged(record) ? isHeard : isWatched) {
      this.open.delete(record);
      const witness = isLogged(record) ? "its controller's log was read" : "it was watched";
      this.conclude(record, now, "recovered", { result: "ruled-out", detail: `${calm}, while ${witness}.` });
    } else if (isWatched) {
      const detail = `${calm}, but its controller has not been heard at work since.`;
      this.conclude(record, now, "cause-gone", { result: "unknown", detail });
    } else {
      this.conclude(record, now, "unproven", { result: "unknown", detail: "What showed the loop is not being read." });
    }
  }

  private conclude(
    record: IncidentRecord,
    now: Millis,
    verdict: Diagnosis["verdict"],
    check: Pick<Check, "result" | "detail">,
  ): void {
    if (verdict !== "present" && verdict === currentVerdict(record)) return;
    // The cluster's clock may be ahead of ours.
    const at = Math.max(now, record.lastSeen ?? 0);
    const stateOf = ({ lastSeen }: ResourceRecord): "converged" | "failing" | "unknown" => {
      if (verdict !== "present") return verdict === "recovered" ? "converged" : "unknown";
      return (record.lastSeen ?? 0) - (lastSeen ?? 0) < CALM ? "failing" : "converged";
    };
    this.ledger.applyDiagnosis(record.id, {
      at,
      verdict,
      checks: [{ title: "The loop is still running", ...check, at: toRfc3339(at) }],
      proof: {},
      resources: record.resources.map((resource) => ({ key: resource.key, state: stateOf(resource) })),
      waitsFor: [],
      provides: [],
      read: [],
    });
  }
}

function isAtWork({ since, reconcilesSince }: Hearing, now: Millis): boolean {
  return since !== undefined && (now - since >= START_UP || now - (reconcilesSince ?? now) >= CALM);
}

function isSameWorkload(a: Origin, b: Origin): boolean {
  return a.namespace === b.namespace && a.workload === b.workload;
}

function entryOf(run: Run, beside: Run[]): Entry {
  const { object, controller, guessed, origin, sample, rewrite, from, to, count } = run;
  const { summary, facts } = describeLoop(run, beside);
  // Each message of an attempt has a run of its own, and together they count once.
  const alike = beside.filter(
    (other) => other.of === run.of && other.controller === controller && other.from <= to && other.to >= from,
  );
  const began = Math.min(from, ...alike.map((other) => other.from));
  return {
    witness: rewrite ? "condition" : "log",
    format: "loop",
    time: to,
    level: "error",
    message: summary,
    fields: {},
    raw: sample ?? describeRewrite(object, rewrite),
    controller,
    object,
    objectGuessed: guessed,
    origin,
    series: { id: `loop/${rewrite ? "write" : controller}/${refKey(object)}/${began}`, count, since: from },
    presumed: {
      cause: "hot-loop",
      culprit: null,
      facts,
      stopsController: false,
      summary,
      chain: [summary],
      template: "",
    },
  };
}

function describeRewrite(object: Ref, rewrite: Run["rewrite"]): string {
  const changes = rewrite?.changes.map(
    ({ path, before = "unset", after = "unset" }) => `${path}: ${before} → ${after}`,
  );
  return [describeRef(object), ...(changes ?? [])].join("\n");
}
