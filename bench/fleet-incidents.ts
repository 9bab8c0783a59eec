import { createClassifier } from "../lib/causes/classifier";
import { incidentId } from "../lib/incidents/fingerprint";
import type { Batch } from "../lib/model/batch";
import type { Scope } from "../lib/model/incident";
import { DAY, MINUTE, type Millis } from "../lib/model/time";
import { parseLine } from "../lib/parsing/parse-line";
import { Ledger } from "../lib/pipeline/ledger";

export const KINDS = ["Widget", "Gadget", "Bucket", "Database", "Route"];
export const INCIDENTS_PER_CLUSTER = 1000;
const ATTEMPTS = 10;

/** One attempt of one of a cluster's incidents, which has three objects in one of 40 namespaces. */
export function failureLine(incident: number, attempt: number, time: Millis): string {
  const [kind = "", namespace] = [KINDS[incident % KINDS.length], `team-${incident % 40}`];
  const errors = [
    `reading settings: ConfigMap "settings-${incident}" not found`,
    `reading credentials: Secret "login-${incident}" not found`,
    `pods is forbidden: User "system:serviceaccount:${namespace}:app-${incident}" cannot create resource "pods" in API group "" in the namespace "${namespace}"`,
  ];
  return JSON.stringify({
    ...{ level: "error", ts: new Date(time).toISOString(), msg: "Reconciler error" },
    ...{ controller: kind.toLowerCase(), controllerGroup: "example.io", controllerKind: kind },
    ...{ namespace, name: `app-${incident}-${attempt % 3}`, reconcileID: `${incident}-${attempt}` },
    error: errors[incident % errors.length],
  });
}

/** Twelve days of one cluster, and the function that gives another cluster the same. */
export function clusterHistory(): (scope: Scope) => Batch {
  let now = 0;
  const scope: Scope = { key: "", name: "", type: "cluster" };
  const ledger = new Ledger({ scope, classifier: createClassifier(), now: () => now, maxEvidence: 1 });
  for (let incident = 0; incident < INCIDENTS_PER_CLUSTER; incident += 1) {
    const origin = { namespace: "operators", workload: `operator-${incident % KINDS.length}` };
    now = Math.round(Date.now() - (12 * DAY * (incident + 2)) / INCIDENTS_PER_CLUSTER);
    for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
      now += 2 * MINUTE;
      ledger.add({ ...parseLine(failureLine(incident, attempt, now)), origin });
    }
  }
  const batch = ledger.takeBatch();
  return ({ key }) => {
    const ids = new Map(batch.incidents.map(({ record }) => [record.id, incidentId(key, record.fingerprint)]));
    return {
      ...batch,
      aliases: [],
      marks: [],
      incidents: batch.incidents.map(({ record, changedResources }) => ({
        record: { ...record, id: ids.get(record.id) as string, scope: key },
        changedResources,
      })),
      failures: batch.failures.map((failure) => ({ ...failure, incidentId: ids.get(failure.incidentId) as string })),
    };
  };
}
