import type { IncidentRecord } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import { sameObject } from "@/lib/model/ref";
import { MINUTE, type Millis } from "@/lib/model/time";
import type { Timeline } from "@/lib/model/views";
import { gridOver, spanOf, stepsOf } from "./charts";
import { allShares, countedShares, countFailuresPerStep, type Range } from "./count";
import { markView, resourceView } from "./incident-view";
import { rankedVictims } from "./listed-resources";
import { concerns } from "./story";

const MAX_LANES = 12;

/** By default an incident's life, with a margin for what led up to it; one that is over ends with its last news. */
function timelineSpan(record: IncidentRecord, range: Range, now: Millis, marks: Mark[]): [Millis, Millis] | null {
  const span = spanOf([record], range, now);
  if (!span || record.lastSeen === null) return null;
  const [first, present] = span;
  const lastNews = Math.max(record.lastSeen, ...marks.filter(({ incidentId }) => incidentId).map(({ time }) => time));
  const margin = Math.max((lastNews - first) / 10, MINUTE / 2);
  // A long silence would squeeze every failure into the first step.
  const end = Math.min(Math.max(present, lastNews), lastNews + Math.max(lastNews - first, 5 * MINUTE));
  const from = range.from ?? first - margin;
  return [from, Math.max(range.to ?? (range.from === undefined ? end : present), from)];
}

export function timelineView(record: IncidentRecord, range: Range, now: Millis, allMarks: Mark[]): Timeline | null {
  const own = allMarks.filter((mark) => concerns(record, mark));
  const span = timelineSpan(
    record,
    range,
    now,
    own.filter(({ time }) => record.asOf === undefined || time <= (record.asOf ?? 0)),
  );
  if (!span) return null;
  const grid = gridOver(span);
  const end = grid.from + grid.step * grid.length;
  // What people wrote is always listed, even on an old file's incident.
  const isShown = ({ type, time, until = time }: Mark): boolean =>
    (time <= end && until >= grid.from) || (range.from === undefined && ["note", "muted", "unmuted"].includes(type));
  const unplaced = new Set(own.filter(isShown).reverse());

  const lanes = rankedVictims(record)
    .slice(0, MAX_LANES)
    .map((resource) => {
      const { ref, owner } = resource;
      const marks = [...unplaced].filter(
        ({ object }) => object && (sameObject(object, ref) || (owner && sameObject(object, owner))),
      );
      for (const mark of marks) unplaced.delete(mark);
      return {
        resource: resourceView(resource),
        counts: countFailuresPerStep(
          allShares(record).filter((share) => share.resource === resource),
          range,
          grid,
        ),
        marks: marks.map(markView),
      };
    });
  return {
    ...stepsOf(grid),
    total: countFailuresPerStep(countedShares(record), range, grid),
    lanes,
    marks: Array.from(unplaced, markView),
  };
}
