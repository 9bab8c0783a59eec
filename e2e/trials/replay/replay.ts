import { vi } from "vitest";
import { createClassifier } from "@/lib/causes/classifier";
import type { Connection } from "@/lib/cluster/connection";
import { createReader } from "@/lib/cluster/reader";
import type { Transport } from "@/lib/cluster/transport";
import { WatchCache } from "@/lib/cluster/watch-cache";
import { readCluster } from "@/lib/collector/read-cluster";
import { Verifier } from "@/lib/collector/verifier";
import type { IncidentRecord, Scope, Severity, Status } from "@/lib/model/incident";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import { ClusterIntake } from "@/lib/pipeline/cluster-intake";
import { type RatedIncident, rateIncidents } from "@/lib/queries/rated-incident";
import type { Observation } from "../recording/format";
import { RecordedCluster } from "./recorded-cluster";
import { RecordedTransport } from "./recorded-transport";

// Fake timers do not reach the promises of node:timers.
vi.mock("node:timers/promises", () => ({
  setTimeout: (millis: number, _value: unknown, { signal }: { signal?: AbortSignal } = {}) =>
    new Promise<void>((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", end);
        resolve();
      };
      const timer = setTimeout(end, signal?.aborted ? 0 : millis);
      signal?.addEventListener("abort", end);
    }),
}));

/** Longer than any controller's back-off, so that an incident which only silence keeps open shows what becomes of it. */
const RUN_ON = 20 * MINUTE;
const TICK = SECOND / 2;
const TICKS_BETWEEN_LOOKS = 10;
const RENEWAL = 4 * SECOND;
const SCOPE: Scope = { key: "trial", name: "lab", context: "lab", type: "cluster" };

/** What Retrace said of an incident from this time on. */
export interface Statement {
  at: Millis;
  status: Status;
  severity: Severity;
  record: IncidentRecord;
  /** The cause of the incident that it is folded under. */
  under?: string;
}

/** Each incident's statements, oldest first. */
export type History = Statement[];

/** Collects a recorded cluster in virtual time, as a session does but with no store, and then lets the clock run on. */
export async function replay(recording: Observation[]): Promise<History[]> {
  const [start, end] = [recording[0]?.at ?? 0, recording.at(-1)?.at ?? 0];
  vi.useFakeTimers({ now: start });
  const jitter = vi.spyOn(Math, "random").mockReturnValue(0.5);
  const stop = new AbortController();
  try {
    const cluster = new RecordedCluster();
    for (const seen of recording) {
      if (seen.at === start) cluster.apply(seen);
    }
    const transport = new RecordedTransport(cluster) as unknown as Transport;
    const cache = new WatchCache(transport);
    const reader = { ...createReader(transport, cache), context: SCOPE.context };
    const connection = { transport, cache, reader, target: { context: SCOPE.context } } as Connection;
    const intake = new ClusterIntake({ scope: SCOPE, classifier: createClassifier(), now: () => Date.now() });
    const { ledger } = intake;
    const verifier = new Verifier(reader, ({ id }, diagnosis) => ledger.applyDiagnosis(id, diagnosis));
    const options = { namespaces: [], lookBack: 0, follow: true, signal: stop.signal };
    readCluster(connection, intake, options).catch((error) => stop.abort(error));

    const histories = new Map<string, History>();
    let idleTicks = 0;
    setInterval(() => {
      intake.tick();
      verifier.tick(ledger.records());
      const hasChanged = ledger.takeBatch().incidents.length > 0;
      if (!hasChanged && ++idleTicks % TICKS_BETWEEN_LOOKS !== 0) return;
      // The list remembers what it has worked out from a record, which the ledger goes on changing.
      const records = ledger.records().map((record) => ({ ...record }));
      for (const rated of rateIncidents(records, Date.now())) {
        histories.set(rated.record.id, extended(histories.get(rated.record.id), rated));
      }
    }, TICK);
    for (const seen of recording.filter(({ at }) => at > start)) {
      if (seen.at > Date.now()) await vi.advanceTimersByTimeAsync(seen.at - Date.now());
      cluster.apply(seen);
    }
    setInterval(() => cluster.renewLeases(Date.now()), RENEWAL);
    await vi.advanceTimersByTimeAsync(end + RUN_ON - Date.now());
    stop.signal.throwIfAborted();
    return [...histories.values()];
  } finally {
    stop.abort();
    jitter.mockRestore();
    vi.useRealTimers();
  }
}

function extended(history: History = [], { status, severity, record, root }: RatedIncident): History {
  const statement = { at: Date.now(), status, severity, record, under: root?.cause };
  const latest = history.at(-1);
  if (latest && gistOf(latest) === gistOf(statement)) return history;
  return [...history, { ...statement, record: structuredClone(record) }];
}

function gistOf({ status, severity, record: { title, resources, diagnosis } }: Statement): string {
  return JSON.stringify([status, severity, title, diagnosis?.verdict, resources.map(({ ref, owner }) => [ref, owner])]);
}
