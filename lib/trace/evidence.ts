/** The incident that explains an object, whether or not one has been opened yet. */

import { diagnose } from "@/lib/causes/diagnose";
import { seenIn } from "@/lib/diagnosis/live/bounded-reader";
import { silentProblemsOf } from "@/lib/diagnosis/silent";
import { fold } from "@/lib/incidents/fold";
import { isNoise } from "@/lib/incidents/severity";
import { statusOf } from "@/lib/incidents/status";
import { textAt } from "@/lib/kube/fields";
import { type ClusterReader, type KubeObject, refOf } from "@/lib/model/cluster";
import { isCommand } from "@/lib/model/command";
import type { Entry } from "@/lib/model/entry";
import type { IncidentRecord, Scope } from "@/lib/model/incident";
import { isOpenStatus } from "@/lib/model/rating";
import { type Ref, sameObject } from "@/lib/model/ref";
import type { Millis } from "@/lib/model/time";
import { Ledger } from "@/lib/pipeline/ledger";
import type { Classifier } from "@/lib/rules/classifier";
import { statusProblemsOf } from "@/lib/witnesses/conditions";
import { entryFromEvent } from "@/lib/witnesses/events";

const MOST_CHECKED = 3;

export interface Witnesses {
  scope: Scope;
  reader: ClusterReader;
  classifier: Classifier;
  /** The incidents that are known already. Only these can tell of what a log said. */
  records: readonly IncidentRecord[];
  now: Millis;
}

export function isRaisedAndOpen(record: IncidentRecord, now: Millis): boolean {
  return !isNoise(record) && isOpenStatus(statusOf(record, now));
}

export function failsIn({ resources, diagnosis }: IncidentRecord, object: Ref): boolean {
  const isOver = (key: number): boolean =>
    diagnosis?.resources.some((one) => one.key === key && (one.state === "converged" || one.state === "gone")) ?? false;
  return resources.some(({ ref, key }) => sameObject(ref, object) && !isOver(key));
}

/** Its controller runs on this machine, whatever became of the one in the cluster. */
export function isTriedByCommand(object: Ref, { records, now }: Witnesses): boolean {
  return records.some(
    (record) => record.origins.some(isCommand) && failsIn(record, object) && isRaisedAndOpen(record, now),
  );
}

async function eventsOn(
  { kind, metadata: { namespace, name, uid } }: KubeObject,
  reader: ClusterReader,
): Promise<Entry[]> {
  const fieldSelector = `involvedObject.kind=${kind},involvedObject.name=${name}`;
  const events = seenIn(
    await reader.list({ group: "", kind: "Event" }, { namespace: namespace ?? "default", fieldSelector }),
  );
  return events
    .filter(
      (event) => (textAt(event, "involvedObject.uid") ?? uid) === uid && textAt(event, "involvedObject.name") === name,
    )
    .flatMap((event) => entryFromEvent(event) ?? []);
}

/** What the rules know comes first, then what the cluster proves, then a root before its symptoms, then the latest. */
function bestFirst(records: IncidentRecord[]): IncidentRecord[] {
  const folding = fold(records);
  const weight = (record: IncidentRecord): number =>
    4 * Number(record.cause !== "unknown") +
    2 * Number(record.diagnosis?.verdict === "present") +
    Number(folding.rootOf(record) === undefined);
  return records.toSorted((a, b) => weight(b) - weight(a) || (b.lastSeen ?? 0) - (a.lastSeen ?? 0));
}

/** Checks some failures as the collector would, in books that are then thrown away. What is over is left out. */
export async function checked(
  entries: Entry[],
  { scope, classifier, reader, now }: Witnesses,
): Promise<IncidentRecord[]> {
  const ledger = new Ledger({ scope, classifier, now: () => now, maxEvidence: 0 });
  for (const entry of entries) ledger.add(entry);
  ledger.settle();
  const records = bestFirst(ledger.records().filter(({ disposition }) => disposition !== "harmless")).slice(
    0,
    MOST_CHECKED,
  );
  await Promise.all(
    records.map(async (record) => ledger.applyDiagnosis(record.id, await diagnose(record, reader, now))),
  );
  return bestFirst(records.filter(({ diagnosis }) => diagnosis?.verdict !== "recovered"));
}

/** The failures of an object, best first. Someone is asking, so a problem need not outlast its grace period. */
export async function failuresOf(object: KubeObject, witnesses: Witnesses): Promise<IncidentRecord[]> {
  const { records, reader, now } = witnesses;
  const open = records.filter((record) => failsIn(record, refOf(object)) && isRaisedAndOpen(record, now));
  const known = isTriedByCommand(refOf(object), witnesses)
    ? open.filter(({ cause }) => cause !== "not-reconciled")
    : open;
  if (known.some(({ cause }) => cause !== "unknown")) return bestFirst(known);
  const [events, silences] = await Promise.all([eventsOn(object, reader), silentProblemsOf(object, reader, now)]);
  const fresh = await checked(
    [
      ...events,
      ...[...statusProblemsOf(object), ...silences].map(({ entry, since }) => ({ ...entry, time: since ?? now })),
    ],
    witnesses,
  );
  return bestFirst([...known, ...fresh]);
}
