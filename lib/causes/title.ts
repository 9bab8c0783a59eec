import { isRejectedReload } from "@/lib/incidents/rejected-reload";
import { controller, forAffected, quoted } from "@/lib/rules/phrases";
import type { Untitled } from "@/lib/rules/rule";
import { causeOf, variantOf } from ".";

function headlineOf(record: Untitled): string {
  if (isRejectedReload(record)) return `${controller(record)} has rejected its new configuration: ${quoted(record)}`;
  return (variantOf(record)?.headline ?? causeOf(record.cause).headline)(record);
}

/** One plain sentence that names the incident's culprit. */
export function titleOf(record: Untitled): string {
  const { teamAdvice, culprit } = record;
  const sentence = teamAdvice
    ? teamAdvice.title.replace(/\.$/, "") + (culprit ? ` (${culprit.name})` : forAffected(record))
    : headlineOf(record);
  const { image } = record.facts;
  const whole = image && !sentence.includes(image) ? `${sentence} (image ${image})` : sentence;
  // A sentence that starts with a host or another name keeps its spelling.
  return `${whole.replace(/^(?:an?|the)(?= )/, (article) => article.charAt(0).toUpperCase() + article.slice(1))}.`;
}
