import { fixesFor } from "@/lib/causes/diagnose";
import { caution, type Draft, look } from "@/lib/diagnosis/advice/draft";
import { describe, onObject } from "@/lib/diagnosis/advice/kubectl";
import { writeFix } from "@/lib/diagnosis/fixes";
import { managerOf } from "@/lib/ecosystems";
import { statusOf } from "@/lib/incidents/status";
import { at } from "@/lib/kube/fields";
import type { Fix } from "@/lib/model/diagnosis";
import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef } from "@/lib/model/ref";
import { type Blockage, cycleOf } from "./blocker";
import type { Witnesses } from "./evidence";
import type { Vertex } from "./graph";

/** Where no failure has been reported, all that is honest is mostly to say where to look. */
function withoutIncident({ ref, readiness, object }: Vertex): Draft {
  const name = describeRef(ref);
  const lookAt = (title: string, detail: string): Draft => look({ title, detail, commands: [object && describe(ref)] });
  if (!object) return lookAt(`Apply ${name}, or check its name and namespace`, "The cluster has no such object.");
  if (ref.kind === "Deployment" && at(object, "spec.paused") === true) {
    return caution({
      title: `Resume the rollout of ${name}`,
      detail: "Make sure that nobody paused it on purpose: its pods will be replaced.",
      commands: [onObject(["rollout", "resume"], ref, [])],
      managedBy: managerOf(object)?.description,
    });
  }
  if (readiness.state === "suspended")
    return lookAt(`See why ${name} ${readiness.summary}`, "Its spec asks for that, so nothing will change by itself.");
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

export function fixesOf(
  blockage: Blockage,
  record: IncidentRecord | undefined,
  { scope: { context }, now }: Witnesses,
): Fix[] {
  const cycle = cycleOf(blockage);
  if (cycle) return [writeFix(breakCycle(blockage.blocker, cycle), context)];
  if (!record) return [writeFix(withoutIncident(blockage.blocker), context)];
  const status = statusOf(record, now) === "waiting" ? "waiting" : "failing";
  return fixesFor(record, { context, status, severity: "warning" });
}
