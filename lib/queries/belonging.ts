/** Which namespaces, controllers and objects each of an incident's failures belongs to. */
import { concerns, isCulpritOf, isLoggedBy } from "@/lib/incidents/concerns";
import { controllerKey } from "@/lib/incidents/fingerprint";
import type { Share } from "@/lib/incidents/shares";
import { reportedWorkloads } from "@/lib/incidents/symptoms/stopped-process";
import { affects } from "@/lib/incidents/victims";
import { groupBy } from "@/lib/model/group-by";
import type { IncidentRecord, ResourceRecord } from "@/lib/model/incident";
import { qualifiedName, type Ref } from "@/lib/model/ref";
import { allShares } from "./count";
import { perRecord, type RatedIncident } from "./rated-incident";

/** For each value, such as a namespace, the shares that belong to it. */
type Split = ReadonlyMap<string, Share[]>;

/**
 * A value that the incident has and no share does, such as a symptom's namespace, gets all of its failures: a root stands
 * in for its symptoms, so it is found wherever they would be.
 */
function splitBy(
  ofRecord: (record: IncidentRecord) => string[],
  ofShare: (share: Share, record: IncidentRecord) => string[],
): (rated: RatedIncident) => Split {
  const withWhole = (split: Split, record: IncidentRecord, values: string[]): Split =>
    new Map([...values.map((value) => [value, allShares(record)] as const), ...split]);
  const own = perRecord((record) =>
    withWhole(
      groupBy(allShares(record), (share) => ofShare(share, record)),
      record,
      ofRecord(record),
    ),
  );
  return ({ record, symptoms }) =>
    symptoms.length === 0 ? own(record) : withWhole(own(record), record, symptoms.flatMap(ofRecord));
}

const namespacesOf = perRecord(({ resources, culprit, permissions }) => {
  const affected = [...resources.map(({ ref }) => ref), ...permissions].flatMap(({ namespace }) => namespace ?? []);
  // A culprit such as a service account often lives far from the damage, so it counts only when nothing else does.
  return [...new Set(affected.length === 0 && culprit?.namespace ? [culprit.namespace] : affected)];
});

function namespacesOfShare({ resource }: Share, record: IncidentRecord): string[] {
  if (resource?.ref.namespace) return [resource.ref.namespace];
  return namespacesOf(record).length === 1 ? namespacesOf(record) : [];
}

const workloadNamesOf = perRecord(({ origins }) => [...new Set(origins.flatMap(({ workload }) => workload ?? []))]);

/** Those of the names that reported the share's resource. Where none is known to have, any of them may have. */
function reportersAmong(names: string[], { resource }: Share): string[] {
  if (names.length < 2) return names;
  const keys = resource?.reporters?.map(controllerKey) ?? [];
  const known = names.filter((name) => keys.includes(controllerKey(name)));
  return known.length > 0 ? known : names;
}

/** By what they call themselves, or else by their workloads. */
export function controllersOfShare(share: Share, record: IncidentRecord): string[] {
  return reportersAmong(record.controllers.length > 0 ? record.controllers : workloadNamesOf(record), share);
}

function workloadsAmong({ origins }: IncidentRecord, names: string[]): string[] {
  return origins.flatMap(({ namespace, workload: name }) =>
    name && names.includes(name) ? [qualifiedName({ namespace, name })] : [],
  );
}

const RUNS_CONTROLLERS = new Set(["Deployment", "StatefulSet", "DaemonSet"]);

/** The workload that a failing resource is, or is a part of. */
function failingWorkloads(resource: ResourceRecord | undefined): string[] {
  const top = resource?.owner ?? resource?.ref;
  return top && RUNS_CONTROLLERS.has(top.kind ?? "") ? [qualifiedName(top)] : [];
}

export const SPLITS = {
  namespace: splitBy(namespacesOf, namespacesOfShare),
  /** Both what a controller calls itself and the name of the workload that runs it. */
  controller: splitBy(
    (record) => [...record.controllers, ...workloadNamesOf(record)],
    (share, record) => [record.controllers, workloadNamesOf(record)].flatMap((names) => reportersAmong(names, share)),
  ),
  /** As `namespace/name`: the workload that logged it, or whose pods are failing. */
  workload: splitBy(
    (record) => [
      ...workloadsAmong(record, workloadNamesOf(record)),
      ...reportedWorkloads(record),
      ...record.resources.flatMap(failingWorkloads),
    ],
    (share, record) => [
      ...new Set([
        ...workloadsAmong(record, reportersAmong(workloadNamesOf(record), share)),
        ...reportedWorkloads(record),
        ...failingWorkloads(share.resource),
      ]),
    ],
  ),
};

/** The failures of an object and of what it owns; all of them for a culprit, or for what a symptom holds back. */
export function sharesOn({ record, symptoms }: RatedIncident, object: Ref): Share[] {
  const shares = allShares(record);
  if (isCulpritOf(record, object)) return shares;
  const own = shares.filter(({ resource }) =>
    resource ? affects({ resources: [resource] }, object) : isLoggedBy(record, object),
  );
  return own.length === 0 && symptoms.some((symptom) => concerns(symptom, object)) ? shares : own;
}
