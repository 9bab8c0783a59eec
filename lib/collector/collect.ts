import { setTimeout as sleep } from "node:timers/promises";
import { type Connection, connect } from "@/lib/cluster/connection";
import type { Target } from "@/lib/cluster/kubeconfig";
import { messageOf } from "@/lib/model/errors";
import type { Scope } from "@/lib/model/incident";
import { SECOND } from "@/lib/model/time";
import { explainStorageError } from "@/lib/storage/open";
import type { Database } from "@/lib/storage/schema";
import { runSession, type SessionOptions } from "./session";

const RETRY = { claim: 2 * SECOND, first: SECOND, longest: 8 * SECOND };

export interface CollectOptions extends SessionOptions {
  /** The keys of the scopes that this process writes, shared between its collectors. */
  collecting: Set<string>;
  /** Why the cluster is not being collected; undefined once it is. */
  onProblem(problem: string | undefined): void;
  onEnd(scope: Scope): void;
}

/** Keeps one cluster collected until the abort, through outages of the cluster and of the database. */
export async function collect(
  target: Target,
  database: Database,
  options: CollectOptions,
  stop: AbortSignal,
): Promise<void> {
  let delay = RETRY.first;
  const onStart: CollectOptions["onStart"] = (scope, live) => {
    options.onProblem(undefined);
    options.onStart(scope, live);
  };
  while (!stop.aborted) {
    const startedAt = Date.now();
    const connection = connect(target);
    const problem = await attempt(connection, database, { ...options, onStart }, stop).catch(messageOf);
    connection.close();
    if (stop.aborted) return;
    options.onProblem(problem);
    delay = Date.now() - startedAt > RETRY.longest ? RETRY.first : Math.min(delay * 2, RETRY.longest);
    await pause(delay, stop);
  }
}

/** Returns why it ended. */
async function attempt(
  connection: Connection,
  database: Database,
  options: CollectOptions,
  stop: AbortSignal,
): Promise<string | undefined> {
  const { name, context } = connection.target;
  const scope: Scope = { key: await connection.identify(), name, context, type: "cluster" };
  if (options.collecting.has(scope.key)) return `The context ${name} is a cluster that another context already covers.`;

  options.collecting.add(scope.key);
  try {
    let claim = await database.claim(scope.key);
    while (!claim) {
      // Another process collects this cluster, and this one is its standby.
      options.onProblem(undefined);
      await pause(RETRY.claim, stop);
      if (stop.aborted) return undefined;
      claim = await database.claim(scope.key);
    }
    await runSession(connection, scope, claim.sql, options, stop).finally(claim.release);
    return undefined;
  } catch (error) {
    return `Collection of ${name} is paused. ${explainStorageError(database.label, error)}`;
  } finally {
    options.collecting.delete(scope.key);
    options.onEnd(scope);
  }
}

export function pause(millis: number, signal: AbortSignal): Promise<void> {
  return sleep(millis, undefined, { signal }).catch(() => undefined);
}
