import { setMaxListeners } from "node:events";
import { createApi, createHealthApi } from "@/lib/api/app";
import type { Services } from "@/lib/api/route";
import { FULL_ACCESS } from "@/lib/model/access";
import { UserError } from "@/lib/model/errors";
import { isLoopback } from "@/lib/model/loopback";
import { startNotifier } from "@/lib/notifications/notifier";
import { storedIncidents } from "@/lib/notifications/stored-incidents";
import { IncidentIndex } from "@/lib/queries/incident-index";
import { databaseFileIn, lockDataDir } from "@/lib/storage/data-dir";
import { type DatabaseLocation, explainStorageError, isStorageFault, openAndMigrate } from "@/lib/storage/open";
import type { Database } from "@/lib/storage/schema";
import { Collector } from "./collector";
import { CommandService } from "./command-service";
import type { ServerConfig } from "./config";
import { listen } from "./http";
import { Importer } from "./importer";
import { startPages } from "./pages";
import { Problems } from "./problems";

/** How often the change sequence is read, for what other processes commit. */
const POLL_INTERVAL = 400;

export interface RunningServer {
  url: string;
  /** Present if the configuration has a command. */
  command?: CommandService;
  stop(): Promise<void>;
}

export interface StartOptions {
  print(message: string): void;
  /** Fills the store before the first request is answered. */
  prepare?(database: Database, services: Services): Promise<unknown>;
}

export async function startServer(config: ServerConfig, options: StartOptions): Promise<RunningServer> {
  if (!isLoopback(config.host) && !config.signIn) {
    throw new UserError(
      `Retrace listens on ${config.host} only with sign-in, or anyone there could read your clusters' logs. Give \`retrace serve\` either --oidc-issuer-url, --oidc-client-id and --public-url, or --trusted-proxy with the address of a proxy that signs people in; see docs/team.md.`,
    );
  }

  const cleanups: (() => unknown)[] = [];
  const stop = async (): Promise<void> => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  };
  try {
    return { ...(await assemble(config, options, (cleanup) => cleanups.push(cleanup))), stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** What it starts, it hands to `onStop`, which undoes things in reverse. */
async function assemble(
  config: ServerConfig,
  { print, prepare }: StartOptions,
  onStop: (cleanup: () => unknown) => void,
): Promise<Omit<RunningServer, "stop">> {
  const { host, dataDir, databaseUrl, clusters, collectOnly, retention, teamRules } = config;
  const listener = await listen(config);
  onStop(listener.close);

  const location: DatabaseLocation = databaseUrl ? { url: databaseUrl } : { file: databaseFileIn(dataDir) };
  if (!databaseUrl) onStop(lockDataDir(dataDir));
  const url = `http://${host.includes(":") ? `[${host}]` : host}:${listener.port}`;
  const problems = new Problems(print);
  const startCollector = (onCommit: () => void): Collector => {
    const setup = { location, clusters, command: config.command, collectOnly, retention, teamRules };
    const collector = new Collector(setup, { problems, onCommit, onNotice: print });
    onStop(() => collector.stop());
    return collector;
  };

  const database = await openAndMigrate(location);
  if (collectOnly && !config.notify) {
    // Nothing here reads incidents, so the collector's thread holds the only connection, and only its own clusters.
    await database.close();
    startCollector(() => {});
    listener.serve(createHealthApi());
    return { url };
  }
  onStop(database.close);

  const index = new IncidentIndex(database.sql);
  const explain = (error: unknown): string => explainStorageError(database.label, error);
  const refresh = (): void =>
    void index.refresh().then(
      () => problems.set("database", undefined),
      (error) => problems.set("database", explain(error)),
    );
  await index.refresh().catch((error) => Promise.reject(new UserError(explain(error))));

  const incidents = storedIncidents(database.sql, index, config.publicUrl ?? url);
  const notifier = config.notify && (await startNotifier(config.notify, { database, incidents, log: print }));
  onStop(() => notifier?.stop());

  const collector = startCollector(refresh);
  const command = config.command && new CommandService(config.command, database.sql, index, collector);

  const poll = setInterval(refresh, POLL_INTERVAL);
  onStop(() => clearInterval(poll));
  if (collectOnly) {
    listener.serve(createHealthApi());
    return { url };
  }

  const gate =
    config.signIn &&
    (await import("@/lib/auth/gate")).openGate(config.signIn, {
      sql: database.sql,
      ownUrl: config.publicUrl ?? url,
      scopes: () => index.scopes,
      onProblem: (part, problem) => problems.set(part, problem),
    });
  onStop(() => gate?.close());

  const closing = new AbortController();
  setMaxListeners(0, closing.signal);
  const importer = new Importer({ location, teamRules });
  onStop(() => importer.stop());
  const services: Services = {
    publicUrl: config.publicUrl ?? null,
    closing: closing.signal,
    command,
    problems: () => [...problems.list(), ...(notifier?.problems() ?? []), ...(gate?.problems() ?? [])],
    collection: () => collector.collection,
    importProgress: () => importer.progress,
    importUpload: (...upload) => importer.upload(...upload),
    removeImport: (id) => importer.remove(id),
    loadDemo: () => importer.inTurn(() => collector.call("loadDemo")),
    readLogs: (...place) => collector.call("readLogs", ...place),
    readAttempts: (...wanted) => collector.call("readAttempts", ...wanted),
    readEvents: (...place) => collector.call("readEvents", ...place),
    trace: (...question) => collector.call("trace", ...question),
    findObjects: (...question) => collector.call("findObjects", ...question),
    removeScope: (key) => importer.discard(key),
  };
  const api = createApi({
    sql: database.sql,
    index,
    services,
    accessFor: gate?.accessFor ?? (async () => FULL_ACCESS),
    storageProblems: (error) =>
      (isStorageFault(error) ? [explain(error)] : problems.list("database")).map((problem) =>
        gate ? "The database is down." : problem,
      ),
  });
  if (gate) api.route("/auth", gate.routes);

  const [pages] = await Promise.all([
    startPages(api, { hostname: host, port: listener.port }),
    prepare?.(database, services),
  ]);
  await index.refresh();
  onStop(() => closing.abort());
  listener.serve(api, async (request, response) => {
    if (!gate || (await gate.admit(request, response))) await pages(request, response);
  });
  return { url, command };
}
