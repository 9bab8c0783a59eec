import type { Diagnosis, Verdict } from "./diagnosis";
import type { Level, Origin, Surroundings, Witness } from "./entry";
import type { Culprit, Disposition, Facts, Permission, TeamAdvice } from "./finding";
import type { Ref } from "./ref";
import type { Millis } from "./time";

export type { Mute } from "./api/triage";
export { SEVERITIES, type Severity, STATUSES, type Status } from "./rating";

/** Why a failure falls short of an incident. */
export type SetAside = "unconfirmed" | "remark" | "ended" | "succeeded" | "healthy";

/** Failures over time, oldest first. Older spans merge so that the list stays short and its total exact. */
export type Activity = [start: Millis, end: Millis, count: number][];

/** Counts by who reported them: `log`, `condition`, `event:<reason>`. They overlap, so the largest is the count. */
export type Tally = Record<string, number>;

/** An unbroken run of failures. */
export interface Streak {
  since: Millis | null;
  count: number;
}

export interface ResourceRecord {
  /** Unique within its incident. */
  key: number;
  ref: Ref;
  /** The topmost known owner: the object that the user wrote. */
  owner?: Ref;
  guessed?: boolean;
  /** It was seen with a `deletionTimestamp`. */
  terminating?: boolean;
  /** One of the calls that failed for it was a delete. */
  deleteFailed?: boolean;
  count: number;
  tally: Tally;
  firstSeen: Millis | null;
  lastSeen: Millis | null;
  streak: Streak;
  activity: Activity;
  /** The latest attempt that was counted, whose other lines may come after a restart. */
  attemptId?: string;
  /** The controllers and the workloads that reported its failures, by name. */
  reporters?: string[];
  /** From this resource's latest failure. */
  summary: string;
  facts: Facts;
}

/** Everything that is known of an incident. Status, severity and fixes are derived from it when it is read. */
export interface IncidentRecord {
  id: string;
  /** The readable, versioned key that the id is a hash of. */
  fingerprint: string;
  /** The ids that version 0.1 gave to its failures, where they differ. Their mutes, notes and baselines hold for it. */
  formerIds?: string[];
  /** `Scope.key`. */
  scope: string;
  cause: string;
  culprit: Culprit | null;
  title: string;
  /** `summary`, `chain` and `facts` come from the latest failure. */
  summary: string;
  chain: string[];
  facts: Facts;
  template: string;
  permissions: Permission[];
  controllers: string[];
  /** `count` is of the failures that the container logged about no object. */
  origins: (Origin & { count?: number })[];
  resources: ResourceRecord[];
  /** Resources past the cap are counted but not listed. */
  resourcesCapped?: boolean;
  /** How many those are, the sum of their counts, and when the cap was reached. */
  unlisted?: { resources: number; count: number; since: Millis };
  /** On one viewer's copy: some of its failures are hidden. */
  partial?: boolean;
  count: number;
  tally: Tally;
  firstSeen: Millis | null;
  lastSeen: Millis | null;
  /** Of the failures that name no object. */
  streak: Streak;
  /** A transient failure has lasted too long for one object to be healing by itself. */
  persistent: boolean;
  activity: Activity;
  disposition: Disposition;
  /** Absent once it is admitted. */
  setAside?: SetAside;
  /** The loudest that it was reported at. A Warning event counts as an error, and null is a line that gives none. */
  level?: Level | null;
  /** A status said that one of its resources is failing, though not why. */
  restatedInStatus?: boolean;
  /** In a file, it is the last thing that its writer said. */
  endsLog?: boolean;
  stopsController: boolean;
  expiresAt?: Millis;
  teamAdvice?: TeamAdvice;
  diagnosis?: Diagnosis;
  /** When it last failed again after a recovery. */
  regressedAt?: Millis;
  /** When its symptoms last showed it to have recovered, which no check of its own can. */
  provedOverAt?: Millis;
  /** The last change of state that was put on the timeline. */
  announced?: "opened" | "recovered" | "regressed";
  /** For files and recordings, the input's last timestamp, which stands in for now. */
  asOf?: Millis | null;
  /** When a failure was last stored, or the cause last confirmed. Retention counts from here. */
  storedAt?: Millis;
}

/** One piece of evidence. */
export interface FailureRecord {
  incidentId: string;
  resourceKey: number | null;
  time: Millis | null;
  witness: Witness;
  /** How many failures this stands for; an event can report many. */
  repeats: number;
  summary: string;
  raw: string;
  attemptId?: string;
  origin?: Origin;
  surroundings?: Surroundings;
}

/** Where incidents come from: a cluster, the recording of one, or imported files. */
export interface Scope {
  /** kube-system's UID, else the server's address. */
  key: string;
  name: string;
  type: "cluster" | "recording" | "files";
  /** The kubeconfig context for printed commands. Absent inside a cluster. */
  context?: string;
}

export const FILES_SCOPE: Scope = { key: "files", name: "Imported files", type: "files" };

/** What the last check found, unless it has failed again since. */
export function currentVerdict({ diagnosis, lastSeen }: IncidentRecord): Verdict | undefined {
  return diagnosis && diagnosis.at >= (lastSeen ?? 0) ? diagnosis.verdict : undefined;
}

export function isLogged({ tally }: IncidentRecord): boolean {
  return "log" in tally;
}

/** A line with no level may be anything, so it is believed only as far as its words are understood. */
export function isLoud({ level }: IncidentRecord): boolean {
  return level === "error" || level === "fatal";
}

export function isCrashLoop({ facts }: IncidentRecord): boolean {
  return facts.variant === "crash-loop";
}
