import { type Draft, safe } from "@/lib/diagnosis/advice/draft";
import { namesOf } from "@/lib/diagnosis/advice/inspect";
import { rollout } from "@/lib/diagnosis/advice/kubectl";
import type { Advisor, Case } from "@/lib/diagnosis/advisor";
import { describeLastLine, logOf } from "@/lib/diagnosis/logs/wording";
import { sentences } from "@/lib/diagnosis/prose";
import type { IncidentRecord } from "@/lib/model/incident";
import type { LastLine } from "@/lib/model/last-line";
import { workloadOf } from "@/lib/model/ref";
import { variantOf } from ".";

/** These are about whatever a program calls. The general advice of the others is about an object being reconciled. */
const OF_A_CALL = new Set([
  "unreachable",
  "timeout",
  "tls",
  "unauthenticated",
  "external-denied",
  "throttled",
  "server-error",
  "api-missing",
]);

function hasFittingAdvice(failure: NonNullable<LastLine["failure"]>): boolean {
  // A program's complaint about its own settings reads like one about an object's spec.
  if (failure.cause === "invalid-spec") return false;
  return failure.culprit !== null || OF_A_CALL.has(failure.cause) || variantOf(failure)?.advise !== undefined;
}

/** The incident that the line would be, had its log been followed. It is about no object, and above all not the pod. */
function recordOf(record: IncidentRecord, { namespace, pod, container, failure }: LastLine): IncidentRecord {
  const origins = [{ namespace, pod, container, workload: workloadOf(pod) }];
  const blank = { resources: [], controllers: [], permissions: [], diagnosis: undefined };
  return { ...record, ...blank, origins, tally: { log: 1 }, ...failure };
}

function mend({ subjects }: Case, line: LastLine): Draft {
  const location = line.failure?.facts.location;
  return safe({
    title: `Mend what container ${line.container} of ${namesOf(subjects, "the pod")} reports`,
    detail: sentences(
      describeLastLine(line),
      location && `It crashed at ${location}.`,
      "If it began with a rollout or a change of settings, take that back.",
    ),
    commands: [logOf(line), rollout("history", subjects[0]?.owner)],
    managedBy: subjects[0]?.notes?.managedBy,
  });
}

/** The fixes for what a failing container's log says. None where it reports nothing. */
export function lastLineFixes(found: Case, advisorFor: (record: IncidentRecord) => Advisor): Draft[] {
  const line = found.record.diagnosis?.lastLine;
  if (!line?.failure) return [];
  if (!hasFittingAdvice(line.failure)) return [mend(found, line)];
  const record = recordOf(found.record, line);
  // No check has weighed this cause, so nothing is risked on it. The kubelet retries by itself.
  const drafts = advisorFor(record)
    .advise({ record, subjects: [], asOf: found.asOf })
    .flatMap((draft) => (draft && draft.risk !== "destructive" ? { ...draft, thenRetry: false } : []));
  const [first, ...others] = drafts.filter(({ audience }) => audience === "operator");
  if (!first) return [mend(found, line)];
  const isQuoted = first.detail.includes(line.failure.summary);
  const detail = sentences(!isQuoted && describeLastLine(line), first.detail);
  const hasSteps = first.lines.length > 0 || first.manifest !== undefined;
  return [{ ...first, detail, lines: hasSteps ? first.lines : mend(found, line).lines }, ...others];
}
