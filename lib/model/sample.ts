import { groupBy } from "./group-by";
import { refKey } from "./ref";
import type { Failure, IncidentReport } from "./views";

/** How many failures some evidence accounts for. Witnesses overlap, so each resource has the largest of their counts. */
function accountedFor(failures: Failure[]): number {
  const total = (some: Failure[]): number => some.reduce((sum, { repeats }) => sum + repeats, 0);
  const byResource = groupBy(failures, ({ resource }) => [resource ? refKey(resource) : ""]);
  return [...byResource.values()]
    .map((own) => Math.max(...Array.from(groupBy(own, ({ witness }) => [witness]).values(), total)))
    .reduce((sum, count) => sum + count, 0);
}

/** Whether a report lacks evidence, because it has no room for all of it or because retention has thinned it. */
export function isSample({ incident, failures, moreEvidence }: IncidentReport): boolean {
  return moreEvidence === true || accountedFor(failures) < incident.count;
}
