/** The entry of the collector's thread, which does all the writing that no person asked for. */
import { setMaxListeners } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { gunzipSync } from "node:zlib";
import { createClassifier } from "@/lib/causes/classifier";
import { Variants } from "@/lib/ci/variants";
import type { CollectOptions } from "@/lib/collector/collect";
import { CommandCollector } from "@/lib/collector/command-collector";
import { keepBounded } from "@/lib/collector/housekeeping";
import type { Selection } from "@/lib/collector/read-cluster";
import type { Batch } from "@/lib/model/batch";
import type { LiveLines } from "@/lib/model/views";
import { RECORDING_SCOPE } from "@/lib/pipeline/recording";
import { commitBatch } from "@/lib/storage/commit";
import { removeScope } from "@/lib/storage/inventory";
import { explained, openDatabase } from "@/lib/storage/open";
import { withClaim } from "@/lib/storage/with-claim";
import { type ClusterQuestions, questionsOf, shareClusters } from "./cluster-questions";
import type { CollectorCalls, CollectorEvents, CollectorSetup } from "./collector-protocol";
import type { ClusterConfig } from "./config";
import { PACKAGE_ROOT } from "./package-root";
import { connectThread } from "./thread-rpc";

const { location, clusters, command, collectOnly, retention, teamRules } = workerData as CollectorSetup;
const database = await openDatabase(location);
const stopping = new AbortController();
setMaxListeners(0, stopping.signal);
const classifier = createClassifier(teamRules);
const collecting = new Set<string>();
const collected = new Map<string, ClusterQuestions>();
const askCluster = shareClusters(database, collected);

function reporting(part: string): (problem: string | undefined) => void {
  return (problem) => void server.problem(part, problem);
}

function optionsFor(part: string): Omit<CollectOptions, keyof Selection> {
  return {
    classifier,
    collecting,
    maxAge: retention.maxAge,
    recordTo: process.env.RETRACE_RECORD,
    onProblem: reporting(part),
    onUnreached: (context) => void server.unreached(part, context),
    onCommit: () => void server.committed(),
    onEnd: ({ key }) => collected.delete(key),
    onStart({ key, name, context }, live, tracer) {
      collected.set(key, questionsOf(live, tracer));
      if (!command || context) void server.notice(`Collecting from ${name}.`);
    },
  };
}

async function collectAll(config: ClusterConfig): Promise<void> {
  const { loadTargets } = await import("@/lib/cluster/kubeconfig");
  const { collect } = await import("@/lib/collector/collect");
  const { targets, problem } = loadTargets(config);
  reporting("kubeconfig")(problem);
  await Promise.all(
    targets.map((target) =>
      collect(
        { ...target, name: config.clusterName ?? target.name },
        database,
        { ...config, ...optionsFor(`cluster ${target.name}`) },
        stopping.signal,
      ),
    ),
  );
}

async function replayDemo(): Promise<Batch> {
  const { playDemo } = await import("@/lib/collector/demo");
  const recording = gunzipSync(await readFile(join(PACKAGE_ROOT, "public/demo.ndjson.gz"))).toString();
  const { batch, live, tracer } = playDemo(recording);
  collected.set(RECORDING_SCOPE.key, questionsOf(live, tracer));
  return batch;
}

/** The demo's lines and objects are played back on demand, so that they are there after a restart too. */
async function replayIfDemo(scope: string): Promise<void> {
  if (scope === RECORDING_SCOPE.key && !collected.has(scope)) await replayDemo();
}

async function readLines(
  scope: string,
  after: number | undefined,
  ask: () => Promise<LiveLines | undefined>,
): Promise<LiveLines> {
  await replayIfDemo(scope);
  const unavailable =
    "Live lines are kept only in the memory of a cluster's collector, and none is answering just now.";
  return (await ask()) ?? { lines: [], next: after ?? 0, skipped: false, unavailable };
}

const variants = new Variants();
const commandCollector = command && new CommandCollector(command.run, variants.note);

async function collectWithCommand(command: CommandCollector): Promise<void> {
  const { collectCommand } = await import("@/lib/collector/collect-command");
  const onAlone = (reason: string): void =>
    reporting("kubeconfig")(`Reading the output alone, with no cluster to check it against. ${reason}`);
  const options = { namespaces: [], lookBack: 0, ...clusters, ...optionsFor("command"), command, onAlone };
  await collectCommand(clusters, database, options, stopping.signal);
}

const calls: CollectorCalls = {
  readLogs: (scope, namespace, workload, after) =>
    readLines(scope, after, () => askCluster(scope, "readLogs", namespace, workload, after)),
  readEvents: (scope, after) => readLines(scope, after, () => askCluster(scope, "readEvents", after)),
  readAttempts: (scope, wanted) => replayIfDemo(scope).then(() => askCluster(scope, "readAttempts", wanted)),
  trace: (scope, ...question) => replayIfDemo(scope).then(() => askCluster(scope, "trace", ...question)),
  findObjects: (scope, wanted) => replayIfDemo(scope).then(() => askCluster(scope, "findObjects", wanted)),
  async loadDemo() {
    const { key, name } = RECORDING_SCOPE;
    const batch = await replayDemo();
    const storing = withClaim(database, key, async (sql) => {
      await removeScope(sql, key, Date.now());
      await commitBatch(sql, RECORDING_SCOPE, batch, Date.now());
    });
    await explained(database, storing);
    return { key, name };
  },
  readOutput: async (output) => commandCollector?.read(output),
  async endOutput() {
    if (!commandCollector) throw new Error("No command is being collected.");
    return { ...(await commandCollector.end()), variants: variants.byKey };
  },
  async stop() {
    stopping.abort();
    await running;
    await database.close();
  },
};

const server = connectThread<CollectorEvents, CollectorCalls>(parentPort as MessagePort, calls);
const running = Promise.all([
  commandCollector ? collectWithCommand(commandCollector) : clusters && collectAll(clusters),
  keepBounded(
    database,
    retention,
    { collecting, collected, collectOnly, onProblem: reporting("retention") },
    stopping.signal,
  ),
]);
