import type { Connection } from "@/lib/cluster/connection";
import { followControllers } from "@/lib/cluster/controller-logs";
import { createWatch } from "@/lib/cluster/watch";
import type { Intake } from "@/lib/model/intake";
import { watchWitnesses } from "@/lib/witnesses/watch-witnesses";
import { silentProblemFinder } from "./silent-problems";

/** What to read of a cluster. */
export interface Selection {
  namespaces: string[];
  selector?: string;
  /** How far to read back, in milliseconds. */
  lookBack: number;
}

/** Reads every witness of one cluster into the intake: until the abort, or without `follow` until all is read once. */
export async function readCluster(
  connection: Connection,
  intake: Intake,
  { namespaces, selector, lookBack, follow, signal }: Selection & { follow: boolean; signal: AbortSignal },
): Promise<void> {
  const since = Date.now() - lookBack;
  const watch = createWatch(connection, { namespaces, intake });
  await Promise.all([
    watchWitnesses({ reader: connection.reader, watch }, intake, {
      since,
      namespaces,
      signal,
      findSilentProblems: silentProblemFinder(connection.reader),
    }),
    followControllers(connection, intake, { watch, namespaces, selector, since, follow, signal }),
  ]);
}
