/** A program on this machine whose output is read as a controller's log: that of `retrace run`, or of a pipe. */
import type { Origin } from "./entry";
import type { IncidentRecord, Scope } from "./incident";
import type { Millis } from "./time";

/** It stands where a pod's namespace would. No real one has a dot in its name. */
export const COMMAND_NAMESPACE = "this.machine";

/** The scope where there is no cluster. It has a cluster's type because it is collected live. */
export const OUTPUT_ALONE: Scope = { key: "this-machine", name: "this machine", type: "cluster" };

export interface Run {
  /** As it is shown, with credentials redacted. */
  commandLine: string;
  /** Runs with one name are of one program, and are compared with each other. */
  name: string;
  startedAt: Millis;
  /** What comes through a pipe may have been written long ago. */
  isPipe?: boolean;
}

/** Bytes as they were written, which may end within a line. */
export interface Output {
  stream: "stdout" | "stderr";
  time: Millis;
  bytes: Uint8Array;
  /** How many lines of this stream were dropped just before it. */
  skippedLines?: number;
}

export interface OutputTotals {
  lines: number;
  binaryLines: number;
  skippedLines: number;
}

/** Where an incident stands, set against the runs before this one. */
export const RUN_GROUPS = ["new", "stillFailing", "fixed", "notSeenAgain"] as const;

export function originOf({ name }: Run): Origin {
  return { namespace: COMMAND_NAMESPACE, workload: name, container: name };
}

export function isCommand(origin: Origin | undefined): boolean {
  return origin?.namespace === COMMAND_NAMESPACE;
}

export function isLoggedBy({ name }: Run, { origins }: IncidentRecord): boolean {
  return origins.some((origin) => isCommand(origin) && origin.workload === name);
}
