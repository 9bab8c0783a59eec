/** What one run of a command has changed, set against the runs before it. */
import type { RunProgress } from "@/lib/model/api/run";
import { isCommand, isLoggedBy, type RUN_GROUPS, type Run } from "@/lib/model/command";
import type { IncidentRecord } from "@/lib/model/incident";
import { type Millis, SECOND, toRfc3339 } from "@/lib/model/time";
import { type RatedIncident, worstFirst } from "@/lib/queries/rated-incident";

type Group = (typeof RUN_GROUPS)[number];

const membersOf = ({ record, symptoms }: RatedIncident): IncidentRecord[] => [record, ...symptoms];

/** Events and conditions are stamped in whole seconds. */
function beganSince(time: Millis, { regressedAt, firstSeen }: IncidentRecord): boolean {
  return (regressedAt ?? firstSeen ?? 0) >= Math.floor(time / SECOND) * SECOND;
}

/**
 * A run answers for what its command logs, and for what begins in the cluster meanwhile, as under a test suite that
 * deploys the controller. What was already wrong there is somebody else's.
 */
export class RunComparison {
  /** The ids of what earlier runs answer for, and nothing had shown to be over. */
  private readonly leftOpen: Set<string>;

  /** `before` is how the incidents stood as this run began. */
  constructor(
    private readonly run: Run,
    private readonly previousStart: Millis | undefined,
    before: RatedIncident[],
  ) {
    const isOurs = (record: IncidentRecord): boolean =>
      isLoggedBy(run, record) ||
      (previousStart !== undefined && beganSince(previousStart, record) && !record.origins.some(isCommand));
    const open = before.filter(({ severity, status }) => severity !== "noise" && status !== "recovered");
    this.leftOpen = new Set(open.filter((rated) => membersOf(rated).some(isOurs)).map(({ record }) => record.id));
  }

  failedInRun(rated: RatedIncident): boolean {
    const { run } = this;
    return membersOf(rated).some((record) =>
      isLoggedBy(run, record) || this.leftOpen.has(record.id)
        ? ((run.isPipe ? record.storedAt : record.lastSeen) ?? 0) >= run.startedAt
        : beganSince(run.startedAt, record),
    );
  }

  progress(incidents: RatedIncident[]): RunProgress {
    const listed = (group: Group): RunProgress[Group] =>
      worstFirst(incidents.filter((rated) => this.groupOf(rated) === group)).map(
        ({ record: { id, title, cause }, severity, status }) => ({ id, title, cause, severity, status }),
      );
    return {
      command: this.run.commandLine,
      startedAt: toRfc3339(this.run.startedAt),
      previousStartedAt: toRfc3339(this.previousStart),
      new: listed("new"),
      stillFailing: listed("stillFailing"),
      fixed: listed("fixed"),
      notSeenAgain: listed("notSeenAgain"),
    };
  }

  private groupOf(rated: RatedIncident): Group | undefined {
    const { record, status, severity } = rated;
    if (!this.leftOpen.has(record.id)) return severity !== "noise" && this.failedInRun(rated) ? "new" : undefined;
    if (status === "recovered") return "fixed";
    if (this.failedInRun(rated)) return "stillFailing";
    const isLongGone = status === "quiet" && (record.lastSeen ?? 0) < (this.previousStart ?? 0);
    return isLongGone ? undefined : "notSeenAgain";
  }
}
