import { groupBy } from "@/lib/model/group-by";
import type { Scope } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import { qualifiedName } from "@/lib/model/ref";
import { formatDuration, type Millis, SECOND, toRfc3339 } from "@/lib/model/time";
import { counted, formatTime } from "@/lib/reports/phrases";
import { readMarksSince, readTimelineStart } from "@/lib/storage/period-marks";
import { readSight } from "./sources";
import { type ViewerStore, visibleMarks } from "./viewer-store";

/** What could not be seen of some clusters: now, and at times since the period began. */
export async function readUnseen(
  viewerStore: ViewerStore,
  scopes: Scope[],
  from: Millis,
  isEveryCluster: boolean,
): Promise<string[]> {
  const { sql } = viewerStore;
  const unseen: string[] = [];
  for (const { cluster, sources } of await readSight(viewerStore)) {
    const { key, name, type, blindSpots } = cluster;
    // A cluster that was never reached has no scope.
    if (!scopes.some((scope) => scope.key === key) && !(isEveryCluster && type === "cluster")) continue;
    const start = type === "cluster" ? await readTimelineStart(sql, key) : undefined;
    const gaps = await visibleMarks(viewerStore, key, await readMarksSince(sql, key, ["gap"], from));
    const watchGaps = sources.filter(
      (source) => source.type === "watch" && source.gaps.some(({ to }) => Date.parse(to) >= from),
    );
    const sentences = [
      ...(type === "recording" ? ["This is a recording, and the period ends where it does."] : []),
      ...(start !== undefined && start > from
        ? [
            `Its timeline was first stored at ${formatTime(toRfc3339(start))}. Of the time before, there is only what could be read back then.`,
          ]
        : []),
      ...blindSpots,
      ...Array.from(
        groupBy(gaps, ({ workload }) => [workload ? qualifiedName(workload) : ""]),
        ([log, own]) => describeGaps(log, own, from),
      ),
      ...(watchGaps.length > 0
        ? [
            `${counted(watchGaps.length, "kind")} went unwatched for a time, so changes may be missing; the sources list when.`,
          ]
        : []),
    ];
    unseen.push(...sentences.map((sentence) => `${name}: ${sentence}`));
  }
  return scopes.length > 0 || unseen.length > 0
    ? unseen
    : ["No cluster has been collected here. Imported files are in no report."];
}

/** The gaps are latest first. With no log, they are those of the whole cluster. */
function describeGaps(log: string, gaps: Mark[], from: Millis): string {
  const length = gaps.reduce((sum, { time, until = time }) => sum + until - Math.max(time, from), 0);
  const [{ time, until = time, detail, title }] = gaps as [Mark];
  const extent = `${formatDuration(Math.max(length, SECOND))}${gaps.length > 1 ? ` in ${gaps.length} gaps, the last` : ""}`;
  const when = `${extent} until ${formatTime(toRfc3339(until))}`;
  return log
    ? `The log of ${log} was not read for ${when}. ${detail ?? title}`
    : `Nothing was collected for ${when}. What broke and mended meanwhile shows only if a log or an event still told of it.`;
}
