import { pause } from "@/lib/cluster/backoff";
import { type Connection, connect } from "@/lib/cluster/connection";
import { loadTargets } from "@/lib/cluster/kubeconfig";
import { OUTPUT_ALONE } from "@/lib/model/command";
import { messageOf } from "@/lib/model/errors";
import type { Scope } from "@/lib/model/incident";
import { SECOND } from "@/lib/model/time";
import { explainStorageError } from "@/lib/storage/open";
import { readStarts } from "@/lib/storage/runs";
import type { Database } from "@/lib/storage/schema";
import { withClaim } from "@/lib/storage/with-claim";
import type { CollectOptions } from "./collect";
import type { CommandCollector } from "./command-collector";
import { runSession } from "./session";
import { StorageFailure } from "./storage-failure";

/** The output waits meanwhile. A credential plugin takes a second or two. */
const REACH_WITHIN = 5 * SECOND;
const RETRY = SECOND;

type Chosen = Parameters<typeof loadTargets>[0];

/** The chosen cluster, or why there is none. */
async function reach(chosen: Chosen, stop: AbortSignal): Promise<{ connection: Connection; scope: Scope } | string> {
  const {
    targets: [target],
    problem = "",
  } = loadTargets(chosen);
  if (!target) return problem;
  const { name, context, server } = target;
  const connection = connect(target);
  const timeUp = pause(REACH_WITHIN, stop).then(() =>
    Promise.reject(new Error(`${name} does not answer at ${server}.`)),
  );
  try {
    const key = await Promise.race([connection.identify(), timeUp]);
    return { connection, scope: { key, name, context, type: "cluster" } };
  } catch (error) {
    connection.close();
    return messageOf(error);
  }
}

/**
 * Collects a command's output until the abort: with the chosen cluster if that answers at the start, and else alone.
 * An incident's id depends on its cluster, so one that comes up later is not joined.
 */
export async function collectCommand(
  chosen: Chosen | undefined,
  database: Database,
  options: CollectOptions & { command: CommandCollector; onAlone(reason: string): void },
  stop: AbortSignal,
): Promise<void> {
  const { command, onProblem } = options;
  const reached = chosen && (await reach(chosen, stop));
  if (typeof reached === "string") options.onAlone(reached);
  const { connection, scope } = typeof reached === "object" ? reached : { connection: undefined, scope: OUTPUT_ALONE };
  const onStart: CollectOptions["onStart"] = (...started) => {
    onProblem(undefined);
    options.onStart(...started);
  };
  options.collecting.add(scope.key);
  while (!stop.aborted) {
    try {
      await withClaim(database, scope.key, async (sql) => {
        command.earlierStarts = await readStarts(sql, scope.key, command.run);
        await runSession(connection, scope, sql, { ...options, onStart, liveSince: command.run.startedAt }, stop);
      });
    } catch (error) {
      const reason =
        error instanceof StorageFailure ? explainStorageError(database.label, error.cause) : messageOf(error);
      onProblem(`The command goes on, but its output is not being stored. ${reason}`);
      command.leave();
      await pause(RETRY, stop);
    }
  }
  connection?.close();
}
