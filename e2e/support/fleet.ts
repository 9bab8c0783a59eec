import { setTimeout as sleep } from "node:timers/promises";
import { createClassifier } from "@/lib/causes/classifier";
import type { Scope } from "@/lib/model/incident";
import { parseLine } from "@/lib/parsing/parse-line";
import { Ledger } from "@/lib/pipeline/ledger";
import { commitBatch } from "@/lib/storage/commit";
import { readCheckpoint } from "@/lib/storage/incidents";
import type { Database } from "@/lib/storage/schema";

const CURSOR = "log/manager";
const classifier = createClassifier();

/** A cluster that is nothing but a log, so that many fit in one process. */
export interface LoggingCluster {
  scope: Scope;
  /** It may grow. */
  log: string[];
  /** The milliseconds between two commits. */
  pace: number;
}

/**
 * Stores a cluster's log as its collector would: under its claim, from its stored cursor, and anew after any failure.
 * `onCommit` is told how many lines are stored.
 */
export async function collectLog(
  database: Database,
  { scope, log, pace }: LoggingCluster,
  onCommit: (lines: number) => void,
  signal: AbortSignal,
): Promise<void> {
  const pause = (): Promise<void> => sleep(pace, undefined, { signal }).catch(() => {});
  for (; !signal.aborted; await pause()) {
    const claim = await database.claim(scope.key).catch(() => null);
    if (!claim) continue;
    try {
      const checkpoint = await readCheckpoint(claim.sql, scope.key);
      const ledger = new Ledger({ scope, classifier, now: Date.now }, checkpoint);
      let read = Number(new Map(checkpoint.cursors).get(CURSOR) ?? 0);
      for (; !signal.aborted; await pause()) {
        for (; read < log.length; read += 1) ledger.add(parseLine(log[read] as string));
        ledger.setCursor(CURSOR, () => read);
        await commitBatch(claim.sql, scope, ledger.takeBatch(), Date.now());
        onCommit(read);
      }
    } catch {
      // What was not committed is read again.
    } finally {
      await claim.release();
    }
  }
}
