import { explanationOf } from "@/lib/causes/catalogue";
import { OVERFLOW_TEMPLATE } from "@/lib/incidents/caps";
import { idsOf } from "@/lib/incidents/former-ids";
import type { Relations } from "@/lib/incidents/relations";
import type { IncidentRecord } from "@/lib/model/incident";
import type { Mark } from "@/lib/model/mark";
import { qualifiedName } from "@/lib/model/ref";
import { toRfc3339 } from "@/lib/model/time";
import type { IncidentDetail } from "@/lib/model/views";
import { incidentView, labelOf, markView, type ViewContext } from "./incident-view";
import { type RatedIncident, rateIncident } from "./rated-incident";
import { ledUpTo, workloadsOf } from "./story";

const MAX_LEADING_MARKS = 8;

/** `marks` may hold any; its own, and those that led up to it, are picked out. */
export function detailView(
  rated: RatedIncident,
  context: ViewContext,
  relations: Relations,
  marks: Mark[],
): IncidentDetail {
  const { record, status } = rated;
  const { title: causeTitle, explanation = "" } = explanationOf(record);
  const scope = context.scopes.get(record.scope);
  return {
    ...incidentView(rated, context),
    causeTitle,
    explanation,
    runbook: record.teamAdvice?.runbook,
    chain: record.chain,
    facts: record.facts,
    grouping: { fingerprint: record.fingerprint, reason: groupingReason(record), formerIds: record.formerIds },
    workloads: workloadsOf(record),
    nextRetryAt: status === "waiting" ? toRfc3339(record.diagnosis?.nextRetryAt) : null,
    precededBy: marks
      .filter((mark) => ledUpTo(record, mark))
      .slice(0, MAX_LEADING_MARKS)
      .map(markView),
    related: relations.of(record).map(({ record: other, relation, reason }) => {
      const { status, severity } = rateIncident(other, context.now, relations.foldingOf(other));
      const cluster = labelOf(context.scopes.get(other.scope));
      return { id: other.id, title: other.title, cause: other.cause, status, severity, cluster, relation, reason };
    }),
    history: marks.filter(({ incidentId = "" }) => idsOf(record).includes(incidentId)).map(markView),
    context: scope?.context,
    recording: scope?.type === "recording",
  };
}

function groupingReason({ cause, culprit, template, controllers }: IncidentRecord): string {
  if (culprit) {
    return `They have one cause and one culprit, ${culprit.type} ${qualifiedName(culprit)}, so one fix ends them all, whichever controller or resource ran into it.`;
  }
  if (cause === "hot-loop") return "One controller loops on objects of one kind.";
  if (template === OVERFLOW_TEMPLATE) {
    return "A limit on incidents was reached, so these different failures with one cause are counted together.";
  }
  return `Their text names no culprit. They have one cause, come from ${controllers[0] ?? "one controller"}, and read alike once names and volatile parts are masked: ${template}`;
}
