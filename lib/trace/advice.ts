import { fixesFor } from "@/lib/causes/diagnose";
import { caution, type Draft, look } from "@/lib/diagnosis/advice/draft";
import { describe, onObject } from "@/lib/diagnosis/advice/kubectl";
import { guardedFor, writeFix } from "@/lib/diagnosis/fixes";
import { managerOf } from "@/lib/ecosystems";
import { statusOf } from "@/lib/incidents/status";
import { at } from "@/lib/kube/fields";
import type { Fix } from "@/lib/model/diagnosis";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import { describeRef, sameObject } from "@/lib/model/ref";
import { type Blockage, cycleOf, hidesItsCause, pathOf } from "./blocker";
import type { Witnesses } from "./evidence";
import type { Vertex } from "./graph";

/** Where no failure has been reported, all that is honest is mostly to say where to look. */
function withoutIncident(blocker: Vertex): Draft {
  const { ref, readiness, object } = blocker;
  if (readiness.ownFix) return readiness.ownFix;
  const name = describeRef(ref);
  const lookAt = (title: string, detail: string): Draft => look({ title, detail, commands: [describe(ref)] });
  if (!object || readiness.state === "missing")
    return look({
      title: `Apply ${name}, or check its name and namespace`,
      detail: "The cluster has no such object.",
    });
  if (ref.kind === "Deployment" && at(object, "spec.paused") === true) {
    return caution({
      title: `Resume the rollout of ${name}`,
      detail: "Make sure that nobody paused it on purpose: its pods will be replaced.",
      commands: [onObject(["rollout", "resume"], ref, [])],
      managedBy: managerOf(object)?.description,
    });
  }
  if (hidesItsCause(blocker))
    return lookAt(
      `Look at what ${name} waits for`,
      "The cause may lie in what could not be read, which the trace names.",
    );
  if (readiness.state === "suspended")
    return lookAt(
      `Check that ${name} is meant to be idle`,
      "Its spec asks for that, so nothing will change by itself.",
    );
  if (readiness.state === "failing")
    return lookAt(`Look at ${name}`, "Neither its status nor its events give an error that Retrace knows.");
  return lookAt(`Wait for ${name}`, "Nothing has failed so far. If that lasts, its events are the place to look.");
}

function breakCycle({ ref }: Vertex, waitsOn: Vertex): Draft {
  return look({
    title: `Stop ${describeRef(ref)} from waiting for ${describeRef(waitsOn.ref)}`,
    detail:
      "They wait for each other, so neither can ever start. Remove one of the dependencies on the way, in its source.",
    commands: [describe(ref)],
  });
}

/** An incident's commands are for its first object, which should be the one that was asked about. */
function startingAt(path: Vertex[], record: IncidentRecord): IncidentRecord {
  const isOnPath = ({ ref }: ResourceRecord): number => Number(path.some((vertex) => sameObject(vertex.ref, ref)));
  return { ...record, resources: record.resources.toSorted((a, b) => isOnPath(b) - isOnPath(a)) };
}

/** `behind` has the incidents of the pending deletes on the way. */
export function fixesOf(
  root: Vertex,
  blockage: Blockage,
  { record, behind }: { record?: IncidentRecord; behind: IncidentRecord[] },
  { scope: { context }, now }: Witnesses,
): Fix[] {
  const cycle = cycleOf(blockage);
  if (cycle || !record) {
    const draft = cycle ? breakCycle(blockage.blocker, cycle) : withoutIncident(blockage.blocker);
    return behind.reduce(guardedFor, [draft]).map((one) => writeFix(one, context));
  }
  const status = statusOf(record, now) === "waiting" ? "waiting" : "failing";
  return fixesFor(startingAt(pathOf(root, blockage), record), { context, status, severity: "warning", behind });
}
