/** What one run of a command has changed, set against the runs before it. */
import type { RunProgress } from "@/lib/model/api/run";
import { isLoggedBy, type RUN_GROUPS, type Run } from "@/lib/model/command";
import type { IncidentRecord } from "@/lib/model/incident";
import { type Millis, SECOND, toRfc3339 } from "@/lib/model/time";
import { type RatedIncident, worstFirst } from "@/lib/queries/rated-incident";

type Group = (typeof RUN_GROUPS)[number];

/**
 * The command logged it in this run, or it began in the cluster meanwhile, as under a test suite that deploys the
 * controller. What was already wrong there is somebody else's.
 */
function failedIn(run: Run, record: IncidentRecord): boolean {
  if (isLoggedBy(run, record)) return ((run.isPipe ? record.storedAt : record.lastSeen) ?? 0) >= run.startedAt;
  // Events and conditions are stamped in whole seconds.
  return (record.regressedAt ?? record.firstSeen ?? 0) >= Math.floor(run.startedAt / SECOND) * SECOND;
}

export function failedInRun(run: Run, { record, symptoms }: RatedIncident): boolean {
  return [record, ...symptoms].some((member) => failedIn(run, member));
}

/** The ids of what earlier runs logged, and nothing had shown to be over. */
export function leftOpen(run: Run, incidents: RatedIncident[]): Set<string> {
  const open = incidents.filter(
    ({ record, symptoms, severity, status }) =>
      severity !== "noise" && status !== "recovered" && [record, ...symptoms].some((one) => isLoggedBy(run, one)),
  );
  return new Set(open.map(({ record }) => record.id));
}

export function progressOf(
  run: Run,
  incidents: RatedIncident[],
  before: { open: ReadonlySet<string>; startedAt: Millis | undefined },
): RunProgress {
  const groupOf = (rated: RatedIncident): Group | undefined => {
    const { record, status, severity } = rated;
    if (!before.open.has(record.id)) return severity !== "noise" && failedInRun(run, rated) ? "new" : undefined;
    if (status === "recovered") return "fixed";
    if (failedInRun(run, rated)) return "stillFailing";
    const isLongGone = status === "quiet" && (record.lastSeen ?? 0) < (before.startedAt ?? 0);
    return isLongGone ? undefined : "notSeenAgain";
  };
  const listed = (group: Group): RunProgress[Group] =>
    worstFirst(incidents.filter((rated) => groupOf(rated) === group)).map(
      ({ record: { id, title, cause }, severity, status }) => ({ id, title, cause, severity, status }),
    );
  return {
    command: run.commandLine,
    startedAt: toRfc3339(run.startedAt),
    previousStartedAt: toRfc3339(before.startedAt),
    new: listed("new"),
    stillFailing: listed("stillFailing"),
    fixed: listed("fixed"),
    notSeenAgain: listed("notSeenAgain"),
  };
}
