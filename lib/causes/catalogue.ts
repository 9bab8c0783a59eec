import type { CauseInfo } from "@/lib/model/finding";
import type { IncidentRecord } from "@/lib/model/incident";
import { CAUSES, variantOf } from ".";

export const CATALOGUE: CauseInfo[] = CAUSES.map(
  ({ id, title, explanation, notThis, examples, observations = [] }) => ({
    id,
    title,
    explanation,
    notThis,
    examples: [...examples.map(({ text }) => text), ...observations],
  }),
);

/** What an incident's cause is called, and what it means. */
export function explanationOf(record: IncidentRecord): { title: string; explanation?: string } {
  const { cause, teamAdvice } = record;
  return teamAdvice ?? variantOf(record) ?? CAUSES.find(({ id }) => id === cause) ?? { title: cause };
}
