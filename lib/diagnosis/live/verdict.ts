import type { Verdict } from "@/lib/model/diagnosis";
import type { IncidentRecord } from "@/lib/model/incident";
import { type Millis, SECOND } from "@/lib/model/time";
import type { CauseState } from "../advisor";
import { confirmed, type Observation, ruledOut, unknown } from "../checks";
import { sentences, unique } from "../prose";
import { retryDue } from "./backoff";
import type { Judgement, Standing } from "./standing";

/** For a failure to travel from the controller's log to the incident. */
export const REPORTING_DELAY = 5 * SECOND;

export function isSettled(standing: Standing): boolean {
  return standing === "converged" || standing === "moved-on" || standing === "gone";
}

export function isFailing(standing: Standing): boolean {
  return standing === "showing" || standing === "failing" || standing === "starting";
}

/** With the cause shown to be gone, a retry that came due and did not fail speaks for what has no status. */
function verdictOnSilence(record: IncidentRecord, silent: Judgement[], now: Millis): Verdict {
  const retries = record.resources.length > 0 ? silent.map(({ retryAt }) => retryAt) : [retryDue(record)];
  if (retries.some((time) => time !== undefined && now <= time + REPORTING_DELAY)) return "cause-gone";
  const unseen = record.resourcesCapped || silent.some(({ standing }) => standing === "unread");
  return unseen || retries.includes(undefined) ? "unproven" : "recovered";
}

/** `judgements` has one entry for each of the record's resources. */
export function verdictOf(record: IncidentRecord, cause: CauseState, judgements: Judgement[], now: Millis): Verdict {
  const open = judgements.filter(({ standing }) => !isSettled(standing));
  const allSettled = judgements.length > 0 && open.length === 0 && !record.resourcesCapped;
  // A quota that was raised by just enough is full again, and yet holds nothing back.
  const onlyStarting = open.length > 0 && open.every(({ standing }) => standing === "starting");
  if (onlyStarting && (cause === "present" || cause === "unknown")) return "cause-gone";
  switch (cause) {
    case "over":
      return "recovered";
    case "blocking": {
      // With its victims deleted nothing fails any more, and yet nothing was fixed.
      const deserted = allSettled && !record.stopsController && judgements.every(({ standing }) => standing === "gone");
      return deserted ? "unproven" : "present";
    }
    case "present":
      if (allSettled) return "recovered";
      return open.some(({ standing }) => isFailing(standing)) ? "present" : "unproven";
    case "clearing":
      return "cause-gone";
    case "gone":
      if (allSettled) return "recovered";
      return open.some(({ standing }) => isFailing(standing)) ? "cause-gone" : verdictOnSilence(record, open, now);
    case "unknown":
      if (allSettled) return "recovered";
      return open.some(({ standing }) => standing === "showing") ? "present" : "unproven";
  }
}

export function checkConvergence(record: IncidentRecord, judgements: Judgement[]): Observation[] {
  if (judgements.length === 0) return [];
  const title = judgements.length === 1 ? "The resource is still failing" : "The resources are still failing";
  const tell = (some: Judgement[], how: string): string =>
    sentences(
      judgements.length > 1 && `${some.length} of ${judgements.length} ${how}.`,
      ...unique(some.flatMap(({ detail }) => detail || [])).slice(0, 3),
    );
  const failing = judgements.filter(({ standing }) => isFailing(standing));
  if (failing.length > 0) return [confirmed(title, tell(failing, "have not converged"))];
  const open = judgements.filter(({ standing }) => !isSettled(standing));
  if (open.length > 0) return [unknown(title, tell(open, "give no proof either way"))];
  if (record.resourcesCapped)
    return [unknown(title, "The listed resources have recovered, but more failed than are listed.")];
  return [ruledOut(title, tell(judgements, "are past this failure"))];
}
