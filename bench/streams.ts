import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { parse, stringify } from "yaml";
import { lab } from "../e2e/support/lab";
import { findPostgres, startPostgres } from "../e2e/support/postgres";
import { startRetrace } from "../e2e/support/retrace";
import { followStage, missingSettings, openStage } from "./cluster";
import { cpuOf, type Figures, failuresIn, memoryOf, millisOf, spread, until } from "./measure";

const CLUSTERS = 20;
const STREAMS = 100;
const SAMPLES = 30;

/** Forwards a loopback port to the lab. An account that may not read kube-system takes each address for a cluster. */
async function anotherAddress(): Promise<string> {
  const server = createServer((client) => {
    const upstream = connect(lab.port, "127.0.0.1");
    for (const socket of [client, upstream])
      socket.on("error", () => {}).on("close", () => [client.destroy(), upstream.destroy()]);
    client.pipe(upstream).pipe(client);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

async function fleetFlags(namespace: string): Promise<string[]> {
  await lab.kubectl([
    "-n",
    namespace,
    "create",
    "rolebinding",
    "view",
    "--clusterrole=view",
    `--serviceaccount=${namespace}:default`,
  ]);
  const path = await lab.kubeconfigFor(`${namespace}/default`);
  const config = parse(readFileSync(path, "utf8"));
  const servers = await Promise.all(Array.from({ length: CLUSTERS }, anotherAddress));
  const clusters = servers.map((server, index) => ({
    name: `c${index}`,
    cluster: { ...config.clusters[0].cluster, server },
  }));
  const contexts = clusters.map(({ name }) => ({ name, context: { cluster: name, user: "default" } }));
  writeFileSync(path, stringify({ ...config, clusters, contexts, "current-context": "c0" }));
  return ["--kubeconfig", path, "-n", namespace, ...contexts.flatMap(({ name }) => ["--context", name])];
}

/** Calls back with each changed incident's id. */
async function listen(url: string, onIncident: (id: string) => void): Promise<void> {
  const { body } = await fetch(`${url}/api/v1/stream`);
  const reading = async (): Promise<void> => {
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      for (const [id] of text.matchAll(/\b[0-9a-f]{16}\b/g)) onIncident(id);
    }
  };
  reading().catch(() => {});
}

/** One collector writes 20 clusters to PostgreSQL, and a second process serves 100 streams from it. */
export async function streams(): Promise<Figures> {
  const stage = await openStage("streams");
  const print = await stage.runPrinter("operator");
  const postgres = await startPostgres(findPostgres().path as string);
  const database = ["--database-url", await postgres.createDatabase()];
  const collector = await followStage(stage, CLUSTERS, [...(await fleetFlags(stage.namespace)), ...database]);
  const web = await startRetrace(["--no-collect", ...database]);

  const seen = Array.from({ length: STREAMS }, () => new Set<string>());
  await Promise.all(seen.map((ids) => listen(web.url, (id) => ids.add(id))));
  const before = { at: performance.now(), collector: cpuOf(collector), web: cpuOf(web) };
  const samples = { streams: [] as number[], list: [] as number[] };
  for (let sample = 1; sample <= SAMPLES; sample += 1) {
    const writtenAt = performance.now();
    print(missingSettings(stage.namespace, `settings-${sample}`));
    while (seen.some((ids) => ids.size < sample * CLUSTERS) && performance.now() - writtenAt < 30_000) await sleep(10);
    samples.streams.push(performance.now() - writtenAt);
    samples.list.push(await millisOf(() => web.get("/api/v1/incidents")));
    await sleep(1000);
  }
  await until(
    "every cluster's failures",
    async () => (await failuresIn(web, "controller=widget")) >= SAMPLES * CLUSTERS,
  );

  const share = (cpu: number): string => `${Math.round((100_000 * cpu) / (performance.now() - before.at))}% of a core`;
  const figures = {
    "line written to 20 incidents on all 100 streams": spread(samples.streams),
    list: spread(samples.list),
    stored: `${await failuresIn(web, "controller=widget")} of ${SAMPLES * CLUSTERS} failures`,
    collector: `${share(cpuOf(collector) - before.collector)}, ${memoryOf(collector)} MiB`,
    "web replica": `${share(cpuOf(web) - before.web)}, ${memoryOf(web)} MiB`,
  };
  await Promise.all([collector.stop(), web.stop(), stage.clear()]);
  await postgres.stop();
  return figures;
}
