/** What every form of a period's report says. Results may hold log text: escape them where they go. */

import type { MarkView } from "@/lib/model/api/marks";
import type { PeriodReport, ReportEntry } from "@/lib/model/api/period-report";
import { describeRef, qualifiedName } from "@/lib/model/ref";
import { type ReportSection, remarksOn } from "@/lib/model/report-sections";
import { formatCount, formatTime } from "../phrases";

const FIELDS_NAMED = 3;

export const MASKED_PERIOD = "Names are masked, and so is every unfamiliar word. Notes are left out.";

export function describeTotals({ open, broke, recovered, regressed, unseen }: PeriodReport): string {
  const [stillOpen, ...turns] = [open, broke, recovered, regressed].map(({ total }) => formatCount(total));
  const totals = `${stillOpen} still open, ${turns[0]} broke, ${turns[1]} recovered, ${turns[2]} regressed`;
  return unseen.length > 0 ? `${totals}, in what could be seen` : totals;
}

export function describePeriod({ from, to }: PeriodReport): string {
  return `${formatTime(from)} to ${formatTime(to)}`;
}

export function describeRest({ total, entries }: PeriodReport["open"]): string | undefined {
  return total > entries.length ? `And ${formatCount(total - entries.length)} more, none of them worse.` : undefined;
}

/** The lines under an entry's title. */
export function linesOf(section: ReportSection, entry: ReportEntry): string[] {
  const { id, at, changes, firstFix, notes } = entry;
  return [
    [at && `${section.at} ${formatTime(at)}`, ...remarksOn(section, entry), `incident ${id}`]
      .filter(Boolean)
      .join(" · "),
    ...changes.map((change) => `After: ${describeChange(change)}`),
    ...(firstFix ? [`First fix: ${firstFix}`] : []),
    ...notes.map(({ by, time, detail }) => `Note${by ? ` by ${by}` : ""}, ${formatTime(time)}: ${detail}`),
  ];
}

function describeChange({ title, object, workload, changes = [], by, time }: MarkView): string {
  const subject = object ? describeRef(object) : workload && qualifiedName(workload);
  const name = (object ?? workload)?.name;
  const fields = changes
    .slice(0, FIELDS_NAMED)
    .map(({ path, before = "unset", after = "unset" }) => `${path} ${before} → ${after}`);
  return [
    name && !title.includes(name) ? `${subject}: ${title}` : title,
    fields.length > 0 && ` (${fields.join(", ")}${changes.length > FIELDS_NAMED ? ", …" : ""})`,
    by && `, by ${by}`,
    `, at ${formatTime(time)}`,
  ]
    .filter(Boolean)
    .join("");
}
