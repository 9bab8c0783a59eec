import { presentFor } from "@/lib/incidents/status";
import { groupBy } from "@/lib/model/group-by";
import { qualifiedName } from "@/lib/model/ref";
import { HOUR, type Millis } from "@/lib/model/time";
import type { ControllerSummary } from "@/lib/model/views";
import { SPLITS } from "./belonging";
import { countFailures, type Match } from "./count";
import { matchesOf } from "./filter";
import { aboveNoise } from "./lists";
import { isOpen, type RatedIncident } from "./rated-incident";

type Lookup = (scope: string, workload: { namespace: string; name: string }) => Match[];

/** What the `workload` filter selects for each controller, without a pass over every incident for each. */
export function matchesByController(ratedIncidents: RatedIncident[]): Lookup {
  const byWorkload = groupBy(ratedIncidents, (rated) => [...SPLITS.workload(rated).keys()]);
  return (scope, workload) => {
    const name = qualifiedName(workload);
    return matchesOf(byWorkload.get(name) ?? [], { cluster: [scope], workload: [name] }, []);
  };
}

export function controllerCounts(
  matches: Match[],
  now: Millis,
): Pick<ControllerSummary, "openIncidents" | "failuresLastHour"> {
  const real = aboveNoise(matches);
  const lastHour = ({ rated, shares }: Match): number =>
    countFailures(shares, { from: (presentFor(rated.record, now) ?? now) - HOUR });
  return {
    openIncidents: real.filter(({ rated }) => isOpen(rated)).length,
    failuresLastHour: real.reduce((total, match) => total + lastHour(match), 0),
  };
}
