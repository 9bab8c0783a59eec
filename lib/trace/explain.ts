import { fixesFor } from "@/lib/causes/diagnose";
import { describe } from "@/lib/diagnosis/advice/kubectl";
import { render } from "@/lib/diagnosis/advice/shell";
import { statusOf } from "@/lib/incidents/status";
import type { Fix } from "@/lib/model/diagnosis";
import type { Entry } from "@/lib/model/entry";
import type { IncidentRecord } from "@/lib/model/incident";
import { describeRef, sameObject } from "@/lib/model/ref";
import type { Blockage } from "./blocker";
import { checked, failuresOf, isCulpritOf, type Witnesses } from "./evidence";
import type { Vertex } from "./graph";

/** The failure that an object would report if its controller said what it waits for. */
function waitingEntry(waiter: Vertex, { ref, readiness }: Vertex, { now }: Witnesses): Entry {
  const { group, kind, namespace, name } = ref;
  const message = `${describeRef(ref)} ${readiness.summary}`;
  return {
    witness: "condition",
    format: "condition",
    time: now,
    level: "error",
    message,
    raw: message,
    fields: {},
    object: waiter.ref,
    presumed: {
      cause: "dependency-missing",
      culprit: { type: kind, ...(namespace && { namespace }), name },
      facts: { variant: readiness.state === "missing" ? "absent" : "not-ready", targetName: name, targetGroup: group },
      stopsController: false,
    },
  };
}

/**
 * The incident whose fix ends a blockage. A blocker that is absent or switched off has no failure of its own, so its
 * incident is that of whatever waits for it. Fixes come from incidents alone, since those guard pending deletes.
 */
export async function incidentBehind(
  root: Vertex,
  { links, blocker }: Blockage,
  witnesses: Witnesses,
): Promise<IncidentRecord | undefined> {
  const { object, readiness, ref } = blocker;
  const [own] = object && !readiness.intended ? await failuresOf(object, witnesses) : [];
  if (own && own.cause !== "unknown") return own;

  const waiters = [root, ...links.map(({ to }) => to)].slice(0, -1).reverse();
  const isPassive = !object || readiness.intended;
  const pointsAtBlocker = (record: IncidentRecord): boolean =>
    isCulpritOf(record, ref) || (record.diagnosis?.waitsFor.some((other) => sameObject(other, ref)) ?? false);
  for (const waiter of waiters.slice(0, isPassive ? 2 : 1)) {
    const failures = waiter.object ? await failuresOf(waiter.object, witnesses) : [];
    // A Job says why it gave up on a pod, which has nothing to say once it has ended.
    const found = failures.find((record) =>
      isPassive ? pointsAtBlocker(record) : !own && readiness.state === "failing" && record.cause !== "unknown",
    );
    if (found) return found;
  }
  const [waiter] = waiters;
  return isPassive && waiter ? (await checked([waitingEntry(waiter, blocker, witnesses)], witnesses))[0] : own;
}

/** Where no failure has been reported, all that is honest is to say where to look. */
function withoutIncident({ blocker: { ref, readiness, object } }: Blockage): Pick<Fix, "title" | "detail"> {
  const name = describeRef(ref);
  if (!object)
    return { title: `Apply ${name}, or check its name and namespace`, detail: "The cluster has no such object." };
  if (readiness.intended)
    return {
      title: `See why ${name} ${readiness.summary}`,
      detail: "Its spec asks for that, so nothing will change by itself.",
    };
  if (readiness.state === "failing")
    return { title: `Look at ${name}`, detail: "Neither its status nor its events give an error that Retrace knows." };
  return {
    title: `Wait for ${name}`,
    detail: "Nothing has failed so far. If that lasts, its events are the place to look.",
  };
}

function cycleAdvice({ blocker, waitsOn = blocker }: Blockage): Pick<Fix, "title" | "detail"> {
  return {
    title: `Stop ${describeRef(blocker.ref)} from waiting for ${describeRef(waitsOn.ref)}`,
    detail:
      "They wait for each other, so neither can ever start. Remove one of the dependencies on the way, in its source.",
  };
}

export function fixesOf(
  blockage: Blockage,
  record: IncidentRecord | undefined,
  { scope: { context }, now }: Witnesses,
): Fix[] {
  const isCycle = blockage.waitsOn !== undefined && !blockage.blocker.readiness.intended;
  if (record && !isCycle) {
    const status = statusOf(record, now) === "waiting" ? "waiting" : "failing";
    return fixesFor(record, { context, status, severity: "warning" });
  }
  const command = blockage.blocker.object && describe(blockage.blocker.ref);
  const commands = [command && render([command], context)].filter((line) => line !== undefined);
  return [
    { ...(isCycle ? cycleAdvice(blockage) : withoutIncident(blockage)), risk: "safe", audience: "operator", commands },
  ];
}
