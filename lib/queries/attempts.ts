import type { Attempt, AttemptDetail, AttemptList } from "@/lib/model/api/attempts";
import { ATTEMPTS_KEPT, type AttemptSeries, type AttemptsKept, type AttemptsWanted } from "@/lib/model/attempts";
import { RequestError } from "@/lib/model/errors";
import type { Mark, MarkType } from "@/lib/model/mark";
import { describeRef, qualifiedName, type Ref, sameObject } from "@/lib/model/ref";
import { MINUTE, SECOND, toRfc3339 } from "@/lib/model/time";
import { counted } from "@/lib/reports/phrases";
import { readMarks } from "@/lib/storage/marks";
import { markView } from "./incident-view";
import { filterAsync, type ViewerStore, visibleMarks } from "./viewer-store";

/** Undefined where no collector of the cluster answers. */
export type AskCollector = (scope: string, wanted: AttemptsWanted) => Promise<AttemptsKept | undefined>;

/** A condition changes because of an attempt, and not the other way round. */
const OUTCOMES: MarkType[] = ["condition", "gap"];
/** Retrace can hear of a change a little after the controller has. */
const LATEST_NOTICE = 2 * SECOND;
const NO_COLLECTOR = "Attempts are kept only in the memory of a cluster's collector, and none is answering just now.";

async function readVisible(
  { access }: ViewerStore,
  ask: AskCollector,
  scope: string,
  wanted: AttemptsWanted,
): Promise<AttemptsKept | undefined> {
  const { object } = wanted;
  if (!(await access.canRead(scope, object))) {
    throw new RequestError("not-found", `Nothing is known of ${describeRef(object)} here that you may see.`);
  }
  const kept = await ask(scope, wanted);
  const isVisible = async (series: AttemptSeries): Promise<boolean> =>
    (await access.canReadLogs(scope, series.origin)) && access.canRead(scope, { ...object, ...series.object });
  return kept && { ...kept, series: await filterAsync(kept.series, isVisible) };
}

/** The latest that the viewer may see, by any controller. */
export async function lastAttemptOn(
  viewerStore: ViewerStore,
  ask: AskCollector,
  scope: string,
  object: Ref,
): Promise<Attempt | undefined> {
  const { series = [] } = (await readVisible(viewerStore, ask, scope, { object })) ?? {};
  return series
    .flatMap(({ attempts }) => attempts.slice(0, 1))
    .sort((a, b) => b.startedAt.localeCompare(a.startedAt))[0];
}

export async function listAttempts(
  viewerStore: ViewerStore,
  ask: AskCollector,
  scope: string,
  object: Ref,
): Promise<AttemptList> {
  const kept = await readVisible(viewerStore, ask, scope, { object });
  if (!kept) return { attempts: [], since: null, caveats: [NO_COLLECTOR] };
  for (const series of kept.series)
    addChanges(series.attempts, await changesAround(viewerStore, scope, object, series));
  return {
    attempts: kept.series.flatMap(({ attempts }) => attempts).sort((a, b) => b.startedAt.localeCompare(a.startedAt)),
    since: toRfc3339(kept.since),
    caveats: caveatsOf(kept, viewerStore),
  };
}

export async function readAttempt(
  viewerStore: ViewerStore,
  ask: AskCollector,
  scope: string,
  wanted: Required<AttemptsWanted>,
): Promise<AttemptDetail> {
  const kept = await readVisible(viewerStore, ask, scope, wanted);
  if (!kept) throw new RequestError("unavailable", NO_COLLECTOR);
  const opened = kept.series.find((series) => series.opened)?.opened;
  if (!opened) throw new RequestError("not-found", "This attempt is not kept, or is kept no longer.");
  return opened;
}

async function changesAround(
  viewerStore: ViewerStore,
  scope: string,
  object: Ref,
  series: AttemptSeries,
): Promise<Mark[]> {
  const { namespace, workload } = series.origin;
  const marks = await readMarks(viewerStore.sql, {
    scope,
    objects: [qualifiedName(object)],
    workloads: workload ? [qualifiedName({ namespace, name: workload })] : [],
    from: Date.parse(series.attempts.at(-1)?.startedAt ?? toRfc3339(viewerStore.now)) - MINUTE,
  });
  const isOwn = (mark: Mark): boolean => mark.workload !== undefined || !mark.object || sameObject(mark.object, object);
  return visibleMarks(
    viewerStore,
    scope,
    marks.filter((mark) => isOwn(mark) && !OUTCOMES.includes(mark.type)),
  );
}

/** Gives each change to the attempt that came next. Both lists are latest first. */
function addChanges(attempts: Attempt[], marks: Mark[]): void {
  for (const mark of marks) {
    const delayOf = ({ startedAt }: Attempt): number => Date.parse(startedAt) - mark.time;
    const next = attempts.findLast((attempt) => delayOf(attempt) >= 0);
    // A whole second is the API server's, which rounds down. Any other time is when Retrace heard of the change.
    const notice = mark.time % SECOND === 0 ? 0 : LATEST_NOTICE;
    const early = attempts.find((attempt) => delayOf(attempt) < 0 && delayOf(attempt) >= -notice);
    const woken = early && (!next || -delayOf(early) < delayOf(next)) ? early : next;
    // The one that came next may be among those that are not kept.
    if (woken && (woken.notKeptBefore === 0 || delayOf(woken) <= LATEST_NOTICE)) woken.precededBy.push(markView(mark));
  }
}

function caveatsOf({ series, hasForgotten }: AttemptsKept, { access }: ViewerStore): string[] {
  const notKept = (["failed", "good"] as const).flatMap((outcome) => {
    const count = series.reduce((sum, one) => sum + one.notKept[outcome], 0);
    return count > 0 ? counted(count, `earlier ${outcome} attempt`) : [];
  });
  return [
    notKept.length > 0 && `Not kept: ${notKept.join(" and ")}.`,
    `Retrace keeps the current attempt, ${ATTEMPTS_KEPT.failed} failed and ${ATTEMPTS_KEPT.good} good ones. One that logs nothing is not seen.`,
    hasForgotten && "Memory ran short, so the attempts of the quietest objects were dropped, perhaps this one's too.",
    series.some(({ object }) => !object.kind) &&
      "The log names no kind, so these may be of another object with this name.",
    series.some(({ guessed }) => guessed) && "The object was guessed from the text of the lines.",
    access.viewer !== null && "Attempts in logs that you may not read are left out.",
  ].filter((caveat) => caveat !== false);
}
