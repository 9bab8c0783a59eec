import { pause } from "@/lib/cluster/backoff";
import { type Connection, connect } from "@/lib/cluster/connection";
import type { Target } from "@/lib/cluster/kubeconfig";
import { Backoff } from "@/lib/model/backoff";
import { messageOf } from "@/lib/model/errors";
import type { Scope } from "@/lib/model/incident";
import type { UnreachedContext } from "@/lib/model/inventory";
import { type Millis, SECOND } from "@/lib/model/time";
import { redact } from "@/lib/parsing/redact";
import { explainStorageError } from "@/lib/storage/open";
import type { Database } from "@/lib/storage/schema";
import { runSession, type SessionOptions } from "./session";
import { StorageFailure, storing } from "./storage-failure";

const SLOW_CONNECTION = 3 * SECOND;
const RETRY = { claim: 2 * SECOND, first: SECOND, longest: 8 * SECOND };

export interface CollectOptions extends SessionOptions {
  /** The keys of the scopes that this process writes, shared between its collectors. */
  collecting: Set<string>;
  onEnd(scope: Scope): void;
  /** Undefined once the cluster is collected, whether by this context, by another, or by another process. */
  onUnreached(context: UnreachedContext | undefined): void;
}

/** Keeps one cluster collected until the abort, through outages of the cluster and of the database. */
export async function collect(
  target: Target,
  database: Database,
  options: CollectOptions,
  stop: AbortSignal,
): Promise<void> {
  // What begins while a session is down, or while this process stands by, is still news to whoever is notified.
  const liveSince = Date.now();
  const backoff = new Backoff(RETRY.first, RETRY.longest);
  // A server that does not answer takes long to time out, and the first page would have no reason to give.
  const slow = setTimeout(
    () => options.onProblem(`Still connecting to ${target.name} at ${target.server}.`),
    SLOW_CONNECTION,
  ).unref();
  const onProblem: CollectOptions["onProblem"] = (problem) => {
    clearTimeout(slow);
    options.onProblem(problem);
  };
  let unreachedSince: Millis | undefined;
  const unreached = (problem?: string): void => {
    unreachedSince ??= Date.now();
    options.onUnreached({ name: target.name, since: unreachedSince, problem: problem && redact(problem) });
  };
  const onReached = (): void => {
    unreachedSince = undefined;
    options.onUnreached(undefined);
  };
  const onStart: CollectOptions["onStart"] = (...started) => {
    onProblem(undefined);
    onReached();
    options.onStart(...started);
  };
  const hooked = { ...options, liveSince, onProblem, onStart, onReached };
  unreached();
  while (!stop.aborted) {
    const startedAt = Date.now();
    const connection = connect(target);
    const problem = await attempt(connection, database, hooked, stop).catch((error) => {
      unreached(messageOf(error));
      return messageOf(error);
    });
    connection.close();
    if (stop.aborted) return;
    onProblem(problem);
    if (Date.now() - startedAt > RETRY.longest) backoff.reset();
    await pause(backoff.next(), stop);
  }
}

/** Rejects with why the cluster is not collected, and returns any other reason for ending. */
async function attempt(
  connection: Connection,
  database: Database,
  options: CollectOptions & { liveSince: Millis; onReached(): void },
  stop: AbortSignal,
): Promise<string | undefined> {
  const { name, context } = connection.target;
  // A server that never answers must not hold up the stop.
  stop.addEventListener("abort", connection.close);
  const key = await connection.identify().finally(() => stop.removeEventListener("abort", connection.close));
  const scope: Scope = { key, name, context, type: "cluster" };
  if (options.collecting.has(scope.key)) {
    options.onReached();
    return `The context ${name} is a cluster that another context already covers.`;
  }

  options.collecting.add(scope.key);
  try {
    let claim = await storing(database.claim(scope.key));
    while (!claim) {
      // Another process collects this cluster, and this one is its standby.
      options.onProblem(undefined);
      options.onReached();
      await pause(RETRY.claim, stop);
      if (stop.aborted) return undefined;
      claim = await storing(database.claim(scope.key));
    }
    await runSession(connection, scope, claim.sql, options, stop).finally(claim.release);
    return undefined;
  } catch (error) {
    throw new Error(
      error instanceof StorageFailure
        ? `Collection of ${name} is paused. ${explainStorageError(database.label, error.cause)}`
        : `Collection of ${name} failed (${messageOf(error)}) and is restarted from its last commit; nothing stored is lost.`,
    );
  } finally {
    options.collecting.delete(scope.key);
    options.onEnd(scope);
  }
}
