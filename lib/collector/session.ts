import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Connection } from "@/lib/cluster/connection";
import { takePulse } from "@/lib/cluster/pulse";
import type { Scope } from "@/lib/model/incident";
import { MINUTE, type Millis, SECOND } from "@/lib/model/time";
import type { Tracer } from "@/lib/model/tracing";
import { ClusterIntake, inNamespaces } from "@/lib/pipeline/cluster-intake";
import type { LiveView } from "@/lib/pipeline/live-view";
import { createRecorder } from "@/lib/pipeline/recording";
import type { Classifier } from "@/lib/rules/classifier";
import { commitBatch } from "@/lib/storage/commit";
import { readCheckpoint } from "@/lib/storage/incidents";
import { clearInventory } from "@/lib/storage/inventory";
import type { Sql } from "@/lib/storage/schema";
import { triagedAmong } from "@/lib/storage/triage";
import { absenceUntil } from "./absence";
import type { CommandCollector } from "./command-collector";
import { watchHealth } from "./health";
import { readCluster, type Selection } from "./read-cluster";
import { storing } from "./storage-failure";
import { createTracer } from "./tracer";
import { Verifier } from "./verifier";

const TICK = 40;
const EVERY = { urgentCommit: 100, bulkCommit: SECOND, verify: 500, commit: 3 * SECOND, expire: MINUTE };
/** Each commit rewrites every resource that it touches, so in a storm fewer and larger ones cost far less. */
const BULK = { failures: 200, characters: 200_000 };

export interface SessionOptions extends Selection {
  classifier: Classifier;
  /** How long an incident is kept after its last failure. */
  maxAge: number;
  /** A file to write a recording to. */
  recordTo?: string;
  /** A program on this machine, whose output is read beside the cluster's logs, or with no connection alone. */
  command?: CommandCollector;
  onStart(scope: Scope, live: LiveView, tracer?: Tracer): void;
  onCommit(): void;
  /** Why the cluster is not being collected; undefined once it is. */
  onProblem(problem: string | undefined): void;
}

/**
 * Collects one cluster from its stored cursors, until the abort or the first commit that fails. What was not committed
 * is then dropped with the session, and the next one reads it again, so nothing is ever counted twice.
 */
export async function runSession(
  connection: Connection | undefined,
  scope: Scope,
  sql: Sql,
  options: SessionOptions & { liveSince: Millis },
  stop: AbortSignal,
): Promise<void> {
  const { classifier, namespaces, recordTo, liveSince, command } = options;
  const server = connection?.target.server;
  const otherKey = scope.key === server ? undefined : server;
  const onFailure = command?.noteFailure.bind(command);
  const intake = new ClusterIntake(
    { scope, classifier, now: Date.now, liveSince, otherKey, onFailure, accepts: inNamespaces(namespaces) },
    await storing(readCheckpoint(sql, scope.key)),
  );
  const { ledger } = intake;
  const recorder = recordTo ? createRecorder(intake, (line) => appendFileSync(recordTo, line)) : undefined;
  const verifier =
    connection &&
    new Verifier(connection.reader, (record, checked) => {
      const diagnosis = command?.judge(record, checked) ?? checked;
      recorder?.diagnosed(record, diagnosis);
      ledger.applyDiagnosis(record.id, diagnosis);
    });
  const commit = async (): Promise<void> => {
    await storing(commitBatch(sql, scope, ledger.takeBatch(), Date.now()));
    options.onCommit();
  };
  const expire = async (now: Millis): Promise<void> => {
    const cutoff = now - options.maxAge;
    ledger.expire(cutoff, await storing(triagedAmong(sql, ledger.olderThan(cutoff), now)));
  };

  const absence = await storing(absenceUntil(Date.now(), sql, scope.key));
  if (absence) intake.mark(absence);
  await storing(clearInventory(sql, scope.key));
  command?.join(intake, connection !== undefined);
  await commit();
  const tracer =
    connection &&
    createTracer({
      scope,
      reader: connection.reader,
      classifier,
      namespaces,
      records: () => ledger.records(),
    });
  options.onStart(scope, intake.live, tracer);

  const ended = new AbortController();
  const { signal } = ended;
  if (connection) {
    const health = { name: scope.name, reader: connection.reader, namespaces, outage: () => intake.outage() };
    Promise.all([
      readCluster(connection, recorder?.intake ?? intake, { ...options, follow: true, signal }),
      takePulse(connection, intake, signal),
      watchHealth(health, options.onProblem, signal),
    ]).catch((error) => ended.abort(error));
  }
  const isDue = createMetronome();
  try {
    while (!stop.aborted) {
      await sleep(TICK);
      signal.throwIfAborted();
      intake.tick();
      command?.tick();
      if (isDue("verify")) verifier?.tick(ledger.records());
      if (isDue("expire")) await expire(Date.now());
      const pace = ledger.exceeds(BULK) ? "bulkCommit" : "urgentCommit";
      if (command?.wantsCommit) await commit().then(() => (command.wantsCommit = false));
      else if ((ledger.urgent && isDue(pace)) || isDue("commit")) await commit();
    }
    await commit();
  } finally {
    ended.abort();
  }
}

function createMetronome(): (task: keyof typeof EVERY) => boolean {
  const lastRun = new Map<string, number>();
  return (task) => {
    const now = performance.now();
    if (now - (lastRun.get(task) ?? Number.NEGATIVE_INFINITY) < EVERY[task]) return false;
    lastRun.set(task, now);
    return true;
  };
}
