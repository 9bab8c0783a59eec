import type { IncidentRecord } from "@/lib/model/incident";
import { type Ref, refKey } from "@/lib/model/ref";
import { ecosystemOf, isBuiltIn } from "../objects/ecosystem";
import type { Subject } from "../objects/subject";
import { sentences, timestamp, unique } from "../prose";
import { annotate } from "./kubectl";
import type { Command } from "./shell";

interface Nudge {
  command?: Command;
  explanation: string;
}

export const RECONCILE_INTERVAL = "cnrm.cloud.google.com/reconcile-interval-in-seconds";
const RETRY = "kube-retrace/retry";
const WOKEN_BY_ANY_CHANGE = /^(deployment|replicaset|statefulset|daemonset|job|cronjob|service|namespace)$/i;

/** A Deployment copies its annotations to its ReplicaSet, and is the name that the user knows. */
function nudgeTarget({ ref, owner }: Subject): Ref {
  return ref.kind === "ReplicaSet" && owner?.kind === "Deployment" ? owner : ref;
}

function nudgeOne(subject: Subject, record: IncidentRecord): Nudge {
  const ref = nudgeTarget(subject);
  // Each failure gives a new value, and an annotation that does not change wakes nothing.
  const value = record.lastSeen === null ? String(record.count) : timestamp(record.lastSeen);
  const by = (key: string, explanation: string, to: string = value): Nudge => ({
    command: subject.guessed && !subject.notes ? undefined : annotate(ref, key, to),
    explanation,
  });
  switch (ecosystemOf(subject, record)) {
    case "config-connector": {
      const interval = subject.notes?.reconcileInterval;
      if (interval === undefined || interval === 0)
        return { explanation: "Config Connector retries within 2 minutes." };
      return by(
        RECONCILE_INTERVAL,
        "Config Connector ignores other annotations, but reconciles when its interval changes, here by one second.",
        String(interval + 1),
      );
    }
    case "flux":
      return by("reconcile.fluxcd.io/requestedAt", "Flux reconciles when requestedAt changes.");
    case "crossplane":
      return by("crossplane.io/reconcile-requested-at", "Crossplane reconciles when the annotation changes.");
    case "ack":
      return { explanation: "No annotation wakes an ACK controller: change the spec, or restart the controller." };
    case "aso":
      return { explanation: "Azure Service Operator has no trigger: change the spec, or restart the operator." };
  }
  if (ref.group === "argoproj.io" && ref.kind === "Application") {
    return by("argocd.argoproj.io/refresh", "Argo CD compares the Application again when asked to refresh.", "normal");
  }
  if (!isBuiltIn(ref)) {
    return by(
      RETRY,
      "The annotation makes most controllers retry at once; one that watches only the spec needs a restart.",
    );
  }
  return WOKEN_BY_ANY_CHANGE.test(ref.kind ?? "")
    ? by(RETRY, "The annotation makes the controller retry at once, and starts no rollout.")
    : { explanation: "Its controller retries on a short timer, and needs no nudge." };
}

/** What makes the controller of these objects try again now. */
export function nudge(subjects: Subject[], record: IncidentRecord): { commands: Command[]; explanation: string } {
  const nudges = unique(subjects, (subject) => refKey(nudgeTarget(subject))).map((one) => nudgeOne(one, record));
  const commands = nudges.flatMap(({ command }) => command ?? []);
  const relevant = nudges.filter(({ command }) => command || commands.length === 0);
  return { commands, explanation: sentences(...unique(relevant.map(({ explanation }) => explanation))) };
}
