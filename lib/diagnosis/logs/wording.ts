/** Checks and fixes are written from the last line when they are read, so that hiding or masking it covers them too. */
import type { Check, Diagnosis } from "@/lib/model/diagnosis";
import type { ContainerTrouble, LastLine } from "@/lib/model/last-line";
import type { Ref } from "@/lib/model/ref";
import { podLogs } from "../advice/kubectl";
import type { Command } from "../advice/shell";
import { confirmed, toCheck, unknown } from "../checks";
import { timestamp } from "../prose";

export const LOG_SAYS_WHY = "The container's log says why";

const CIRCUMSTANCE: Record<ContainerTrouble, string> = {
  crashed: "Before it exited",
  completed: "Before it exited with code 0",
  killed: "Before it was stopped",
  "out-of-memory": "Before it was killed",
  unready: "While it was not ready",
  initializing: "While the pod waited for it",
};

export function podOf({ namespace, pod }: LastLine): Ref {
  return { kind: "Pod", namespace, name: pod };
}

export function logOf(line: LastLine): Command | undefined {
  return podLogs(podOf(line), line.container, ...(line.isPrevious ? ["--previous"] : []));
}

export function describeLastLine({ state, container, text }: LastLine): string {
  return `${CIRCUMSTANCE[state]}, container ${container} logged “${text}”.`;
}

export function lastLineChecks(diagnosis: Diagnosis | undefined): Check[] {
  if (!diagnosis) return [];
  const { lastLine: line, hidesLastLine, at } = diagnosis;
  if (hidesLastLine) return [toCheck(unknown(LOG_SAYS_WHY, "You may not read this pod's log."), at)];
  if (!line) return [];
  const source = `That was in Pod ${line.namespace}/${line.pod}${line.time ? `, at ${timestamp(line.time)}` : ""}.`;
  const detail = `${describeLastLine(line)} ${source}`;
  // What an init container says as it waits need be no error.
  const check =
    line.failure || line.state === "initializing"
      ? confirmed(LOG_SAYS_WHY, detail)
      : unknown(LOG_SAYS_WHY, `It ends with no error. ${detail}`);
  return [toCheck(check, at)];
}
