/**
 * What a restart proves. A controller tries every object when it starts, and an author restarts it all day, so the new
 * run's own output can close what no status could: a panic, or anything at all where there is no cluster to ask.
 */
import { ruledOut, toCheck } from "@/lib/diagnosis/checks";
import { isCommand, isLoggedBy, type Run } from "@/lib/model/command";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { Entry, TimedLine } from "@/lib/model/entry";
import type { Finding } from "@/lib/model/finding";
import { groupBy } from "@/lib/model/group-by";
import { currentVerdict, type IncidentRecord, type ResourceRecord } from "@/lib/model/incident";
import { qualifiedName, sameObject } from "@/lib/model/ref";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { parseLine } from "@/lib/parsing/parse-line";
import { reportsReadiness, reportsReconciled } from "@/lib/rules/success";

/** How long an attempt is given to fail, after a line that reports its success or that only shows it under way. */
const HOLD = { succeeded: 2 * SECOND, tried: 5 * SECOND, ready: 10 * SECOND };
/** An attempt that ends in one of these can take any time, so only its success counts. */
const SLOW_CAUSES = new Set(["timeout", "unreachable", "webhook-unreachable", "throttled"]);
const START_UP = 2 * MINUTE;
const MAX_WATCHED = 500;

interface Attempts {
  triedAt?: Millis;
  succeededAt?: Millis;
  failedAt?: Millis;
}

export class RestartProof {
  /** Those that an earlier run of this command left open. */
  readonly carriedOver: Set<IncidentRecord>;
  private readonly attempts: Map<ResourceRecord, Attempts>;
  private readonly byName: Map<string, [ResourceRecord, Attempts][]>;
  private readonly names: RegExp | undefined;
  private readyAt: Millis | undefined;

  constructor(
    private readonly run: Run,
    records: IncidentRecord[],
    private readonly earlierStarts: Millis[],
  ) {
    // A hot loop is made of attempts that succeed.
    const open = records.filter(
      (record) => isLoggedBy(run, record) && record.cause !== "hot-loop" && currentVerdict(record) !== "recovered",
    );
    this.carriedOver = new Set(open.filter((record) => this.isOfEarlierRun(record)));
    const watched = [...this.carriedOver].flatMap(({ resources }) => resources).slice(-MAX_WATCHED);
    this.attempts = new Map(watched.map((resource) => [resource, {}]));
    this.byName = groupBy([...this.attempts], ([{ ref }]) => [qualifiedName(ref)]);
    const names = watched.map(({ ref }) => ref.name.replace(/\W/g, "\\$&"));
    this.names = names.length > 0 ? new RegExp(String.raw`(?<![\w-])(?:${names.join("|")})(?![\w-])`) : undefined;
  }

  read(lines: TimedLine[]): void {
    if (this.carriedOver.size === 0) return;
    for (const { text, time } of lines) {
      if (this.readyAt === undefined && reportsReadiness(text)) this.readyAt = time;
      const entry = this.names?.test(text) ? parseLine(text, time) : undefined;
      if (!entry?.object) continue;
      for (const [resource, attempts] of this.byName.get(qualifiedName(entry.object)) ?? []) {
        if (!sameObject(resource.ref, entry.object) || this.isOfOtherController(entry, resource)) continue;
        attempts.triedAt ??= time;
        if (!hasSucceeded(attempts) && reportsReconciled(text)) attempts.succeededAt = time;
      }
    }
  }

  /** Any failure of an object may come before, and so hide, the one that is in question. */
  noteFailure(entry: Entry, finding: Finding): void {
    if (entry.witness !== "log" || finding.disposition !== "failure") return;
    const object = entry.object ?? finding.object;
    for (const [, attempts] of (object && this.byName.get(qualifiedName(object))) ?? [])
      attempts.failedAt = entry.time ?? 0;
    // A crash ends every attempt that is under way, and a wrapper such as a file watcher outlives it.
    if (entry.level !== "fatal" || !isCommand(entry.origin)) return;
    for (const attempts of this.attempts.values()) if (!hasSucceeded(attempts)) attempts.triedAt = undefined;
  }

  /**
   * The diagnosis with a verdict of `recovered`, if this run proves that and the cluster does not say otherwise. Only
   * the time until `heardUntil` counts as time without a failure.
   */
  judge(
    record: IncidentRecord,
    checked: Diagnosis | undefined,
    now: Millis,
    heardUntil: Millis,
  ): Diagnosis | undefined {
    if (!this.isOfEarlierRun(record)) this.carriedOver.delete(record);
    if (!this.carriedOver.has(record) || checked?.verdict === "present") return undefined;
    const reason =
      record.resources.length > 0 ? this.provedByAttempts(record, heardUntil) : this.provedByStart(record, heardUntil);
    if (!reason && checked?.verdict !== "recovered") return undefined;
    this.carriedOver.delete(record);
    if (!reason) return undefined;
    const check = toCheck(ruledOut("It has come back since the restart", reason), now);
    return {
      proof: {},
      waitsFor: [],
      provides: [],
      ...checked,
      at: checked?.at ?? now,
      verdict: "recovered",
      nextRetryAt: undefined,
      checks: [...(checked?.checks ?? []), check],
      resources: record.resources.map(({ key }) => ({ key, state: "converged" })),
    };
  }

  /** Only beside an attempt's id is the controller's name the framework's, and so the same in every line. */
  private isOfOtherController({ controller, attemptId }: Entry, { reporters = [] }: ResourceRecord): boolean {
    const failed = reporters.filter((name) => name !== this.run.name);
    return Boolean(attemptId && controller && failed.length > 0 && !reporters.includes(controller));
  }

  private isOfEarlierRun({ lastSeen }: IncidentRecord): boolean {
    return lastSeen !== null && lastSeen < this.run.startedAt;
  }

  private provedByAttempts({ resources, resourcesCapped, cause }: IncidentRecord, now: Millis): string | undefined {
    const isPast = (attempts: Attempts = {}): boolean => {
      const { triedAt = now, succeededAt = now, failedAt } = attempts;
      if (hasSucceeded(attempts)) return now - succeededAt >= HOLD.succeeded;
      return failedAt === undefined && !SLOW_CAUSES.has(cause) && now - triedAt >= HOLD.tried;
    };
    if (resourcesCapped || !resources.every((resource) => isPast(this.attempts.get(resource)))) return undefined;
    return `The new run has reconciled ${resources.length > 1 ? "each of the resources" : "the resource"} without a failure.`;
  }

  /** Only for what failed as the program started, since nothing tells when it would meet anything else again. */
  private provedByStart({ lastSeen, firstSeen, regressedAt, cause }: IncidentRecord, now: Millis): string | undefined {
    const onset = regressedAt ?? firstSeen ?? lastSeen ?? 0;
    const startedAt = this.earlierStarts.findLast((time) => time <= onset);
    if (startedAt === undefined || this.readyAt === undefined || onset - startedAt > START_UP) return undefined;
    const wait = SLOW_CAUSES.has(cause) ? START_UP : Math.max(HOLD.ready, onset - startedAt);
    return now - this.readyAt < wait
      ? undefined
      : "It failed as the program started, and the new run has started without it.";
  }
}

function hasSucceeded({ succeededAt, failedAt = 0 }: Attempts): boolean {
  return succeededAt !== undefined && succeededAt > failedAt;
}
