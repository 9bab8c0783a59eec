import { diagnose } from "@/lib/causes/diagnose";
import { connect } from "@/lib/cluster/connection";
import type { Target } from "@/lib/cluster/kubeconfig";
import { whenAborted } from "@/lib/cluster/signals";
import { found } from "@/lib/diagnosis/live/bounded-reader";
import { concerns } from "@/lib/incidents/concerns";
import { Relations } from "@/lib/incidents/relations";
import type { KindRef } from "@/lib/kube/edges/edge";
import type { Batch } from "@/lib/model/batch";
import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import type { IncidentRecord, Scope } from "@/lib/model/incident";
import { describeRef, type Ref } from "@/lib/model/ref";
import { SECOND } from "@/lib/model/time";
import { existsIn } from "@/lib/model/trace-nodes";
import type { Trace } from "@/lib/model/views";
import { ClusterIntake } from "@/lib/pipeline/cluster-intake";
import type { Classifier } from "@/lib/rules/classifier";
import { locate } from "@/lib/trace/locate";
import { traceObject } from "@/lib/trace/trace";
import { entriesFromObject } from "@/lib/witnesses/conditions";
import { isWatchableCustom, isWatchedBuiltIn } from "@/lib/witnesses/kinds";
import { blindSpotsOf } from "./blind-spots";
import { readCluster } from "./read-cluster";

const READ_DEADLINE = 45 * SECOND;
const MAX_DIAGNOSED = 40;

export interface Inspection {
  scope: Scope;
  /** The object, with its kind as the cluster spells it. */
  ref?: Ref;
  /** Null where it may not be read. */
  exists: boolean | null;
  trace?: Trace;
  /** Every incident that was seen; those on the object, and their roots, have been checked. */
  records: IncidentRecord[];
  marks: Batch["marks"];
  /** What could not be read. */
  blindSpots: string[];
}

/** Reads a cluster once, storing nothing, and runs the live checks for one object, or else for the first incidents. */
export async function inspectCluster(
  target: Target,
  options: { classifier: Classifier; lookBack: number; object?: Ref & { kind: string } },
): Promise<Inspection> {
  const connection = connect(target);
  const reading = new AbortController();
  const deadline = setTimeout(() => reading.abort(), READ_DEADLINE);
  try {
    const { name, context } = target;
    const scope: Scope = { key: await connection.identify(), name, context, type: "cluster" };
    const { reader } = connection;
    const ref = options.object && (await locate(reader, options.object, target.namespace));
    const unwatched = ref && (await unwatchedObject(reader, ref));
    const intake = new ClusterIntake({ scope, classifier: options.classifier, now: Date.now, maxEvidence: 0 });
    const namespaces = ref?.namespace ? [ref.namespace] : [];
    await Promise.race([
      readCluster(connection, intake, {
        namespaces,
        lookBack: options.lookBack,
        follow: false,
        signal: reading.signal,
      }),
      whenAborted(reading.signal),
    ]);
    const cutShort = reading.signal.aborted ? ["Reading took too long and was cut short; try a shorter --since."] : [];
    for (const entry of unwatched ? entriesFromObject(unwatched, Date.now()) : []) intake.observe(entry);
    intake.finish();
    const { marks, sources } = intake.ledger.takeBatch();
    reading.abort();

    const { ledger } = intake;
    const checked = new Set<IncidentRecord>();
    const check = async (records: IncidentRecord[]): Promise<void> => {
      const unchecked = records.filter((record) => !checked.has(record)).slice(0, MAX_DIAGNOSED);
      for (const record of unchecked) checked.add(record);
      await Promise.all(
        unchecked.map(async (record) => ledger.applyDiagnosis(record.id, await diagnose(record, reader, Date.now()))),
      );
    };
    // Checks find owners that the text does not name, so every incident of the namespace may turn out to be this object's.
    const near = (record: IncidentRecord): boolean =>
      !ref || record.resources.some((resource) => resource.ref.namespace === ref.namespace);
    await check(ledger.records().filter((record) => ref && concerns(record, ref)));
    await check(ledger.records().filter(near));
    const relations = new Relations(ledger.records());
    await check([...checked].flatMap((record) => relations.of(record).map((relation) => relation.record)));
    ledger.takeBatch();
    const records = ledger.records();
    const trace =
      ref && (await traceObject(ref, { scope, reader, classifier: options.classifier, records, now: Date.now() }));

    const blindSpots = [
      ...refusalIn(trace),
      ...cutShort,
      ...blindSpotsOf(sources.flatMap(([, source]) => source ?? [])),
    ];
    return { scope, ref, exists: existsIn(trace), trace, records, marks, blindSpots };
  } finally {
    clearTimeout(deadline);
    reading.abort();
    connection.close();
  }
}

function refusalIn(trace: Trace | undefined): string[] {
  const { state, ref, message = "Retrace never reads Secrets." } = trace?.root ?? {};
  return ref && state === "unread" ? [`${describeRef(ref)} itself could not be read: ${message}`] : [];
}

/** The object, if no watch follows its kind: nothing else would show that a ConfigMap is stuck in deletion. */
async function unwatchedObject(reader: ClusterReader, ref: KindRef): Promise<KubeObject | undefined> {
  const type = found(await reader.resolve(ref));
  return type && !isWatchedBuiltIn(type) && !isWatchableCustom(type) ? found(await reader.get(ref)) : undefined;
}
