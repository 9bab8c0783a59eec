/** A failure that is read from state alone says the least, so it gives way to any that says why. */

import { isCommand } from "@/lib/model/command";
import { groupBy } from "@/lib/model/group-by";
import { currentVerdict, type IncidentRecord, isLogged } from "@/lib/model/incident";
import { qualifiedName, refKey } from "@/lib/model/ref";
import { isAboutEndpoints } from "../router-complaints";
import { endsWith, isCoveredBy, type Link, objectNamesOf, speakersOf } from "./link";
import { reportedWorkloads } from "./stopped-process";

type Index = Map<string, IncidentRecord[]>;

function culpritKey({ culprit }: IncidentRecord): string {
  return culprit ? refKey({ ...culprit, kind: culprit.type }) : "";
}

function* idleControllerLinks(
  idle: IncidentRecord,
  stopping: Index,
  byObject: Index,
  byAwaited: Index,
): Iterable<Link> {
  const stop = idle.culprit && stopping.get(qualifiedName(idle.culprit))?.find((other) => endsWith(idle, other));
  if (stop) yield { symptom: idle, cause: stop, reason: "That failure keeps its controller from working." };

  // A controller that is refused may have no way to write a status, and is at work all the same.
  const settled = new Set(
    idle.diagnosis?.resources.filter(({ state }) => state === "converged" || state === "gone").map(({ key }) => key),
  );
  const waiting = idle.resources.filter(({ key }) => !settled.has(key));
  const attempts = (waiting.length > 0 ? waiting : idle.resources).map((resource) =>
    byObject
      .get(resource.ref.name)
      ?.find(
        (other) =>
          isLogged(other) &&
          isCoveredBy({ ...idle, resources: [{ ...resource, owner: undefined }] }, other) &&
          endsWith(idle, other),
      ),
  );
  // An author scales the cluster's copy down in order to run their own.
  const isAtWork = !idle.stopsController || attempts[0]?.origins.some(isCommand);
  if (isAtWork && attempts[0] && attempts.every(Boolean))
    yield { symptom: idle, cause: attempts[0], reason: "Its controller fails in that way before it reports." };

  for (const symptom of byAwaited.get(culpritKey(idle)) ?? []) {
    if (symptom !== idle && endsWith(symptom, idle))
      yield { symptom, cause: idle, reason: "It waits for the same controller." };
  }
}

function* serviceLinks(outage: IncidentRecord, byObject: Index, byAwaited: Index): Iterable<Link> {
  const failedCall = byAwaited
    .get(culpritKey(outage))
    ?.find((other) => other.culprit?.type !== "Service" && endsWith(outage, other));
  if (failedCall)
    yield { symptom: outage, cause: failedCall, reason: "It is the Service that those calls do not reach." };
  if (outage.cause !== "no-endpoints") return;
  for (const symptom of new Set(objectNamesOf(outage).flatMap((name) => byObject.get(name) ?? []))) {
    if (symptom.cause !== outage.cause && isAboutEndpoints(symptom.summary) && isCoveredBy(symptom, outage))
      yield { symptom, cause: outage, reason: "It is what the router says of that Service." };
  }
}

export function* silentFailures(incidents: IncidentRecord[]): Iterable<Link> {
  const idle = incidents.filter(({ cause }) => cause === "not-reconciled");
  const outages = incidents.filter(({ culprit, tally }) => culprit?.type === "Service" && tally.condition);
  if (idle.length + outages.length === 0) return;
  const openFirst = incidents.toSorted(
    (a, b) => Number(currentVerdict(a) === "recovered") - Number(currentVerdict(b) === "recovered"),
  );
  const stopping = groupBy(openFirst, (record) =>
    record.stopsController ? [...speakersOf(record), ...reportedWorkloads(record)] : [],
  );
  const byObject = groupBy(openFirst, objectNamesOf);
  const byAwaited = groupBy(openFirst, ({ diagnosis }) => diagnosis?.waitsFor.map(refKey) ?? []);
  for (const outage of outages) yield* serviceLinks(outage, byObject, byAwaited);
  for (const record of idle) yield* idleControllerLinks(record, stopping, byObject, byAwaited);
}
