import type { Fix } from "@/lib/model/diagnosis";
import type { IncidentRecord, Severity, Status } from "@/lib/model/incident";
import { type Draft, safe } from "./advice/draft";
import { nudge } from "./advice/nudge";
import { protectPendingDeletes, warnOfPendingDeletes } from "./advice/pending-deletes";
import { render } from "./advice/shell";
import type { Advisor, Case } from "./advisor";
import { pendingDeletes } from "./objects/pending-deletes";
import { retryOf } from "./objects/retry";
import { located, MAX_SUBJECTS, type Subject, subjectFor } from "./objects/subject";
import { type Proof, proofOf } from "./proof";
import { blankInvisible, sentences, timestamp, unique } from "./prose";

const NOTHING_UNLESS_IT_PERSISTS = safe({
  title: "Nothing needs doing unless it persists",
  detail: "Nothing shows that this is failing now. If it persists, or a status agrees with it, it becomes a warning.",
});
const NOTHING_LEFT = safe({
  title: "Nothing is left to do",
  detail: "The cluster shows that this has recovered. If it fails again, the incident reopens as a regression.",
});

const UNDER_WAY = safe({
  title: "Wait for the pods to start",
  detail: "The controller has tried again and got past this error. The incident recovers when the new pods are ready.",
});

const SETTLING = safe({
  title: "Wait for it to stay well",
  detail:
    "It looks to be past this error. Some errors clear between two attempts, so the incident recovers once that has lasted.",
});

function subjectsOf(record: IncidentRecord, { notes }: Proof): Subject[] {
  const { resources = [], at = 0 } = record.diagnosis ?? {};
  const settled = new Set(
    resources.filter(({ state }) => state === "converged" || state === "gone").map(({ key }) => key),
  );

  const subjects: Subject[] = [];
  for (const resource of record.resources) {
    const { key, lastSeen } = resource;
    if (subjects.length === MAX_SUBJECTS) break;
    if (settled.has(key) && (lastSeen ?? 0) <= at) continue;
    const subject = subjectFor(resource, record, notes?.[key]);
    const owner = resources.find((one) => one.key === key)?.owner;
    subjects.push(owner ? { ...subject, owner: located(owner) } : subject);
  }
  return subjects;
}

function retryNow({ record, subjects }: Case): Draft {
  const { commands, explanation } = nudge(subjects, record);
  const gaveUp = subjects.some((subject) => retryOf(subject, record).gaveUp);
  const next = record.diagnosis?.nextRetryAt;
  return safe({
    title: commands.length > 0 || gaveUp ? "Make the controller retry now" : "Wait for the controller to retry",
    detail: sentences(
      "The cause is gone, and the controller has not tried again yet.",
      next !== undefined && `Its next attempt is expected by about ${timestamp(next)}.`,
      explanation,
    ),
    commands,
  });
}

function retryAfterwards({ record, subjects }: Case): Draft[] {
  const { commands, explanation } = nudge(subjects, record);
  const detail = sentences(
    "Retrace cannot see this fix being made, and the controller may be backing off for minutes.",
    explanation,
  );
  return commands.length > 0 ? [safe({ title: "Afterwards, make the controller retry", detail, commands })] : [];
}

/** `retry` is the nudge that follows it. */
export function writeFix(
  { lines, managedBy, ...draft }: Draft,
  context?: string,
  retry?: ReturnType<typeof nudge>,
): Fix {
  const commands = [...lines, ...(retry?.commands.map((command) => [command]) ?? [])];
  const afterwords = sentences(
    managedBy &&
      `The object is managed by ${managedBy}, so make the change in its source: one made by hand is undone at the next sync or upgrade.`,
    Boolean(retry?.commands.length) && retry?.explanation,
  );
  const { risk, audience, manifest, snippet, warning } = draft;
  const detail = sentences(draft.detail, warning && `What would be lost: ${warning}`, afterwords);
  return {
    title: blankInvisible(draft.title),
    risk,
    detail: blankInvisible(detail),
    commands: unique(commands.flatMap((line) => (typeof line === "string" ? line : (render(line, context) ?? [])))),
    audience,
    ...(manifest && { manifest }),
    ...(snippet && { snippet }),
    ...(warning && { warning: blankInvisible(warning), advice: blankInvisible(sentences(draft.detail, afterwords)) }),
  };
}

function adviceOn(found: Case, advisor: Advisor): Draft[] {
  return advisor.advise(found).filter((draft) => draft !== false && draft !== undefined);
}

function whileWaiting(found: Case): Draft {
  const { retried, steadySince = {} } = proofOf(found.record);
  if (!retried) return retryNow(found);
  return Object.keys(steadySince).length > 0 ? SETTLING : UNDER_WAY;
}

function draftsFor(found: Case, advisor: Advisor, status: Status): Draft[] {
  const { record } = found;
  const drafts = adviceOn(found, advisor);
  const forAuthors = drafts.filter(({ audience }) => audience === "author");
  if (status === "recovered") return [NOTHING_LEFT, ...forAuthors];
  if (status === "waiting") return [whileWaiting(found), ...forAuthors];
  const afterwards = advisor.isFixedUnseen?.(record) ? retryAfterwards(found) : [];
  return drafts.toSpliced(drafts.length - forAuthors.length, 0, ...afterwards);
}

export interface FixContext {
  /** The kubeconfig context that commands name. */
  context?: string;
  status: Status;
  severity: Severity;
  /** The incidents of objects that wait behind this one, whose pending deletes its fixes let go ahead too. */
  behind?: IncidentRecord[];
}

/** Puts the protection of the deletes that an incident holds back before the fixes that would end it. */
export function guardedFor(drafts: Draft[], record: IncidentRecord): Draft[] {
  const pending = pendingDeletes(record);
  return pending ? [protectPendingDeletes(pending, record), ...warnOfPendingDeletes(drafts, pending, record)] : drafts;
}

/** An incident's fixes, best first, from its text and from whatever its last live round proved. */
export function writeFixes(
  record: IncidentRecord,
  advisor: Advisor,
  { context, status, severity, behind = [] }: FixContext,
): Fix[] {
  const proof = proofOf(record);
  const found: Case = {
    record,
    subjects: subjectsOf(record, proof),
    evidence: proof.evidence,
    asOf: record.asOf ?? record.diagnosis?.at ?? null,
  };
  const isNoise = severity === "noise";
  let drafts = isNoise ? adviceOn(found, advisor) : draftsFor(found, advisor, status);
  const pending = status !== "recovered" && pendingDeletes(record);
  if (pending) drafts = warnOfPendingDeletes(drafts, pending, record);
  if (isNoise) drafts = [NOTHING_UNLESS_IT_PERSISTS, ...drafts.filter(({ risk }) => risk === "safe")];
  else if (pending) drafts = [protectPendingDeletes(pending, record), ...drafts];
  return behind
    .reduce(guardedFor, drafts)
    .map((draft) => writeFix(draft, context, draft.thenRetry ? nudge(found.subjects, record) : undefined));
}
