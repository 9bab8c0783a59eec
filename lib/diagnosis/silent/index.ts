/** Failures that log nothing. A watch, a dump and a single look at one object all ask here. */
import type { ClusterReader, KubeObject } from "@/lib/model/cluster";
import type { Entry } from "@/lib/model/entry";
import { hasOutlastedGrace, type SilentProblem } from "@/lib/model/silent-problem";
import type { Millis } from "@/lib/model/time";
import { findUnprovisioned } from "./unprovisioned";
import { findUnreconciled } from "./unreconciled";
import { findUnserved } from "./unserved";

/**
 * What is wrong with an object and shows in no status, however briefly it has lasted. An object that is up to date and
 * calls no Service costs no request. Each entry is classified and diagnosed like any other.
 */
export async function silentProblemsOf(
  object: KubeObject,
  reader: ClusterReader,
  now: Millis,
): Promise<SilentProblem[]> {
  const problems = await Promise.all([
    findUnreconciled(object, reader, now),
    findUnprovisioned(object, reader),
    findUnserved(object, reader),
  ]);
  return problems
    .flat()
    .map((problem) => ({ ...problem, entry: { ...problem.entry, time: Math.min(problem.entry.time ?? now, now) } }));
}

/** Those that have lasted longer than they do on a healthy cluster. */
export async function entriesFromSilence(object: KubeObject, reader: ClusterReader, now: Millis): Promise<Entry[]> {
  const problems = await silentProblemsOf(object, reader, now);
  return problems.filter((problem) => hasOutlastedGrace(problem, now)).map(({ entry }) => entry);
}
