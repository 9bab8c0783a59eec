import { titleOf } from "@/lib/causes/title";
import { addActivity } from "@/lib/incidents/activity";
import { controllerKey } from "@/lib/incidents/fingerprint";
import type { Diagnosis } from "@/lib/model/diagnosis";
import type { Origin } from "@/lib/model/entry";
import type { Permission } from "@/lib/model/finding";
import type { Activity, IncidentRecord, ResourceRecord, Tally } from "@/lib/model/incident";
import { isRecord, type JsonObject } from "@/lib/model/json";
import type { Ref } from "@/lib/model/ref";
import { toRfc3339 } from "@/lib/model/time";
import { deniedPermissions, unheldPermissions } from "@/lib/rules/facts/permissions";

const MAX_SPANS = 240;
const NO_TEXT = "The error was reported on an object that you may not read.";

export interface Visible {
  resources: ResourceRecord[];
  origins: Origin[];
  /** Every resource is visible, and so are the failures that name none. */
  allFailures: boolean;
  checks: boolean;
  /** The line that the checks took from a container's log. */
  lastLine: boolean;
}

export function rebuild(record: IncidentRecord, visible: Visible): IncidentRecord {
  const { resources, origins, allFailures } = visible;
  const diagnosis = record.diagnosis && visiblePart(record.diagnosis, visible);
  const untitled = { ...(allFailures ? record : fromResources(record, resources)), origins, diagnosis };
  return { ...untitled, title: titleOf(untitled) };
}

function visiblePart(diagnosis: Diagnosis, { checks, lastLine, resources }: Visible): Diagnosis {
  if (!checks) return verdictOnly(diagnosis, resources);
  return lastLine ? diagnosis : { ...diagnosis, lastLine: undefined, hidesLastLine: true };
}

/**
 * Names each field that it keeps, so that one added to the record later is hidden until someone decides otherwise.
 * The cause, the culprit and so the fingerprint are common to all of an incident's failures, the visible ones included.
 */
function fromResources(record: IncidentRecord, resources: ResourceRecord[]): Omit<IncidentRecord, "title"> {
  const { id, fingerprint, scope, cause, culprit, disposition, persistent, stopsController, asOf, storedAt } = record;
  const latest = resources.toSorted((a, b) => (b.lastSeen ?? 0) - (a.lastSeen ?? 0)).find(({ summary }) => summary);
  const { summary = NO_TEXT, facts = {} } = latest ?? {};
  const times = resources.flatMap(({ firstSeen, lastSeen }) => [firstSeen, lastSeen]).filter((time) => time !== null);
  const [firstSeen, lastSeen] = times.length > 0 ? [Math.min(...times), Math.max(...times)] : [null, null];
  const kinds = new Set(resources.map(({ ref }) => ref.kind?.toLowerCase()));
  const { regressedAt = 0, teamAdvice, controllers } = record;
  return {
    ...{ id, fingerprint, scope, cause, culprit, disposition, persistent, stopsController, asOf, storedAt },
    ...{ formerIds: record.formerIds, resources, summary, facts, firstSeen, lastSeen, teamAdvice },
    setAside: record.setAside,
    partial: true,
    chain: [summary],
    template: culprit ? summary : record.template,
    permissions: deniedTo(resources, record.permissions),
    controllers: controllers.filter((name) => controllers.length === 1 || kinds.has(controllerKey(name))),
    origins: [],
    count: resources.reduce((sum, { count }) => sum + count, 0),
    tally: totalTally(resources),
    streak: { since: null, count: 0 },
    activity: totalActivity(resources),
    regressedAt: regressedAt > (firstSeen ?? 0) && regressedAt <= (lastSeen ?? 0) ? regressedAt : undefined,
  };
}

/** The record does not say which resource ran into which denial, so only those in a visible one's own text are kept. */
function deniedTo(resources: ResourceRecord[], permissions: Permission[]): Permission[] {
  if (permissions.length === 0) return [];
  const keyOf = ({ verb, group, resource, namespace }: Permission): string =>
    [verb, group, resource, namespace].join(" ");
  const named = resources.flatMap(({ summary }) => [...deniedPermissions(summary), ...unheldPermissions(summary)]);
  const keys = new Set(named.map(keyOf));
  return permissions.filter((permission) => keys.has(keyOf(permission)));
}

function totalTally(resources: ResourceRecord[]): Tally {
  const total: Tally = {};
  for (const [voice, count] of resources.flatMap(({ tally }) => Object.entries(tally))) {
    total[voice] = (total[voice] ?? 0) + count;
  }
  return total;
}

function totalActivity(resources: ResourceRecord[]): Activity {
  const total: Activity = [];
  const spans = resources.flatMap(({ activity }) => activity).sort(([a], [b]) => a - b);
  for (const span of spans) addActivity(total, span, MAX_SPANS);
  return total;
}

/** Keeps the status, and what the checks noted of the visible objects themselves, which fixes need in order to be safe. */
function verdictOnly(diagnosis: Diagnosis, resources: ResourceRecord[]): Diagnosis {
  const { at, verdict, nextRetryAt, proof } = diagnosis;
  const keys = new Set(resources.map(({ key }) => key));
  const namespaces = new Set(resources.map(({ ref }) => ref.namespace));
  const isNear = ({ namespace }: Ref): boolean => namespace !== undefined && namespaces.has(namespace);
  const notes = Object.entries(isRecord(proof.notes) ? proof.notes : {}).filter(([key]) => keys.has(Number(key)));
  const detail = "They read objects that you may not read, so only their verdict is shown, as the incident's status.";
  return {
    ...{ at, verdict, nextRetryAt },
    checks: [{ title: "The live checks are hidden", result: "unknown", detail, at: toRfc3339(at) }],
    proof: {
      notes: Object.fromEntries(notes),
      ...(proof.heldUp !== undefined && { holdsUpHidden: true }),
    } as JsonObject,
    resources: diagnosis.resources.filter(({ key }) => keys.has(key)),
    waitsFor: diagnosis.waitsFor.filter(isNear),
    provides: diagnosis.provides.filter(isNear),
    read: [],
  };
}
