import type { Fix } from "@/lib/model/diagnosis";
import type { IncidentRecord, Severity, Status } from "@/lib/model/incident";
import type { Ref } from "@/lib/model/ref";
import { type Draft, safe } from "./advice/draft";
import { nudge } from "./advice/nudge";
import { protectPendingDeletes } from "./advice/pending-deletes";
import { render } from "./advice/shell";
import type { Case } from "./advisor";
import { advisorFor } from "./causes";
import { isBuiltIn, speaksConfigConnector } from "./objects/ecosystem";
import { belongsThere } from "./objects/managed-by";
import { kindFromController, MAX_SUBJECTS, type Subject } from "./objects/subject";
import { type Proof, proofOf } from "./proof";
import { oneLine, sentences, timestamp, unique } from "./prose";

const NOTHING_UNLESS_IT_PERSISTS = safe({
  title: "Nothing needs doing unless it persists",
  detail:
    "Healthy clusters print this, and the next attempt normally succeeds. If it keeps happening to one object, it becomes a warning.",
});
const NOTHING_LEFT = safe({
  title: "Nothing is left to do",
  detail: "The cluster shows that this has recovered. If it fails again, the incident reopens as a regression.",
});

const UNDER_WAY = safe({
  title: "Wait for the pods to start",
  detail: "The controller has tried again and got past this error. The incident recovers when the new pods are ready.",
});

/**
 * Of all controllers' names, only Config Connector's are sure to be a kind. But it has a Service of its own, and
 * without the group a command would hit the built-in one.
 */
function completed(ref: Ref, record: IncidentRecord): Ref {
  if (ref.group || !speaksConfigConnector(record)) return ref;
  const kind = ref.kind ?? kindFromController(record);
  return { ...ref, kind: isBuiltIn({ kind }) ? undefined : kind };
}

function subjectsOf(record: IncidentRecord, { notes }: Proof): Subject[] {
  const { resources = [], at = 0 } = record.diagnosis ?? {};
  const settled = new Set(
    resources.filter(({ state }) => state === "converged" || state === "gone").map(({ key }) => key),
  );

  const subjects: Subject[] = [];
  for (const { key, ref, owner, guessed, lastSeen } of record.resources) {
    if (subjects.length === MAX_SUBJECTS) break;
    if (settled.has(key) && (lastSeen ?? 0) <= at) continue;
    subjects.push({
      ref: notes?.[key]?.ref ?? completed(ref, record),
      owner: resources.find((resource) => resource.key === key)?.owner ?? owner,
      guessed,
      notes: notes?.[key],
    });
  }
  return subjects;
}

function retryNow({ record, subjects }: Case): Draft {
  const { commands, explanation } = nudge(subjects, record);
  const next = record.diagnosis?.nextRetryAt;
  return safe({
    title: commands.length > 0 ? "Make the controller retry now" : "Wait for the controller to retry",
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

function toFix({ lines, thenRetry, managedBy, ...draft }: Draft, { record, subjects }: Case, context?: string): Fix {
  const retry = thenRetry ? nudge(subjects, record) : undefined;
  const commands = [...lines, ...(retry?.commands.map((command) => [command]) ?? [])];
  const detail = sentences(
    draft.detail,
    managedBy && belongsThere(managedBy),
    Boolean(retry?.commands.length) && retry?.explanation,
  );
  const { risk, audience, manifest, snippet, warning } = draft;
  return {
    title: oneLine(draft.title),
    risk,
    detail: oneLine(detail),
    commands: unique(commands.flatMap((line) => (typeof line === "string" ? line : (render(line, context) ?? [])))),
    audience,
    ...(manifest && { manifest }),
    ...(snippet && { snippet }),
    ...(warning && { warning: oneLine(warning) }),
  };
}

/** An incident's fixes, best first, from its text and from whatever its last live round proved. */
export function fixesFor(
  record: IncidentRecord,
  options: { context?: string; status: Status; severity: Severity },
): Fix[] {
  const proof = proofOf(record);
  const found: Case = {
    record,
    subjects: subjectsOf(record, proof),
    evidence: proof.evidence,
    asOf: record.asOf ?? record.diagnosis?.at ?? null,
  };
  const advisor = advisorFor(record);
  let drafts = advisor.advise(found).filter((draft) => draft !== false && draft !== undefined);
  const forAuthors = drafts.filter(({ audience }) => audience === "author");
  if (options.severity === "noise")
    drafts = [NOTHING_UNLESS_IT_PERSISTS, ...drafts.filter(({ risk }) => risk === "safe")];
  else if (options.status === "recovered") drafts = [NOTHING_LEFT, ...forAuthors];
  else if (options.status === "waiting") drafts = [proof.retried ? UNDER_WAY : retryNow(found), ...forAuthors];
  else if (advisor.isFixedUnseen?.(record))
    drafts.splice(drafts.length - forAuthors.length, 0, ...retryAfterwards(found));
  const protection = options.severity !== "noise" && protectPendingDeletes(found);
  return [...(protection ? [protection] : []), ...drafts].map((draft) => toFix(draft, found, options.context));
}
