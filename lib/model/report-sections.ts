import type { ReportEntry } from "./api/period-report";

/** A report's sections in their order, worded alike for the page and for every document. */
export const REPORT_SECTIONS = [
  { key: "open", heading: "Still open", none: "Nothing is open.", at: "Since" },
  { key: "regressed", heading: "Regressed", none: "Nothing failed again after a recovery.", at: "Failed again at" },
  { key: "broke", heading: "Broke", none: "Nothing new broke.", at: "Broke at" },
  { key: "recovered", heading: "Recovered", none: "Nothing recovered.", at: "Recovered at" },
] as const;
export type ReportSection = (typeof REPORT_SECTIONS)[number];

export const UNSEEN_SECTION = { heading: "Could not be seen", none: "Retrace knows of no blind spot in this period." };

/** What an entry's section leaves unsaid. */
export function remarksOn({ key }: ReportSection, { cluster, times, muted, changes }: ReportEntry): string[] {
  return [
    times > 1 && `${times} times in this period`,
    cluster !== null && `in ${cluster.name}`,
    muted && "muted",
    key === "recovered" && changes.length === 0 && "no change was seen before it",
  ].filter((remark) => remark !== false);
}
